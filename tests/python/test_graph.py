"""Graphs against NetworkX."""

import random
import re

import networkx
import numpy
import pyarrow
import pytest
import scipy.sparse
from oracles import refused

import vyre

NODES = 60


def random_edges(seed, kinds):
    choose = random.Random(seed)
    return [
        (choose.randrange(NODES), choose.randrange(NODES), choose.choice([0, 1, 2, kinds - 1]))
        for _ in range(170)
    ]


def depths(edges, sources, cutoff=None):
    known = networkx.DiGraph(edge[:2] for edge in edges)
    known.add_nodes_from(range(NODES))
    found = networkx.multi_source_dijkstra_path_length(known, sources, cutoff)
    return [found.get(node, -1) for node in range(NODES)]


@pytest.mark.parametrize("kinds", [4, 64, 300])
def test_searches_agree_with_networkx(device, kinds):
    edges = random_edges(kinds, kinds)
    graph = vyre.Graph(*numpy.array(edges).T, nodes=NODES, device=device)
    assert (graph.nodes, graph.edges) == (NODES, len(edges))
    backward = [(to, start) for start, to, _ in edges]
    some = [edge for edge in edges if edge[2] in (1, kinds - 1)]
    for source in range(0, NODES, 13):
        assert graph.search(source, kinds=[1, kinds - 1])["depth"].tolist() == depths(
            some, [source]
        )
        assert graph.search(source, backward=True)["depth"].tolist() == depths(backward, [source])
        several = numpy.array([source, 7])
        assert graph.search(several, max_depth=2)["depth"].tolist() == depths(edges, [source, 7], 2)
        known = depths(edges, [source])
        for node, (depth, parent) in enumerate(graph.search(source, parents=True).rows()):
            before = [a for a, b, _ in edges if b == node and 0 <= known[a] == depth - 1]
            assert (depth, parent) == (known[node], min(before, default=-1))
        path = graph.shortest_path(source, 5)
        assert len(path or ()) == known[5] + 1
        assert path is None or networkx.is_path(networkx.DiGraph(e[:2] for e in edges), path)
    both = vyre.Graph(*zip(*edges, strict=True), nodes=NODES, directed=False, device=device)
    assert both.search(0)["depth"].tolist() == depths(edges + backward, [0])


@pytest.mark.parametrize("kinds", [4, 300])
def test_path_queries_agree_with_re_on_all_walks(device, kinds):
    edges = random_edges(1, kinds)
    names = ["a", "b", "c", *(f"k{number}" for number in range(3, kinds))]
    graph = vyre.Graph(*zip(*edges, strict=True), nodes=NODES, kind_names=names, device=device)
    steps = [(start, to, "abcd"[min(kind, 3)]) for start, to, kind in edges]
    steps += [(to, start, letter.upper()) for start, to, letter in steps]
    for path, regex in ("a*/^b/(c|a)+", "a*B[ca]+"), ("(!a)+/b?", "[bcd]+b?"):
        expected, walks = [-1] * NODES, {(edges[0][0], "")}
        for depth in range(5):
            for node, word in walks:
                if expected[node] < 0 and re.fullmatch(regex, word):
                    expected[node] = depth
            walks = {
                (to, w + letter) for n, w in walks for start, to, letter in steps if start == n
            }
        assert graph.search(edges[0][0], path=path, max_depth=4)["depth"].tolist() == expected


def test_each_source_of_edges(device, tmp_path):
    (tmp_path / "edges.csv").write_text("from,to,kind\r\nmain,parse,call\r\nparse,é,load\r\n")
    (tmp_path / "m.mtx").write_text(
        "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n"
    )
    ends = pyarrow.chunked_array([["main"], ["parse"]]), ["parse", "é"]
    for graph in (
        vyre.Graph.from_file(tmp_path / "edges.csv", device=device),
        vyre.Graph(*ends, pyarrow.array(["call", "load"]), device=device),
    ):
        assert (graph.node_names, graph.kind_names) == (["main", "parse", "é"], ["call", "load"])
        assert graph.search("main", path="call/load")["depth"].tolist() == [-1, -1, 2]
        assert graph.shortest_path(["é"], "main", path="(^load|^call)+") == [2, 1, 0]
        assert graph.shortest_path("main", "é", kinds="call") is None
        assert "'parse'" in str(refused(graph.search, "prase"))
        assert "'load'" in str(refused(graph.search, 0, path="laod"))
    for graph in (
        vyre.Graph.from_file(tmp_path / "m.mtx", device=device),
        vyre.Graph.from_scipy(scipy.sparse.eye_array(3, k=1, format="csr"), device=device),
        vyre.Graph(pyarrow.chunked_array([[0], [1]]), numpy.array([1, 2], "uint8"), device=device),
    ):
        assert numpy.from_dlpack(graph.search(0)["depth"]).tolist() == [0, 1, 2]
    assert vyre.Graph([], [], device=device).search([])["depth"].tolist() == []


def test_bad_edges_and_queries_are_refused(device):
    def place(*edges, **options):
        return refused(vyre.Graph, *edges, device=device, **options).place

    assert place([0, -1], [1, 1]) == "sources[1]"
    assert place([0, 1], [1, 2**32 + 1]) == "targets[1]"
    assert place([0, 1], [1, 2], nodes=2) == "targets[1]"
    assert place([0], [1], [2], kind_names=["a"]) == "kinds[0]"
    assert place([0], [1, 2]) == place([0], [1.5]) == place([0], ["a"]) == "targets"
    assert place(numpy.zeros(1), [1]) == place(pyarrow.array([None, 1]), [1, 1]) == "sources"
    assert place(numpy.ma.array([0, 1], mask=[0, 1]), [1, 2]) == "sources"
    numbered = vyre.Graph(["7", "1"], ["1", "0"], ["k", "k"], device=device)
    assert 'as "0"' in str(refused(numbered.search, 0))
    assert numbered.search(1)["depth"] == numbered.search("1")["depth"] == [-1, 0, 1]
    assert {refused(numbered.search, "7", kinds=each).place for each in (b"k", 5)} == {"kinds"}
    graph = vyre.Graph([0], [1], device=device)
    assert {refused(graph.search, each).place for each in (b"\0", [True, False])} == {"sources"}
    assert refused(graph.search, 2).place == "sources"
    assert refused(graph.search, numpy.array([0, 2**32])).item == 1
    assert refused(graph.search, 0, path="0/").code == "syntax"
    assert refused(graph.shortest_path, 0, -1).place == "target"
