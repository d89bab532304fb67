"""Real rule sets on real text give PCRE2's matches and groups: each row of match/expected.tsv.

VYRE_DATA_DIR names the folder that holds match/. `-k NAME` runs only the rows with that in their name.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path

from harness import CommandTest, data_folder, expected_rows, main


class Expected(CommandTest):
    """Gets a test for each row."""


def check_row(folder: Path, row: dict[str, str]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        arguments = ["-f", str(folder / row["rules"]), str(folder / row["haystack"])]
        if row["by_lines"] == "1":
            arguments.append("--lines")
        forms = [("groups", "groups_sha256"), ("matches", "sha256")]
        # The groups' rows hold the matches too, and the large sets take too long to scan twice.
        for form, column in forms if int(row["rule_count"]) < 10 else forms[:1]:
            printed = test.matches(*arguments, "--format", form)
            test.assertEqual(printed.count(b"\n"), int(row["matches"]))
            test.assertEqual(hashlib.sha256(printed).hexdigest(), row[column])

    return check


def add_rows(folder: Path) -> None:
    for row in expected_rows(folder):
        name = f"test_{Path(row['rules']).stem}_on_{Path(row['haystack']).name.partition('.')[0]}"
        setattr(Expected, name + "_by_lines" * int(row["by_lines"]), check_row(folder, row))


if __name__ == "__main__":
    add_rows(data_folder("match"))
    main()
