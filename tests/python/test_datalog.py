"""Datalog against NetworkX, with facts in every form."""

import pickle

import networkx
import numpy
import pyarrow
import pytest

import vyre

PATHS = """.decl edge, path(a: {0}, b: {0}) .input edge .output path .printsize edge
    path(x, y) :- edge(x, y).  path(x, z) :- path(x, y), edge(y, z)."""
GRAPH = networkx.gnm_random_graph(40, 55, seed=2, directed=True)
EDGES = list(GRAPH.edges)
CLOSED = sorted(networkx.transitive_closure(GRAPH).edges)
SOURCES, TARGETS = (list(each) for each in zip(*EDGES, strict=True))


@pytest.mark.parametrize(
    "edges",
    [
        EDGES,
        set(EDGES),
        (SOURCES, numpy.array(TARGETS, numpy.uint8)),
        numpy.array(EDGES),
        {"b": TARGETS, "a": SOURCES},
        pyarrow.table({"source": SOURCES, "target": TARGETS}),
    ],
)
def test_takes_rows_or_columns(device, edges):
    derived = vyre.datalog(PATHS.format("number"), {"edge": edges}, device=device)
    assert derived["path"].rows() == CLOSED
    assert (derived["path"].column_names, derived["path"]["a"].dtype) == (["a", "b"], "int32")
    assert (len(derived["edge"]), derived["edge"].column_names) == (len(EDGES), [])


def test_a_result_is_an_input(device):
    program = PATHS.format("symbol")
    named = [(str(x), str(y)) for x, y in EDGES]
    path = vyre.datalog(program, {"edge": named}, device=device)["path"]
    assert path.rows() == sorted((str(x), str(y)) for x, y in CLOSED)
    again = vyre.datalog(program, {"edge": path}, device=device)["path"]
    assert pyarrow.table(again) == pyarrow.table(path)


def test_files_single_columns_and_truths(device, tmp_path):
    program = """.decl name, out(n: symbol) .decl go, done() .input name, go .output out, done
        out("é"). out(n) :- name(n), go(). done() :- out("b")."""
    (tmp_path / "p.dl").write_text(program, encoding="utf-8")
    (tmp_path / "name.facts").write_text("b\na\n")
    (tmp_path / "go.facts").write_text("()\n")
    for facts in [tmp_path, {"name": ["b", "a"], "go": True}]:
        derived = vyre.datalog(tmp_path / "p.dl", facts, device=device)
        assert derived["out"]["n"].tolist() == ["a", "b", "é"]
        assert pickle.loads(pickle.dumps(derived["done"])).rows() == [()]
    assert vyre.datalog(program, {"name": [], "go": []}, device=device)["done"].rows() == []


def test_refuses_what_does_not_fit(device):
    def run(kind, facts):
        return vyre.datalog(PATHS.format(kind), facts, device=device)

    for fragment, kind, facts in [
        ("the closest is 'edge'", "number", {"edges": []}),
        ("is given no facts", "number", {}),
        (r"edge.b\[1\]", "number", {"edge": [(1, 2), (1, 1 << 31)]}),
        ("not a tuple of 2", "number", {"edge": [(1, 2, 3)]}),
        ("rows or columns", "number", {"edge": ([1, 2], [3, 4])}),
        ("in another order", "number", {"edge": {"b": [1], "c": [2]}}),
        ("stands among names", "symbol", {"edge": [("a", None)]}),
        ("integers for symbols", "symbol", {"edge": numpy.array([[1, 2]])}),
        ("program:1: floats", "float", {}),
    ]:
        with pytest.raises(vyre.Error, match=fragment):
            run(kind, facts)
