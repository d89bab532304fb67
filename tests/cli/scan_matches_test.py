"""Perl's matches in `vyre scan`: matches, groups, -o, --groups, --replace, --passthru and count.

Python's `re` is the oracle.
"""

from __future__ import annotations

import gzip
import json
import random
import re
import select
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness import CommandTest, main

# It makes blocks of 64 KiB, and the matches of a dense rule do not fit even those.
TIGHT = "--memory-limit=1M"
WITHIN_LINES = ["(a+)(b)?", "b(?=a)|(?<=b)(c)", r"(a|b)\1", "(?P<x>c.??)a", "a*", r"\bb", "^a|c$"]
ACROSS_LINES = [r"(a)\s+(b)", r"(?<=\n)c", "[^a]{3}", r"\Aa|c\Z"]


class Found(NamedTuple):
    start: int
    end: int
    rule: int
    match: re.Match[bytes]
    origin: int


def draw_text(seed: int, size: int, newline: bytes = b"\n") -> bytes:
    parts = [b"a", b"b", b"c", b" ", newline]
    return b"".join(random.Random(seed).choices(parts, [5, 4, 2, 2, 1], k=size))


def subjects(text: bytes, by_line: bool) -> Iterator[tuple[int, bytes]]:
    if not by_line:
        yield 0, text
        return
    for line in re.finditer(rb"(?=[\s\S])(.*?)(?:\r?\n|\Z)", text):
        yield line.start(), line[1]


def search(patterns: Sequence[str], text: bytes, by_line: bool) -> list[Found]:
    compiled = [re.compile(pattern.encode(), re.MULTILINE) for pattern in patterns]
    found = (
        Found(origin + match.start(), origin + match.end(), rule, match, origin)
        for origin, subject in subjects(text, by_line)
        for rule, pattern in enumerate(compiled)
        for match in pattern.finditer(subject)
    )
    return sorted(found, key=lambda each: each[:3])


def winners(found: list[Found]) -> Iterator[Found]:
    done = 0
    for each in sorted(found, key=lambda each: (each.start, each.rule, each.end)):
        if each.start >= done:
            done = each.end
            yield each


def bracketed(text: bytes, found: list[Found]) -> bytes:
    """What the template <$0> makes of it."""
    parts, done = [], 0
    for each in winners(found):
        parts += [text[done : each.start], b"<", each.match[0], b">"]
        done = each.end
    return b"".join(parts) + text[done:]


def row(each: Found, with_groups: bool) -> bytes:
    fields = [b"%d\t%d\t%d" % each[:3]]
    for start, end in each.match.regs[1:] if with_groups else ():
        fields.append(
            b"-\t-" if start < 0 else b"%d\t%d" % (each.origin + start, each.origin + end)
        )
    return b"\t".join(fields) + b"\n"


def counts(found: list[Found]) -> bytes:
    return b"".join(b"%d\t%d\n" % n for n in sorted(Counter(each.rule for each in found).items()))


def options_for(patterns: Sequence[str]) -> list[str]:
    return [word for pattern in patterns for word in ("-e", pattern.replace(r"\Z", r"\z"))]


class AgainstPython(CommandTest):
    def check(self, expected: bytes, *arguments: str, text: bytes = b"") -> None:
        with self.subTest(arguments=arguments):
            self.assertTrue(self.matches(*arguments, input=text) == expected)

    def test_lines_go_through_in_blocks(self) -> None:
        text = draw_text(1, 70_000) + draw_text(2, 10_000, b"\r\n") + b"c"
        found = search(WITHIN_LINES, text, by_line=True)
        rules = [*options_for(WITHIN_LINES), TIGHT]
        stored = self.write("t", gzip.compress(text))
        for form in ("matches", "groups"):
            rows = b"".join(row(each, form == "groups") for each in found)
            self.check(rows, *rules, "--lines", "--format", form, text=text)
        self.check(counts(found), *rules, "--lines", "--format=count", stored)
        self.check(bracketed(text, found), *rules, "--replace=<$0>", "--passthru", stored)
        numbers = {origin: n for n, (origin, _) in enumerate(subjects(text, True), 1)}
        only = (
            b"t:%d:%d:%s\n" % (numbers[f.origin], f.rule, f.match[0]) for f in found if f.match[0]
        )
        self.check(b"".join(only), *rules, "-o", stored)
        edited = bracketed(text, found).split(b"\n")
        selected = sorted({(numbers[each.origin], each.rule) for each in winners(found)})
        lines = (b"t:%d:%d:%s\n" % (line, rule, edited[line - 1]) for line, rule in selected)
        self.check(b"".join(lines), *rules, "--replace=<$0>", stored)

    def test_one_block_is_cut_where_no_rule_would_notice(self) -> None:
        for text in (draw_text(3, 70_000) + b"\n", draw_text(4, 70_000) + b"a"):
            found = search(WITHIN_LINES, text, by_line=False)
            rules = [*options_for(WITHIN_LINES), TIGHT, self.write("t", text)]
            self.check(b"".join(row(each, True) for each in found), *rules, "--format=groups")
            self.check(counts(found), *rules, "--format=count")
            self.check(bracketed(text, found), *rules, "-U", "--replace=<$0>", "--passthru")
            alone = counts(search(["a*"], text, by_line=False))
            self.check(alone, "-e", "a*", TIGHT, "--format=count", "t")

    def test_rules_that_see_past_a_line_get_the_input_whole(self) -> None:
        text = b"a" + draw_text(5, 20_000) + b"c"
        found = search(ACROSS_LINES, text, by_line=False)
        rules = [*options_for(ACROSS_LINES), "-U", self.write("t", text)]
        self.check(b"".join(row(each, True) for each in found), *rules, "--format=groups")
        self.check(counts(found), *rules, "--format=count")
        self.check(bracketed(text, found), *rules, "--replace=<$0>", "--passthru")
        for pattern in [*ACROSS_LINES, r"(?s)a.", r"a(?!\s)", "(?-m)a$"]:
            plan = self.matches(*options_for([pattern]), "--format=matches", "--explain")
            self.assertIn(b"takes each input whole", plan, pattern)

    def test_small_files_go_in_one_batch(self) -> None:
        texts = [draw_text(seed, seed % 7 * 9) for seed in range(40)]
        names = [self.write(f"d/{number:02}", text) for number, text in enumerate(texts)]
        found = [search(WITHIN_LINES, text, by_line=True) for text in texts]
        rules = [*options_for(WITHIN_LINES), "--lines", "d"]
        rows = (
            name.encode() + b"\t" + row(each, True)
            for name, own in zip(names, found)
            for each in own
        )
        self.check(b"".join(rows), *rules, "--format=groups")
        self.check(counts([each for own in found for each in own]), *rules, "--format=count")
        self.check(b"".join(map(bracketed, texts, found)), *rules, "--replace=<$0>", "--passthru")
        self.assertIn(b"batches 1\n", self.scan(*rules, "-o", "--stats").stderr)

    def test_count_is_the_same_whichever_engine_has_the_rule(self) -> None:
        draw = random.Random(6)
        items = ["a", "b", "c", " ", "[ab]", "[^a]", r"\b", "(A)"]
        patterns = ["".join(draw.choices(items, k=draw.randint(1, 4))) for _ in range(150)]
        text = draw_text(7, 3000) + b"a"
        arguments = [*options_for(patterns), "--format=count", self.write("t", text)]
        for option, shape in (("-E", "{}"), ("-i", "(?i){}"), ("-w", r"(?<!\w){}(?!\w)")):
            found = search([shape.format(pattern) for pattern in patterns], text, by_line=False)
            self.check(counts(found), *arguments, option)


class Formats(CommandTest):
    def test_count_gives_matches_of_plain_patterns_and_ends_of_delimited_rules(self) -> None:
        plain = ["-e", "[a-z]+", "--format=count"]
        self.assertEqual(self.matches(*plain, input=b"cat dog\n"), b"0\t2\n")
        rules = self.write("r", b"7:/[a-z]+/\n8:/(?s)t.*d/\n9:/[a-z]/H\n")
        files = [self.write(name, b"cat\ndog\n") for name in "ab"]
        for arguments, printed in (
            (["a"], b"0\t2\n7\t6\n8\t1\n9\t1\n"),
            (["a", "--lines"], b"0\t2\n7\t6\n9\t2\n"),
            (files, b"0\t4\n7\t12\n8\t2\n9\t2\n"),
            ([*files, "--lines"], b"0\t4\n7\t12\n9\t4\n"),
        ):
            self.assertEqual(self.matches(*plain, "-f", rules, *arguments), printed)
        large = b"cat\ndog\n" * 300_000
        self.assertEqual(
            self.matches(*plain, "-f", rules, "--memory-limit=2M", input=large),
            b"0\t600000\n7\t1800000\n8\t300000\n9\t1\n",
        )

    def test_count_leaves_words_to_the_scanner_even_if_they_overlap(self) -> None:
        words = ["-ie", "kk", "-e", "éxé", "-e", r"\xa9\xa9", "--format=count"]
        self.assertNotIn(b"matcher", self.matches(*words, "--explain"))
        # The Kelvin sign is a K of three bytes.
        text = "k\u212ak\u212a\u212a éxéxéxÉ ©".encode() + b"\xa9\xa9"
        self.assertEqual(self.matches(*words, input=text), b"0\t2\n1\t2\n2\t1\n")
        self.assertEqual(self.matches(*words, self.write("t", text), "t"), b"0\t4\n1\t4\n2\t2\n")
        run = b"k" * 3_000_001
        self.assertEqual(
            self.matches("-e", "kk", "--format=count", TIGHT, input=run), b"0\t1500000\n"
        )
        # The ends of a rule that shares its id could not be told apart.
        shared = ["-e", "kk", "-f", self.write("r", b"0:/k/\n"), "--format=count"]
        self.assertEqual(self.scan(*shared, input=b"kkk").stdout, b"0\t4\n")

    def test_word_edges_are_unicode(self) -> None:
        text = "да что нет\nчтобы\n".encode()
        for option, printed in (
            ("-o", "-:1:0:что\n"),
            ("--format=matches", "5\t11\t0\n"),
            ("--format=count", "0\t1\n"),
        ):
            for pattern in (["-e", r"\bчто\b"], ["-we", "ч.о+"]):
                self.assertEqual(self.matches(*pattern, option, input=text).decode(), printed)

    def test_jsonl_has_the_named_groups_of_each_rule_with_the_id(self) -> None:
        rules = self.write("r", b"pair:/(?<key>\\w+)(=)(?<value>[^ ]+)?/\npair:/(?<sign>![^ ]*)/\n")
        printed = self.matches("-f", rules, "--format=jsonl", "--groups", input=b'a="\xff b= !"\\')
        head = {"path": "-", "id": "pair"}
        self.assertEqual(
            [json.loads(line) for line in printed.splitlines()],
            [
                {**head, "start": 0, "end": 4, "text": 'a="\ufffd', "text_hex": "613d22ff"}
                | {"groups": {"key": "a", "value": '"\ufffd', "value_hex": "22ff"}},
                {**head, "start": 5, "end": 7, "text": "b=", "groups": {"key": "b", "value": None}},
                {**head, "start": 8, "end": 11, "text": '!"\\', "groups": {"sign": '!"\\'}},
            ],
        )

    def test_greps_options(self) -> None:
        self.write("t", b"x\na1 a22\ny\nz\na3\na4")
        for arguments, printed in (
            (["-o", "-m2"], b"t:2:0:a1\nt:2:0:a22\nt:5:0:a3\n"),
            (["-ox"], b"t:5:0:a3\nt:6:0:a4\n"),
            (["-oc"], b"t:3\n"),
            (["-l", "--replace=", "--passthru"], b"t\n"),
            (["-om1", "--replace", "[${n}$$]"], b"t:2:0:[1$]\nt:2:0:[22$]\n"),
            (["--replace", "$1\n"], b"t:2:0:1\n 22\n\nt:5:0:3\n\nt:6:0:4\n\n"),
            (["--replace", "", "-m2", "-A1"], b"t:2:0: \nt-3-y\n--\nt:5:0:\nt-6-\n"),
            (["--replace", "-", "-vm2", "-B1"], b"t:1:-:x\nt-2-- -\nt:3:-:y\n"),
            (["-om1", "--replace", "--"], b"t:2:0:--\nt:2:0:--\n"),
            (["--passthru", "--tune"], b"x\na1 a22\ny\nz\na3\na4"),
        ):
            self.assertEqual(self.matches("-e", r"a(?<n>\d+)", *arguments, "t"), printed, arguments)
        self.assertEqual(self.matches("-oe", "q*", "t"), b"")
        self.assertEqual(self.scan("-om0", "-e", "a", "t").returncode, 1)

    def test_a_match_of_several_lines_is_in_its_last(self) -> None:
        arguments = ["-Ue", r"(?s)\[.*?\]", "-e", "b", self.write("t", b"x\n1[a\nb\nc]2[\n]3\n")]
        self.assertEqual(self.matches(*arguments, "-om2"), b"t:4:0:[a\nb\nc]\nt:3:1:b\n")
        self.assertEqual(self.matches(*arguments, "--replace=?", "-B2"), b"t-1-x\nt:5:0:1?2?3\n")

    def test_joined_lines_are_neither_selected_nor_context(self) -> None:
        text = self.write("t", b"a\nb\nc\nd\ne\nb\nc\nf\n")
        for options, printed in (
            (["-v"], "t:1:-:a t:4:-:d t:5:-:e t:8:-:f"),
            (["-vB1"], "t:1:-:a t-3-X t:4:-:d t:5:-:e t-7-X t:8:-:f"),
            (["-B1"], "t-1-a t:3:0:X -- t-5-e t:7:0:X"),
            (["-A2"], "t:3:0:X t-4-d t-5-e t:7:0:X t-8-f"),
        ):
            found = self.matches("-Ue", r"b\nc", "--replace=X", *options, text)
            self.assertEqual(found.decode().split(), printed.split())

    def test_passthru_changes_nothing_else(self) -> None:
        text = b"\xef\xbb\xbfid\r\n\xff\xfe\0id\nid\xff\n\nid"
        arguments = ["-e", "^id", "--replace", "ID", "--passthru", self.write("t", text)]
        edited = b"\xef\xbb\xbfID\r\n\xff\xfe\0id\nID\xff\n\nID"
        self.assertEqual(self.matches(*arguments), edited)
        self.assertEqual(self.matches(*arguments, "t"), edited * 2)
        self.assertEqual(self.matches(*arguments, "--raw"), edited.replace(b"ID", b"id", 1))
        result = self.scan("-e", "absent", "--replace=x", "--passthru", "t")
        self.assertEqual((result.returncode, result.stdout), (1, text))
        wide = "id\n".encode("utf-16")
        self.assertEqual(self.matches("-e", "^i", "--replace=I", input=wide), b"-:1:0:Id\n")
        self.assert_error(self.scan("-e", "i", "--passthru", input=wide), "UTF-16.*iconv")

    def test_a_slow_pipe_gets_each_line_before_the_next(self) -> None:
        command = self.scan_command("-e", r"\d+", "--replace=N", "--passthru")
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as child:
            assert child.stdin and child.stdout
            for sent, printed in ((b"a 12\nb 3", b"a N\n"), (b"4\n", b"b N\n")):
                child.stdin.write(sent)
                self.assertTrue(select.select([child.stdout], [], [], 60)[0])
                self.assertEqual(child.stdout.readline(), printed)
            self.assertEqual(child.communicate(b"5")[0], b"N")


class Errors(CommandTest):
    def test_options_that_contradict_each_other(self) -> None:
        for arguments, cause in (
            (["--groups"], "--format jsonl"),
            (["-o", "--format=matches"], "print text"),
            (["--replace=x", "--format=jsonl", "--groups"], "print text"),
            (["-ov"], "only matches"),
            (["-oC1"], "only matches"),
            (["--passthru", "-m1"], "whole input"),
            (["--passthru", "-o"], "whole input"),
            (["--format=groups", "-v"], "select lines"),
            (["--replace=x$2"], r"-e '\(a\)': the template of rule 0, column 2: .*no group '2'"),
            (["--replace=${1"], "never closed"),
        ):
            self.assert_error(self.scan("-e", "(a)", *arguments), cause)

    def test_refused_rules_are_all_listed_or_skipped(self) -> None:
        rules = ["-f", self.write("r", b"9:/(?R)/\n5:/a(?#)/\n"), "-e", "b(", "-e", "b+"]
        for form, printed in (("matches", b"0\t1\t5\n1\t3\t1\n"), ("count", b"1\t1\n5\t1\n")):
            listed = r"r:1: {0}rule 9.*\nvyre: -e 'b\(': {0}rule 0"
            result = self.scan(*rules, "--format", form, input=b"abb")
            self.assertEqual((result.returncode, result.stdout), (2, b""))
            self.assertRegex(result.stderr.decode(), listed.format(""))
            result = self.scan(*rules, "--format", form, "--skip-unsupported", input=b"abb")
            self.assertEqual((result.returncode, result.stdout), (0, printed))
            self.assertRegex(result.stderr.decode(), listed.format("skipped "))

    def test_the_limit_on_steps_names_the_input_and_the_offset(self) -> None:
        rules = self.write("r", b"40:/^(a+)+\\1b|x/m\n")
        hard = b"a" * 40 + b"\n"
        self.write("large", b"-\n" * 2_000_000 + hard)
        self.write("small", b"-\n" + hard)
        for name, offset in (("large", 4_000_000), ("small", 2)):
            result = self.scan("-of", rules, name, self.write("other", b"x"))
            self.assert_error(result, rf"\Avyre: {name}: rule 40, offset {offset}: .*steps")
            self.assertEqual(result.stdout, b"other:1:40:x\n")

    def test_what_must_be_whole_and_does_not_fit(self) -> None:
        names = [
            self.write("lines", b"a\n" * 600_000),
            self.write("line", b"\n" + b"a" * 1_500_000),
        ]
        result = self.scan("-e", r"a\s*", "--format=count", TIGHT, names[0])
        self.assert_error(result, r"\Avyre: lines: .*matched whole.*--lines")
        result = self.scan("-e", r"a\s*", "--format=count", "--lines", TIGHT, *names)
        self.assert_error(result, r"\Avyre: line: the line at offset 1 .*--memory-limit")
        self.assertEqual(result.stdout, b"0\t600000\n")


if __name__ == "__main__":
    main()
