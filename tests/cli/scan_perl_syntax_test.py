"""Lookaround, atomic groups and backreferences in the formats that a scanner serves.

Python's `re` is the oracle.
"""

from __future__ import annotations

import re
from collections import Counter

from harness import CommandTest, main
from scan_matches_test import TIGHT, draw_text, subjects

# Each has at most one end for a start, so `re` gives them all.
WITHIN_LINES = ["b(?=a)", "(?<=b)c", r"(a|b)\1", "^(?!.*cc)", "(?<!a)$", r"\S(?=c|$)"]
ACROSS_LINES = [r"(?<=\n)c", r"a\s(?!b)", r"(?=\n\n)"]


def ends(patterns: list[str], text: bytes, by_line: bool = False) -> list[tuple[int, int, int]]:
    """(end, id, start), in order."""
    return sorted(
        (origin + found.end("all"), rule, origin + found.start())
        for rule, pattern in enumerate(patterns)
        for origin, subject in subjects(text, by_line)
        for found in re.finditer(
            "(?m)(?=(?P<all>{}))".format(pattern.replace(r"\1", r"\2")).encode(), subject
        )
    )


class PerlSyntax(CommandTest):
    def rules_for(self, patterns: list[str]) -> list[str]:
        lines = "".join(f"{rule}:/{pattern}/m\n" for rule, pattern in enumerate(patterns))
        return ["-f", self.write("rules", lines.encode())]

    def test_ends_and_counts_in_blocks_and_whole(self) -> None:
        text = draw_text(1, 200_000) + b"a"
        for patterns, options in (
            (WITHIN_LINES, [TIGHT]),
            (["ab", *WITHIN_LINES], ["--memory-limit=8M", "--lines"]),
            ([*ACROSS_LINES, "cc"], []),
        ):
            found = ends(patterns, text, "--lines" in options)
            arguments = [*self.rules_for(patterns), *options]
            listed = self.scan(*arguments, "--format=ends", input=text)
            self.assertEqual(listed.stdout, b"".join(b"%d\t%d\n" % each[:2] for each in found))
            counts = sorted(Counter(rule for _, rule, _ in found).items())
            counted = self.scan(*arguments, "--format=count", input=text)
            self.assertEqual(counted.stdout, b"".join(b"%d\t%d\n" % each for each in counts))

    def test_an_empty_match_is_in_the_line_of_the_next_byte(self) -> None:
        text = draw_text(2, 150_000) + b"a"
        lines = text.split(b"\n")
        numbers = [number for number, line in enumerate(lines) for _ in range(len(line) + 1)]
        for patterns, options in ((WITHIN_LINES, [TIGHT]), (ACROSS_LINES, [])):
            rows = {(numbers[max(end - 1, at)], rule) for end, rule, at in ends(patterns, text)}
            self.assertEqual(
                self.scan(*self.rules_for(patterns), *options, input=text).stdout,
                b"".join(b"-:%d:%d:%s\n" % (at + 1, rule, lines[at]) for at, rule in sorted(rows)),
            )

    def test_plain_patterns_alone_and_in_a_batch(self) -> None:
        paths = [self.write(name, "a\n\nk\nb\r\nяя\n".encode()) for name in "xy"]
        for pattern, count in ((r"\S(?=k|$)", 4), ("^(?!.*[ak])", 3), (r"(\w)\1", 1), ("a*+", 5)):
            for some in (paths[:1], paths):
                self.assertEqual(
                    self.scan("-c", "-e", pattern, *some).stdout.decode(),
                    "".join(f"{path}:{count}\n" for path in some),
                    pattern,
                )

    def test_flag_h_holds_across_blocks(self) -> None:
        rules = self.write("rules", b"1:/a(?=b)/H\n")
        result = self.scan("-f", rules, "--format=ends", TIGHT, input=b"ab\n" * 50_000)
        self.assertEqual(result.stdout, b"1\t1\n")
        result = self.scan("-f", rules, "--format=count", TIGHT, input=b"ab\n" * 50_000)
        self.assertEqual(result.stdout, b"1\t1\n")

    def test_counts_and_lines_need_no_list_of_every_end(self) -> None:
        text = b"a" * 1_000_000 + b"\n"
        rules = [*self.rules_for(["a(?!x)"]), "--memory-limit=8M"]
        self.assertEqual(self.scan(*rules, "--format=count", input=text).stdout, b"0\t1000000\n")
        self.assertEqual(self.scan(*rules, "-c", input=text).stdout, b"-:1\n")

    def test_one_end_settles_a_line(self) -> None:
        result = self.scan("-ce", r"(.)\1{9,}", "--stats", input=b"=" * 3000 + b"\n")
        self.assertEqual(result.stdout, b"-:1\n")
        # All its ends would take over ten million.
        self.assertLess(int(re.findall(rb"work: steps (\d+)", result.stderr)[0]), 1_000_000)

    def test_errors_name_the_rule_and_the_place(self) -> None:
        for name in ("spans", "tokens"):
            result = self.scan("-e", "a", "-e", "b(?!c)", "--format", name, input=b"")
            self.assert_error(result, "rule 1, column 2: lookaround is not supported for starts")
        hard = b"x\n" * 50_000 + b"<" + b"a" * 40 + b"b\n"
        result = self.scan("-e", r"<(a+)+\1$", TIGHT, input=hard)
        self.assert_error(result, "rule 0, offset 100000:")
        result = self.scan(*self.rules_for([r"(?<=\n)c"]), TIGHT, input=b"a\n" * (1 << 20))
        self.assert_error(result, "add --lines")


if __name__ == "__main__":
    main()
