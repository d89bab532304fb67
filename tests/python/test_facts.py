"""Scoring and mining against sets of pairs."""

import itertools
import random

import numpy
import pyarrow
import pytest
from oracles import refused

import vyre

ENTITIES = range(-3, 9)
RELATIONS = {
    name: {tuple(random.Random(name * at).choices(ENTITIES, k=2)) for at in range(1, 30)}
    for name in "pqr"
}


def chain(left, right):
    return {(x, y) for x, z in left for w, y in right if z == w}


def body(shape, left, right):
    if shape == "fanout":
        return {(x, y) for x, y in right if x in dict(left)}
    if shape == "fanin":
        return {(x, y) for x, y in left if y in {end for _, end in right}}
    return chain(left, right) if shape == "chain" else left & right


@pytest.fixture(params=["pairs", "columns", "triples", "file"])
def facts(request, device, tmp_path):
    """With how it calls an entity."""
    triples = [(f"e{x}", name, f"e{y}") for name, pairs in RELATIONS.items() for x, y in pairs]
    if request.param == "file":
        (tmp_path / "facts").write_text("".join("\t".join(each) + "\n" for each in triples))
        return vyre.Facts.from_file(tmp_path / "facts", device=device), "e{}".format
    if request.param == "triples":
        return vyre.Facts(triples, device=device), "e{}".format
    columns = {name: tuple(numpy.array(list(each), "int16").T) for name, each in RELATIONS.items()}
    return vyre.Facts(RELATIONS if request.param == "pairs" else columns, device=device), int


def test_scores_count_the_examples_that_a_body_covers(facts):
    index, called = facts
    examples = list(itertools.product(range(-3, 11), repeat=2))
    sets = examples[::3], examples[1::3]
    expected = {}
    for shape, left, right in itertools.product(["chain", "star", "fanout", "fanin"], "pqr", "pqr"):
        covered = body(shape, RELATIONS[left], RELATIONS[right])
        expected[shape, left, right] = tuple(len(covered.intersection(each)) for each in sets)
    named = [[(called(x), called(y)) for x, y in each] for each in sets]
    rows = index.score(*named, best=None).rows()
    assert {row[:3]: row[3:5] for row in rows} == {k: v for k, v in expected.items() if v[0]}
    assert index.score(*named, best=1).rows()[0] == rows[0]


def test_mined_rules_have_their_measures(facts):
    def pairs(step):
        return {pair[::-1] for pair in RELATIONS[step[1:]]} if "^" in step else RELATIONS[step]

    rules = pyarrow.table(facts[0].mine("p", min_pca_confidence=0)).to_pylist()
    for rule in rules:
        steps = map(pairs, rule["body"].replace("&", "/").split("/"))
        covered = chain(*steps) if "/" in rule["body"] else set.intersection(*steps)
        support = len(covered & RELATIONS["p"])
        assert (rule["head"], rule["support"], rule["body_pairs"]) == ("p", support, len(covered))
        assert rule["confidence"] == support / len(covered)
        assert rule["head_coverage"] == support / len(RELATIONS["p"])
        assert rule["pca_confidence"] == support / rule["pca_body_pairs"]
    steps = [sign + name for name in "pqr" for sign in ("", "^")]
    assert {rule["body"] for rule in rules if "/" in rule["body"]} == {
        f"{a}/{b}" for a in steps for b in steps if chain(pairs(a), pairs(b)) & RELATIONS["p"]
    }
    assert len(facts[0].mine(min_support=1000).rows()) == 0


def test_bad_facts_are_refused(device):
    named = vyre.Facts([("a", "parent", "b")], device=device)
    assert refused(named.score, [(1, 2)]).place == "positives"
    assert refused(named.score, [("a",)]).place == "positives[0]"
    assert refused(named.score, ("ab", "ba")).place == "positives[0]"
    assert refused(named.score, (["a", "b"], ["b", "a"])).place == "positives"
    assert refused(named.score, [("a", "b"), ("a", 3)]).place == "positives[1]"
    assert vyre.Facts(numpy.array([[1, 7, 2]]), device=device).relations == ["7"]
    assert "'parent'" in str(refused(named.mine, "parnet"))
    assert refused(vyre.Facts, {"r": (numpy.arange(2), numpy.arange(3))}).place == "r"
    assert refused(vyre.Facts, [(1, "r", "b")]).place == "r"
    assert refused(vyre.Facts, []).code == "invalid_argument"
