"""A scanner's calls against `re`."""

import random
import re

import oracles
import pyarrow
import pytest
from oracles import refused

import vyre

PATTERNS = [r"(?P<n>\d+) ms", r"(?i:error)", r"\w\b", r"a*", r"^$", r"(?P<x>a)|(?P<y>é)"]


def test_a_block_gives_every_end(device):
    scanner = vyre.Scanner([r"(?P<n>\d+) ms", r"(?i)error"], device=device)
    text = b"Error after 30 ms"
    for block in text, text.decode(), bytearray(text), memoryview(b"x" + text)[1:]:
        assert scanner.find_all(block).todict() == {"end": [5, 17], "id": [1, 0]}
        assert scanner.count(block) == 2
    assert scanner.find_all(b"").todict() == {"end": [], "id": []}
    assert scanner.contains(text) and not scanner.contains(b"")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("chosen", [slice(0, 2), slice(None)])
def test_columns_agree_with_re(device, cutting_device, seed, chosen):
    patterns, records = PATTERNS[chosen], oracles.random_records(seed)
    ends = oracles.by_record(oracles.ends, patterns, records)
    for where in device, cutting_device:
        scanner = vyre.Scanner(patterns, device=where)
        assert scanner.find_all(records).rows() == ends
        assert scanner.count(records) == len(ends)
        assert scanner.fired(records).rows() == sorted({(record, n) for record, _, n in ends})
        assert scanner.matches(records).rows() == oracles.by_record(
            oracles.matches, patterns, records
        )
        assert scanner.contains(records).tolist() == [
            None if each is None else any(re.search(p, each) for p in patterns) for each in records
        ]
        assert scanner.extract(records).todict() == {
            name: [each and (m := re.search(p, each)) and m[name] or None for each in records]
            for p in patterns
            for name in re.compile(p).groupindex
        }


def test_a_long_block_is_scanned_in_pieces(cutting_device):
    text = "".join(filter(None, oracles.random_records(1)))
    for patterns in PATTERNS[:2], PATTERNS:
        scanner = vyre.Scanner(patterns, device=cutting_device)
        assert scanner.find_all(text).rows() == oracles.ends(patterns, text)
        assert scanner.count(text) == len(oracles.ends(patterns, text))


@pytest.mark.parametrize(
    "pattern",
    [
        *(r"b\Z", r"b$", r"(?m)^", r"(?m)$", r"\s+", r"\S+", r"[\v]|\v", r"a{,2}b", r"ab{,}"),
        *(r"\u00e9|\U00008a9e", r"(?a)\w+\b", r"(?a:\w)(?u:\w)", r"(?x) a b # c", r"\d", "a{}"),
        *(r"(?P<a>.)(?P=a)", r"(?<=a)b++", r"[^\W\d]+", r"(?i)É"),
    ],
)
def test_patterns_mean_what_they_do_in_re(device, pattern):
    text = "aaab a{} éÉ語語 ٣²\x0b\x1c\x85\u180e\u2028abb\n"
    found = vyre.Scanner(pattern, device=device)
    assert found.matches(text).rows() == oracles.matches([pattern], text)
    assert {end for _, end, _ in found.matches(text).rows()} <= set(found.find_all(text)["end"])


def test_random_patterns_agree_with_re(device):
    choose = random.Random(0)

    def pattern(depth):
        if depth == 0:
            return choose.choice(["a", "b", "é", ".", r"\w", r"\s", "[^a]", r"\d"])
        one, other = pattern(depth - 1), pattern(choose.randrange(depth))
        forms = ["{}{}", "{}|{}", "(?:{})+{}", "({})?{}", "(?={}){}", r"{}\b{}", "^{}{}", r"{}{}\Z"]
        return choose.choice(forms).format(one, other)

    for seed in range(60):
        patterns, flags = [pattern(3), pattern(2)], choose.choice([0, re.I | re.M, re.S, re.A])
        text = "".join(filter(None, oracles.random_records(seed, 9)))
        found = vyre.Scanner(patterns, flags=flags, device=device).matches(text)
        assert found.rows() == oracles.matches(patterns, text, flags), (patterns, flags, text)


def test_bytes_patterns_read_bytes(device):
    patterns = [rb"\w+", b"\xc3.", "é+".encode(), re.compile(rb"A", re.I)]
    text = "aéé".encode() + b"\xa9\xff"
    assert vyre.Scanner(patterns, device=device).matches(text).rows() == oracles.matches(
        patterns, text
    )


def test_ids_may_be_given(device):
    top = 2**32 - 1
    for scanner in (
        vyre.Scanner(["a", "b"], ids=[top, 7], device=device),
        vyre.Scanner({top: "a", 7: "b"}, device=device),
    ):
        assert scanner.ids == [top, 7]
        assert scanner.find_all(b"ab").rows() == [(1, top), (2, 7)]
    assert refused(vyre.Scanner, ["a"], ids=[-1]).place == "ids[0]"
    assert refused(vyre.Scanner, ["a"], ids=[1, 2]).place == "ids"


def test_replace_agrees_with_re(device, cutting_device):
    pattern, records = r"(?P<n>\d+)( ms)?|é*", oracles.random_records(5)
    for where in device, cutting_device:
        scanner = vyre.Scanner(pattern, device=where)
        for template in r"<\2\g<n>>", r"\\1\n\0\044\f\-", "":
            found = pyarrow.array(scanner.replace(records, template))
            assert found.type == pyarrow.large_string()
            assert found.to_pylist() == [
                None if each is None else re.sub(pattern, template, each) for each in records
            ]
    two = vyre.Scanner([r"(?P<n>\d+)", "a"], device=device)
    assert bytes(two.replace(b"a 12", ["$$${n}", "[$0]"])) == b"[a] $12"
    assert two.replace([b"a"], b"\xff").tolist() == [b"\xff"]
    assert {refused(two.replace, b"", each).code for each in (r"\7", r"\q")} == {"syntax"}


def test_extract_names_its_columns(device):
    def names(patterns):
        return vyre.Scanner(patterns, device=device).extract(["ab"]).todict()

    assert names(["(a)(?P<x>b)"]) == {"x": ["b"]}
    assert names(["(a)(c)?()"]) == {"1": ["a"], "2": [None], "3": [""]}
    assert names(["(?P<x>a)", "(?P<x>b)"]) == {"x_0": ["a"], "x_1": ["b"]}
    assert names([b"(?P<x>a)"]) == {"x": [b"a"]}
    assert refused(names, ["a"]).place == "extract"


def test_tokens(device):
    lexer = vyre.Scanner(["if", "[a-z]+", r"\d+"], device=device)
    assert lexer.tokens(b"if iffy 12").rows() == [(0, 2, 0), (3, 7, 1), (8, 10, 2)]
    assert refused(lexer.tokens, ["if"]).place == "tokens"


def test_a_stream_gives_the_ends_of_the_whole(device):
    patterns, text = [r"a\w*b", "ms$"], "ab aéb 12 ms"
    stream = vyre.Scanner(patterns, device=device).stream()
    for step in 1, 5:
        pieces = [text.encode()[at : at + step] for at in range(0, 13, step)]
        rows = [row for piece in pieces for row in stream.feed(piece).rows()]
        assert stream.bytes_fed == 13
        assert rows + stream.finish().rows() == oracles.ends(patterns, text)
    assert refused(vyre.Scanner("a(?=.*b)", device=device).stream).code == "unsupported"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_from_file(device, tmp_path, encoding):
    path = tmp_path / "règles"
    path.write_text("# two\r\nword:/é+/i\r\nnumber:/\\d/\r\n", encoding)
    scanner = vyre.Scanner.from_file(path, device=device)
    assert [(end, scanner.names[n]) for end, n in scanner.find_all("é1").rows()] == [
        (2, "word"),
        (3, "number"),
    ]
    path.write_text("1:/a/\n\n2:/(/\n", encoding)
    assert refused(vyre.Scanner.from_file, path).place.startswith(f"{path}:3: rule 2")
    assert refused(vyre.Scanner.from_file, tmp_path / "none").code == "io"


def test_each_refused_pattern_is_named():
    fault = refused(vyre.Scanner, ["a", "b(", "c", "(?(1)a)"])
    assert (fault.code, fault.place, fault.item) == ("syntax", "rule 1, column 2", 1)
    assert [(each.item, each.code) for each in fault.refusals] == [
        (1, "syntax"),
        (3, "unsupported"),
    ]
    assert refused(vyre.Scanner, []).code == "invalid_argument"
    assert refused(vyre.Scanner, ["a", 3]).item == 1
    assert refused(vyre.Scanner, "\ud800").code == "syntax"
    assert refused(vyre.Scanner, b"a", flags=re.LOCALE).code == "unsupported"
