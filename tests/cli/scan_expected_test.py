"""Real rule sets on real text give Hyperscan's matches: each row of scan/expected.tsv.

VYRE_DATA_DIR names the folder that holds scan/. `-k few` runs only the rows with that in their name.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from harness import CommandTest, data_folder, expected_rows, main


class Expected(CommandTest):
    """Gets a test for each row."""


def check_row(folder: Path, row: dict[str, str]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        arguments = ["-f", str(folder / row["rules"]), str(folder / row["haystack"])]
        result = test.scan(*arguments, "--format", "ends")
        test.assertEqual((result.returncode, result.stderr), (int(row["matches"] == "0"), b""))
        lines = result.stdout.splitlines()
        test.assertEqual(len(lines), int(row["matches"]))
        test.assertEqual(hashlib.sha256(result.stdout).hexdigest(), row["sha256"])
        if row["rules"].startswith("few"):  # The others take too long to scan twice.
            counts = sorted(Counter(int(line.split()[1]) for line in lines).items())
            test.assertEqual(
                test.matches(*arguments, "--format", "count"),
                b"".join(b"%d\t%d\n" % count for count in counts),
            )

    return check


def add_rows(folder: Path) -> None:
    for row in expected_rows(folder):
        rules, haystack = (row[column].partition(".")[0] for column in ("rules", "haystack"))
        setattr(Expected, f"test_{rules}_on_{haystack}", check_row(folder, row))


if __name__ == "__main__":
    add_rows(data_folder("scan"))
    main()
