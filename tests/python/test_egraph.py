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
