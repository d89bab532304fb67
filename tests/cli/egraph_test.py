"""`vyre egraph`: its results, its limits and its errors."""

from __future__ import annotations

import json
import random
import re
from typing import Any

from egraph_harness import EgraphTest, node
from harness import main

SUM = "comm: (+ ?a ?b) => (+ ?b ?a)\nassoc: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)\n"


def sum_of(count: int) -> str:
    return "(+ " * (count - 1) + "x0" + "".join(f" x{index})" for index in range(1, count))


def naive_closure(nodes: dict[str, Any]) -> tuple[int, int]:
    name = {each["eclass"]: each["eclass"] for each in nodes.values()}
    while True:
        owners: dict[tuple[str, ...], str] = {}
        for each in nodes.values():
            key = (each["op"], *(name[nodes[child]["eclass"]] for child in each["children"]))
            kept, gone = owners.setdefault(key, name[each["eclass"]]), name[each["eclass"]]
            if kept != gone:
                name = {old: kept if new == gone else new for old, new in name.items()}
                break
        else:
            return len(set(name.values())), len(owners)


class Graphs(EgraphTest):
    def test_close_keeps_what_the_file_says(self) -> None:
        nodes = {
            "f2": node("f", "F2", "b", cost=2.5),
            "f1": node("f", "F1", "a", cost=0.1, subsumed=True),
            "a": {"op": "x", "eclass": "A", "other": [{"op": 1}]},
            "b": node("x", "B", cost=7),
        }
        data = {"B": {"type": "int", "let": "b"}, "A": {"type": None, "let": "a"}, "Z": {}}
        graph = self.graph(nodes, "F1", "B", "F1", class_data=data, comment="hello")
        lines = self.lines("close", graph, "-o", "out.json")
        self.assertEqual(lines, [["classes", "2"], ["nodes", "2"]])
        expected = {
            "nodes": {
                "f2": node("f", "F2", "a", cost=0.1, subsumed=True),
                "a": node("x", "A", cost=1),
            },
            "root_eclasses": ["F2", "A", "F2"],
            "class_data": {"A": {"type": "int", "let": "a"}},
        }
        self.assertEqual(self.written("out.json"), expected)
        self.assertEqual(json.loads(self.produced("close", graph, "-o", "-")[0]), expected)
        self.produced("close", graph, "-o", graph)
        self.assertEqual(self.written(graph), expected)

    def test_random_graphs_close_naively_and_load_again(self) -> None:
        chance = random.Random(5)
        for size, out in ((0, "a.json"), (30, "b.json.zst"), (120, "c.json")):
            ids = [f"n{index}" for index in range(size)]
            nodes = {}
            for name in ids:
                children = chance.choices(ids, k=chance.randrange(3))
                nodes[name] = node(chance.choice("fgh"), chance.choice(ids), *children)
            expected = naive_closure(nodes)
            self.assertEqual(self.sizes("close", self.graph(nodes), "-o", out), expected)
            self.assertEqual(self.sizes("close", out), expected)

    def test_names_stay_text(self) -> None:
        name = 'a"]; b [x="\\N &lt; <b>\n\0é'
        graph = self.graph({name: node(name, name), "long": node("y" * 20000, "L", name)}, name)
        self.lines("close", graph, "-o", "out.json")
        self.assertEqual(self.written("out.json")["nodes"][name], node(name, name, cost=1))
        self.lines("close", graph, "-o", "out.dot")
        dot = (self.folder / "out.dot").read_text(encoding="utf-8")
        self.assertIn(r'n0 [label="a\"]; b [x=\"\\N &amp;lt; <b>\\x0a\\x00é"];', dot)
        self.assertIn("n1 -> n0 [taillabel=0, lhead=cluster_0];", dot)
        self.assertLess(max(map(len, re.findall("y+", dot))), 16384)

    def test_extract_takes_the_graph_as_given(self) -> None:
        nodes = {
            "loop": node("id", "R", "loop", cost=0),
            "pair": node("pair", "R", "dear", "dear", cost=0.5),
            "dear": node("x y", "A", cost=4),
            "cheap": node("x y", "B", cost=1),
        }
        graph = self.graph(nodes, "R", "R")
        best = ["best", "8.5", '(pair "x y" "x y")']
        lines = self.lines("extract", graph, "--best", "-o", "dag.json")
        self.assertEqual(lines, [["tree_cost", "17"], ["dag_cost", "4.5"], best, best])
        chosen = {name: nodes[name] for name in ("pair", "dear")}
        self.assertEqual(self.written("dag.json")["nodes"], chosen)
        self.assertIn(b"g.json: warning", self.egraph("extract", self.graph(nodes)).stderr)

    def test_extract_passes_over_subsumed_and_infinite_nodes(self) -> None:
        for barred in (node("no", "A", cost=0, subsumed=True), node("no", "A", cost=None)):
            nodes = {"no": barred, "yes": node("yes", "A", cost=5), "f": node("f", "F", "no")}
            graph = self.graph(nodes, "F")
            expected = [["tree_cost", "6"], ["dag_cost", "6"], ["best", "6", "(f yes)"]]
            self.assertEqual(self.lines("extract", graph, "--best"), expected)
            self.lines("close", graph, "-o", "closed.json")
            self.assertEqual(self.written("closed.json")["nodes"]["no"], barred)

            del nodes["yes"]
            result = self.egraph("extract", self.graph(nodes, "F"))
            self.assert_error(result, "root 'F': .*costs infinity")
            self.assertEqual(b"subsumed" in result.stderr, "subsumed" in barred)

    def test_negative_costs_count_unless_a_root_is_unbounded(self) -> None:
        nodes = {
            "x": node("x", "X", cost=4),
            "leaf": node("leaf", "R"),
            "gain": node("gain", "R", "x", cost=-6.5),
            "back": node("back", "X", "gain", cost=7),
            "u": node("u", "U"),
            "spin": node("spin", "U", "u", cost=-0.5),
        }
        lines = self.lines("extract", self.graph(nodes, "R"), "--best", "-o", "dag.json")
        best = ["best", "-2.5", "(gain x)"]
        self.assertEqual(lines, [["tree_cost", "-2.5"], ["dag_cost", "-2.5"], best])
        self.assertEqual(self.lines("extract", "dag.json"), lines[:2])
        result = self.egraph("extract", self.graph(nodes, "R", "U"))
        self.assert_error(result, "^g.json:4: column 3: root 'U': .*unbounded")

    def test_a_huge_tree_has_a_cost_but_no_text(self) -> None:
        nodes = {str(n): node("f", str(n), str(n - 1), str(n - 1)) for n in range(1, 100)}
        graph = self.graph({**nodes, "0": node("x", "0")}, "99")
        self.assertEqual(
            self.lines("extract", graph), [["tree_cost", f"{2**100:.15g}"], ["dag_cost", "100"]]
        )
        self.assert_error(self.egraph("extract", graph, "--best"), "100 nodes.* more than 256")

    def test_a_root_without_a_term(self) -> None:
        graph = self.graph({"x": node("x", "X"), "f": node("f", "F", "f")}, "X", "F")
        result = self.egraph("extract", graph, "-o", "out.json")
        self.assert_error(result, "^g.json:4: column 3: root 'F': .*no finite term")
        self.assertFalse((self.folder / "out.json").exists())

    def test_bad_json_is_refused_at_its_place(self) -> None:
        head = '{"nodes": {\n"a": {"op": "f", "eclass": "A"'
        for text, message in [
            (head + ', "children": ["a", "b"]}}}', "2: column 51: the child 'b' is no node"),
            (head + ', "children": ["A"]}}}', "2: column 46: .*one of that class's nodes"),
            (head + ', "children": [0]}}}', "2: column 46: a child of node 'a' is a number"),
            (head + ', "cost": Infinity}}}', "2: column 41: .*null for Infinity"),
            (head + ', "cost": "1"}}}', "2: column 41: 'cost' of node 'a' is a string"),
            (head + ', "cost": 1e999}}}', "2: column 45: .*overflow"),
            (head + ', "cost": 1,"op": "g"}}}', "2: column 43: 'op' of node 'a' is given twice"),
            (head + '},\n "a": {}}}', "3: column 2: an earlier node has the id 'a'"),
            (head + '}, "é": {"op": "f"}}}', "2: column 39: node 'é' has no 'eclass'"),
            (head + '}}, "root_eclasses": ["B"]}', "2: column 53: the root 'B' is no class"),
            (head + '}}, "class_data": {"A": []}}', "2: column 55: an entry .* is an array"),
            (head + ",}}}", "2: column 32: this is not JSON"),
            (head + "}}}\nx", "3: column 1: this is not JSON"),
            (head, "2: column 31: .*ends too soon"),
            (head + ', "x": ' + "[" * 100000, "2: column 291: .*nested more than 256"),
            ("[]", "1: column 1: the document is an array"),
            ("{}", "1: column 1: there is no 'nodes'"),
            ("", "1: column 1: this is not JSON"),
        ]:
            with self.subTest(message):
                self.assert_error(self.egraph("close", "-", input=text.encode()), "^-:" + message)

    def test_json_as_windows_saves_it(self) -> None:
        text = json.dumps({"nodes": {"é": node("x", "A")}}, indent=1, ensure_ascii=False)
        for encoding in ("utf-8-sig", "utf-16"):
            data = text.replace("\n", "\r\n").encode(encoding)
            self.assertEqual(self.sizes("close", "-", input=data), (1, 1))

    def test_bad_usage_and_files(self) -> None:
        graph = self.graph({"x": node("x", "X")})
        for arguments, message in [
            ([], "no subcommand.*vyre egraph --help"),
            (["close"], "there is no GRAPH"),
            (["close", graph, "--best"], "vyre egraph close --help"),
            (["close", "absent.json"], "absent.json"),
            (["close", graph, "-o", "no/out.json"], "no/out.json: No such file"),
            (["close", graph, "-o", "/dev/full"], "No space left"),
            (["close", graph, "--memory-limit", "1"], "g.json: .*--memory-limit"),
            (["saturate", "--terms", graph], "give --rewrites"),
            (["saturate", "--terms", "-", "--rewrites", "-"], "both read standard input"),
            (["saturate", "--time-limit", "1s"], "'1s' is not a time"),
        ]:
            with self.subTest(message):
                self.assert_error(self.egraph(*arguments), message)


class Saturation(EgraphTest):
    def test_prints_the_best_of_each_term(self) -> None:
        command = self.saturate("one: (* ?a 1) => ?a", '(f (* "a b" 1))\n1', "-o", "out.json")
        lines = [" ".join(line) for line in self.lines(*command)]
        sizes = ["stop saturated", "iterations 2", "classes 3", "nodes 4"]
        self.assertEqual(lines, [*sizes, 'best 2 (f "a b")', "best 1 1"])
        self.assertEqual(self.lines("extract", "out.json")[0], ["tree_cost", "3"])

    def test_limits(self) -> None:
        for option, reason in [
            ("--iterations=2", "iteration_limit"),
            ("--node-limit=50", "node_limit"),
            ("--time-limit=0", "time_limit"),
        ]:
            lines = self.lines(*self.saturate(SUM, sum_of(6), option))
            self.assertEqual((lines[0], lines[4][:2]), (["stop", reason], ["best", "11"]))

    def test_a_memory_stop_prints_its_result(self) -> None:
        command = self.saturate(SUM, sum_of(14), "--memory-limit=1M", "-o", "out.json")
        lines = [line.split("\t") for line in self.produced(*command)[0].decode().splitlines()]
        self.assertEqual((lines[0], lines[4][:2]), (["stop", "memory_limit"], ["best", "27"]))
        self.assertEqual(self.lines("close", "out.json"), lines[2:4])

    def test_the_least_memory_that_loads_still_prints(self) -> None:
        terms = [f"x{index}" for index in range(3000)]
        command = self.saturate("r: (f ?a) => ?a", "\n".join(terms))
        best = "".join(f"best\t1\t{term}\n" for term in terms).encode()
        too_little, enough = 0, 2048
        while enough - too_little > 8:
            middle = (too_little + enough) // 2
            result = self.egraph(*command, f"--memory-limit={middle}K")
            if result.returncode == 0:
                self.assertTrue(result.stdout.endswith(best))
                enough = middle
            else:
                self.assert_error(result, "raise --memory-limit")
                too_little = middle
        self.assertLess(enough, 2048)

    def test_backoff_delays_the_same_end(self) -> None:
        command = self.saturate(SUM, sum_of(5))
        self.assertEqual(self.sizes(*command), (31, 185))
        self.assertEqual(self.sizes(*command, "--backoff"), (31, 185))
        self.assertEqual(self.sizes(*command, "--match-limit=2", "--ban-length=1"), (31, 185))
        self.assertEqual(self.sizes(*command, "--match-limit=2", "--iterations=1"), (9, 9))

    def test_threads_change_no_byte(self) -> None:
        command = self.saturate(SUM, sum_of(8), "--node-limit=3000", "-o", "out.json")
        self.assertEqual(*(self.produced(*command, f"--threads={count}") for count in (1, 5)))

    def test_a_deep_term(self) -> None:
        term = "(f " * 100000 + "x" + ")" * 100000
        lines = self.lines(*self.saturate("r: (g ?a) => ?a", term))
        self.assertTrue(lines[4] == ["best", "100001", term])

    def test_errors_name_the_file(self) -> None:
        for rewrites, terms, message in [
            ("\nr: x => ?a", "x", r"^r.txt:2: column 9: the variable '\?a' is not bound"),
            (SUM, "x\n(f (g x)", r"^t.txt:2: column 1: this '\(' is never closed"),
            (SUM, "# nothing", "^t.txt:1: there are no terms"),
        ]:
            self.assert_error(self.egraph(*self.saturate(rewrites, terms)), message)
        self.assertIn(b"r.txt: warning", self.egraph(*self.saturate("", "x")).stderr)

    def test_semicolons_start_comments(self) -> None:
        lines = self.lines(*self.saturate("; laws\none: (* ?a 1) => ?a;", ";note\n(* x 1)\n"))
        self.assertEqual(lines[4:], [["best", "1", "x"]])

    def test_a_forgotten_question_mark_gets_a_warning(self) -> None:
        for rewrites, warning in [
            ("one: (* a 1) => a", "no rewrite has a variable"),
            (SUM + "one: (* a 1) => a", "'one' cannot match, as 'a' is no variable"),
        ]:
            result = self.egraph(*self.saturate(rewrites, "(* x 1)"))
            self.assertEqual(result.returncode, 0)
            self.assertRegex(result.stderr.decode(), rf"\Ar.txt: warning: {warning}.*\n\Z")
        for terms in ("(* a 1)", "(* z 1)"):
            lines = self.lines(*self.saturate(SUM + "one: (* a 1) => a\nsame: z => a", terms))
            self.assertEqual(lines[4][1], "1")

    def test_stats(self) -> None:
        stats = self.egraph(*self.saturate(SUM, "x", "--stats")).stderr.decode()
        self.assertRegex(stats, r"(?s)backend: .*plan: rewrites 3.*saturate \d.*transfers: ")


if __name__ == "__main__":
    main()
