"""Real e-graphs and goals give each row of the tables in egraph/, and saturations egg's sizes.

VYRE_DATA_DIR names the folder that holds egraph/. `-k small` runs only the quick rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from graphlib import TopologicalSorter
from pathlib import Path

from egraph_harness import EgraphTest
from harness import data_folder, expected_rows, main
from proof_checker import ProofChecker


class Expected(EgraphTest):
    """Also gets a test for each row of the table."""

    data: Path

    def check_saturation(self, rewrites: str, terms: str, expected: str, *limit: str) -> list[str]:
        files = ["--rewrites", str(self.data / rewrites), "--terms", str(self.data / terms)]
        lines = self.lines("saturate", *files, *limit)
        self.assertRegex(" ".join(value for _, value in lines[:4]), rf"\A{expected}\Z")
        self.assertEqual(len(lines[4:]), len((self.data / terms).read_text().splitlines()))
        for _, cost, term in lines[4:]:
            self.assertEqual(int(cost), len(term.split()))
        return [cost for _, cost, _ in lines[4:]]

    def check_math(self, iterations: int, sizes: str, *options: str) -> None:
        expected = f"iteration_limit {iterations} {sizes}"
        limit = f"--iterations={iterations}"
        self.check_saturation("math.rewrites", "math.terms", expected, limit, *options)

    def test_small_math_8(self) -> None:
        self.check_math(8, "3576 8113", "-o", "out.json")
        self.assertEqual(self.sizes("close", "out.json"), (3576, 8113))

    def test_math_10(self) -> None:
        self.check_math(10, "58464 136446", "-o", "out.json")

    def test_math_11(self) -> None:
        self.check_math(11, "443832 1047896")

    def test_sum_11(self) -> None:
        costs = self.check_saturation("sum.rewrites", "sum11.terms", r"saturated \d+ 2047 173063")
        self.assertEqual(costs, ["21"])


def check_row(row: dict[str, str]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        graph = str(test.data / row["file"])
        closed = int(row["closed_classes"]), int(row["closed_nodes"])
        test.assertEqual(test.sizes("close", graph, "-o", "closed.json"), closed)
        test.assertEqual(test.sizes("close", "closed.json"), closed)
        (_, tree), (_, dag) = test.lines("extract", graph, "-o", "chosen.json")
        test.assertTrue(math.isclose(float(tree), float(row["tree_cost"]), rel_tol=1e-9), tree)
        test.assertLessEqual(float(dag), float(tree) * (1 + 1e-9))

    return check


def check_dag(row: dict[str, str]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        graph = str(test.data / row["file"])
        cost = float(test.lines("extract", graph, "--dag", "-o", "chosen.json")[1][1])
        test.assertLessEqual(cost, float(row["dag_cost"]) * 1.01)
        test.assertLessEqual(cost, float(row["plain_dag_cost"]))
        test.assertGreaterEqual(cost, float(row["lower_bound"]) * (1 - 1e-9))

        chosen = test.written("chosen.json")
        nodes = chosen["nodes"]
        classes = [node["eclass"] for node in nodes.values()]
        test.assertEqual(len(set(classes)), len(classes))
        test.assertLessEqual(set(chosen["root_eclasses"]), set(classes))
        test.assertTrue(math.isclose(sum(node["cost"] for node in nodes.values()), cost))
        TopologicalSorter({name: node["children"] for name, node in nodes.items()}).prepare()

    return check


def check_goal(row: dict[str, str]) -> Callable[[Expected], None]:
    def check(test: Expected) -> None:
        rewrites = (test.data / row["rewrites"]).read_text()
        goal = f"{row['left']} = {row['right']}"
        is_provable = row["provable"] == "1"
        run = test.saturate(rewrites, goal, *row["options"].split(), "--explain")
        lines = test.lines(*run, status=0 if is_provable else 1)
        test.assertEqual(lines[0][1] == "proved", is_provable)
        test.assertEqual(lines[5], ["goal", "proved" if is_provable else "unproved", goal])
        if is_provable:
            test.assertEqual(ProofChecker(rewrites).fault(goal, lines[6:]), "")

    return check


if __name__ == "__main__":
    Expected.data = data_folder("egraph")
    for each in expected_rows(Expected.data):
        size = "small_" if int(each["nodes"]) < 10000 else ""
        setattr(Expected, f"test_{size}{each['file'].partition('.')[0]}", check_row(each))
    for each in expected_rows(Expected.data, "goals.tsv"):
        setattr(Expected, f"test_small_goal_{each['name']}", check_goal(each))
    for each in expected_rows(Expected.data, "dag-optima.tsv"):
        size = "small_" if each["file"].startswith("egg_") else ""
        setattr(Expected, f"test_{size}dag_{each['file'].partition('.')[0]}", check_dag(each))
    main()
