"""Real knowledge graphs give each row of rules/expected.tsv, and the measures that sets give.

VYRE_DATA_DIR names the folder that holds rules/. `-k umls` runs only the tests of that graph.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

from harness import data_folder, expected_rows, main
from induce_harness import InductionTest, measures_in, mined_by_sets


class Expected(InductionTest):
    """Gets a test for each task."""

    data: Path

    def test_mining_umls(self) -> None:
        if not shutil.which("zstd"):
            self.skipTest("there is no zstd to unpack the facts for Python")
        facts = str(self.data / "umls.facts.tsv.zst")
        lines = self.execute(["zstd", "-dc", facts]).stdout.decode().splitlines()
        expected = mined_by_sets((line.split("\t") for line in lines), 0.01, 0.1)
        rows = self.rows_as_on_cpu("mine", facts)
        self.assertGreater(len(expected), 1000)
        self.assertEqual(len(rows), len(expected))
        found = measures_in(rows)
        for rule, measures in expected.items():
            self.assertEqual(found.get(rule), measures, rule)


def check_task(task: str, rows: list[dict[str, str]]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        facts, negatives = (str(test.data / f"{task}.{part}.tsv.zst") for part in ("facts", "neg"))
        printed = test.rows_as_on_cpu(
            "induce", facts, "--target", rows[0]["target"], "--negatives", negatives, "--all"
        )
        for row in rows:
            rules = [rule[1:5] for rule in printed if rule[0] == row["topology"]]
            sums = [str(sum(int(rule[column]) for rule in rules)) for column in (2, 3)]
            test.assertEqual(sums, [row["pos_sum"], row["neg_sum"]], row)
            best = [row[f"best_{column}"] for column in ("left", "right", "pos", "neg")]
            if best[2:] != ["0", "0"]:
                test.assertEqual(rules[0], best)
                continue
            # A rule that covers nothing is not printed, so the best is the first that is missing.
            names = sorted({name for rule in printed for name in rule[1:3]})
            covering = {(rule[0], rule[1]) for rule in rules}
            idle = ([one, two] for one in names for two in names if (one, two) not in covering)
            test.assertEqual(next(idle), best[:2])

    return check


if __name__ == "__main__":
    Expected.data = data_folder("rules")
    tasks: dict[str, list[dict[str, str]]] = {}
    for each in expected_rows(Expected.data):
        tasks.setdefault(each["task"], []).append(each)
    for name, its_rows in tasks.items():
        setattr(Expected, f"test_scoring_{name}", check_task(name, its_rows))
    main()
