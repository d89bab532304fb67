"""E-graphs against counts by formula, and terms worked out by hand."""

import json

import pytest
from oracles import refused

import vyre

SUMS = ["swap: (+ ?a ?b) => (+ ?b ?a)", "group: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)"]


def test_a_sum_saturates_to_all_its_subsets(device):
    graph = vyre.EGraph(["(+ a (+ b (+ c (+ d e))))", "(+ (+ e d) (+ (+ c a) b))"], device=device)
    assert len(set(graph.roots)) == 2
    assert graph.saturate(SUMS, iterations=1) == ("iteration_limit", 1)
    assert graph.saturate(SUMS, nodes=60).stop == "node_limit"
    assert graph.saturate(SUMS, backoff=(50, 1)).stop == "saturated"
    assert (graph.classes, graph.nodes) == (2**5 - 1, 3**5 - 2**6 + 1 + 5)
    assert len(set(graph.roots)) == 1


def test_extraction_follows_the_costs(device, tmp_path):
    (tmp_path / "rewrites").write_text("one: (* ?a 1) => ?a\ndouble: (* ?a 2) => (+ ?a ?a)\n")
    graph = vyre.EGraph("(* (* x 1) 2)\n(* y 1)", device=device)
    graph.saturate(tmp_path / "rewrites")
    assert graph.extract({"+": 5}) == [("(* x 2)", 3), ("y", 1)]
    assert graph.extract({"*": 5, "x": 0.5}) == [("(+ x x)", 2), ("y", 1)]
    assert refused(graph.extract, {"-": 1}).place == "costs"
    assert refused(graph.saturate, ["fine: a => b", "bad: ?a => ?b"]).place.startswith("rewrites:2")
    (tmp_path / "saved.json").write_text(graph.to_json())
    again = vyre.EGraph.from_file(tmp_path / "saved.json", device=device)
    assert (again.nodes, again.extract()) == (graph.nodes, graph.extract())
    assert graph.to_graphviz().startswith("digraph")


def test_a_file_keeps_its_costs_through_a_closure(device, tmp_path):
    nodes = {
        "dear": {"op": "x", "eclass": "A", "cost": 9},
        "cheap": {"op": "x", "eclass": "B", "cost": 2},
        "gone": {"op": "y", "eclass": "A", "cost": 0, "subsumed": True},
    }
    (tmp_path / "g.json").write_text(json.dumps({"nodes": nodes, "root_eclasses": ["A"]}))
    graph = vyre.EGraph.from_file(tmp_path / "g.json", device=device)
    assert graph.extract() == graph.extract({"y": 0}) == [("x", 9)]
    for _ in range(2):
        graph.close()
        assert (graph.classes, graph.extract()) == (1, [("x", 2)])


@pytest.mark.parametrize("terms", ["(f", 3, [b"x"], __file__])
def test_bad_terms_are_refused(terms):
    assert refused(vyre.EGraph, terms).place.startswith("terms")


def test_a_graph_grows_and_explains_across_saturations(device):
    graph = vyre.EGraph(["(+ a (+ 1 b)) = (+ (+ b a) 1)"], device=device, explain=True)
    assert graph.goals == [("(+ a (+ 1 b)) = (+ (+ b a) 1)", False)]
    assert graph.explain(graph.goals[0]) is None
    assert graph.saturate(SUMS).stop == "proved"
    assert graph.explain(graph.goals[0])[-1].term == "(+ (+ b a) 1)"
    assert graph.saturate(SUMS).stop == "saturated"

    graph.union("(+ a b)", "0.5")
    assert graph.add(["x", "(f (+ a (+ 1 b))) = (f 1.5)"]) == range(1, 3)
    assert graph.saturate("@fold + add\n@cost f 3") == ("proved", 0)
    assert [goal.proved for goal in graph.goals] == [True, True]
    assert graph.extract() == [("3/2", 1), ("x", 1), ("(f 3/2)", 4)]
    assert '"cost": 3' in json.dumps(json.loads(graph.to_json()))
    steps = graph.explain("(+ a (+ 1 b)) = 1.50")
    assert (steps[0], steps[-1]) == (("-", "(+ a (+ 1 b))"), ("@fold", "3/2"))
    assert "@union" in [step.rule for step in steps]


def test_a_refused_call_changes_nothing(device):
    graph = vyre.EGraph(["(+ 1 2)"], device=device)
    assert "are in one class" in str(refused(graph.saturate, "@fold + add\nr: (+ ?a ?b) => ?a"))
    assert refused(graph.saturate, "@fold + add\nr: x => 1e30").place.startswith("rewrites:2")
    assert refused(graph.add, "y\n(g").place.startswith("terms:2")
    assert refused(graph.union, "a", "b\nc").place == "union"
    assert refused(graph.explain, "1 = 1").place == "explain"
    assert (graph.nodes, len(graph.roots)) == (3, 1)
    assert graph.saturate("@fold + add").stop == "saturated"
    assert graph.extract() == [("3", 1)]
    assert refused(graph.add, "(f\t1e30)").place == "terms:1: column 4"
    unfolded = vyre.EGraph("(f 1e30)", device=device)
    assert refused(unfolded.saturate, "@fold + add").place == "terms:1: column 4"


def test_a_graph_keeps_its_constants(device):
    graph = vyre.EGraph("(g 0.5) = y", device=device, explain=True)
    graph.saturate("@fold + add")
    graph.union("(f 0.50)", "b")
    assert graph.explain("(f 0.5) = b") == [("-", "(f 1/2)"), ("@union", "b")]
    assert graph.extract({"0.5": 100}) == [("(g 1/2)", 101)]
    assert graph.saturate("r: (g .5) => y\n@cost 5e-1 0\n@cost y 2").stop == "proved"
    assert graph.extract() == [("(g 1/2)", 1)]


def test_a_file_keeps_its_ids_and_costs_as_it_grows(device, tmp_path):
    nodes = {"2": {"op": "x", "eclass": "2", "cost": 9}, "n": {"op": "y", "eclass": "B", "cost": 4}}
    (tmp_path / "g.json").write_text(json.dumps({"nodes": nodes, "root_eclasses": ["2"]}))
    graph = vyre.EGraph.from_file(tmp_path / "g.json", device=device)
    graph.union("x", "(g y)")
    graph.add("(h z)")
    assert graph.extract() == [("(g y)", 5), ("(h z)", 2)]
    assert json.loads(graph.to_json())["nodes"]["n"]["eclass"] == "B"


def test_a_dag_shares_a_dear_subterm(device):
    graph = vyre.EGraph(["a", "b", "@union a (f s)", "@union b (g s)"], device=device)
    costs = {"a": 3, "b": 3, "s": 4, "f": 0, "g": 0}
    assert graph.extract(costs) == [("a", 3), ("b", 3)]
    shared = graph.extract_dag(costs, seed=7)
    assert (shared.terms(), shared.cost) == ([("(f s)", 4), ("(g s)", 4)], 4)
    assert [shared.nodes[root] for root in shared.roots] == [("f", [0]), ("g", [0])]
