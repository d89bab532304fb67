"""Searches of real graphs give SciPy's figures: each row of graph/expected.tsv.

VYRE_DATA_DIR names the folder that holds graph/. `-k pizza` runs only the rows of that file.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from harness import CommandTest, data_folder, expected_rows, main

COLUMNS = {"pizza.txt": "from,kind,to"}


class Expected(CommandTest):
    """Gets a test for each row."""


def check_row(folder: Path, row: dict[str, str]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        search = [str(folder / row["file"]), "--from", row["source"]]
        search += ["--columns", COLUMNS.get(row["file"], "from,to,kind")]
        expected = [int(row[column]) for column in ("reached", "max_depth", "sum_depths")]
        summary = test.reached(*search, "--kinds", row["kinds"], "--format", "summary")
        test.assertEqual([int(figure) for _, figure in summary], expected)
        if row["kinds"] != "*":
            path = "({})*".format(row["kinds"].replace(",", "|"))
            depths = [int(depth) for _, depth in test.reached(*search, "--path", path)]
            test.assertEqual([len(depths), max(depths), sum(depths)], expected)

    return check


if __name__ == "__main__":
    graphs = data_folder("graph")
    for number, each in enumerate(expected_rows(graphs), 1):
        name = f"test_row_{number}_{each['file'].partition('.')[0]}"
        setattr(Expected, name, check_row(graphs, each))
    main()
