"""Seeded random patterns against ripgrep, and random options against GNU grep.

VYRE_RUNS sets the number of rounds, and VYRE_SEED the first seed.
"""

from __future__ import annotations

import os
import random
import re
import shutil
from collections.abc import Iterator

from harness import CommandTest, main

ASCII = "aabbcksABK01_  \t-.,"
UTF8 = ASCII + "ééÉяЯжσς中٣€\u212a\u017f\u00a0\u0301😀"
CLASSES = [
    *r". . \w \W \d \D \s \S \pL \p{Lu} \P{Ll} \p{Cyrillic} \p{greek} \p{Alphabetic}".split(),
    *r"[a-c] [^a-z] [^k] [^\s,] [\w.-] [а-я] [^é] [[:alpha:]] [[:^digit:]] [\x{80}-\x{7FF}]".split(),
    *r"[\pL&&[^a-z]] [\w--\d] [a-k~~c-s] [a[0-9]] \u00e9 \x61".split(),
]
REPEATS = "* + ? *? +? {2} {2,} {0,3} {1,2}".split()


def seeds(usual: int) -> Iterator[int]:
    first = int(os.environ.get("VYRE_SEED", "0"))
    return iter(range(first, first + int(os.environ.get("VYRE_RUNS", usual))))


def random_pattern(draw: random.Random, letters: str, edges: list[str], depth: int = 2) -> str:
    items = []
    for _ in range(draw.randint(1, 4)):
        kind = draw.random()
        if kind < 0.15:
            items.append(draw.choice(edges))
            continue
        if kind < 0.55:
            item = draw.choice(letters).replace(".", r"\.")
        elif kind < 0.85 or depth == 0:
            item = draw.choice(CLASSES)
        else:
            branches = (random_pattern(draw, letters, edges, depth - 1) for _ in range(2))
            item = draw.choice(["(", "(?:", "(?i:", "(?s:"]) + "|".join(branches) + ")"
        items.append(item + (draw.choice(REPEATS) if draw.random() < 0.3 else ""))
    return "".join(items)


def random_lines(draw: random.Random, letters: str, count: int) -> list[str]:
    return ["".join(draw.choices(letters, k=draw.randrange(8))) for _ in range(count)]


class Peer(CommandTest):
    def run_peer(self, *command: str) -> tuple[int, bytes]:
        if shutil.which(command[0]) is None:
            self.assertNotIn("CI", os.environ, f"{command[0]} is missing")
            self.skipTest(f"{command[0]} is missing")
        result = self.execute(list(command), env={**os.environ, "LC_ALL": "C.UTF-8"})
        self.assertLess(result.returncode, 2, (command, result.stderr))
        return result.returncode, result.stdout


class Ripgrep(Peer):
    def lines_of(self, pattern: str, options: list[str], path: str) -> list[int]:
        command = ["rg", "--no-config", "-an", *options, "-e", pattern, path]
        return [int(line.split(b":")[0]) for line in self.run_peer(*command)[1].split(b"\n")[:-1]]

    def test_patterns_select_the_same_lines(self) -> None:
        # Before 14 it had no \< and \>, and could match between a CR and its LF.
        is_recent = int(self.run_peer("rg", "--version")[1].split()[1].split(b".")[0]) >= 14
        edges = ["^", "$", "^", "$", r"\b", r"\B", *([r"\<", r"\>"] if is_recent else [])]
        selected = 0
        for seed in seeds(18):
            draw = random.Random(seed)
            letters = [ASCII, UTF8, UTF8][seed % 3]
            end = draw.choice(["\n", "\r\n"])
            lines = random_lines(draw, letters, 600)
            options = draw.choice([[], [], ["-i"], ["-w"], ["-x"], ["-i", "-w"]])
            patterns = [random_pattern(draw, letters, edges) for _ in range(draw.choice([1, 40]))]
            self.write("text", "".join(line + end for line in lines).encode())
            self.write("unix", "".join(line + "\n" for line in lines).encode())
            expected = []
            for rule, pattern in enumerate(patterns):
                # Even 14 finds \B and the halves of -w between a CR and its LF.
                reads_crlf = is_recent and r"\B" not in pattern and "-w" not in options
                found = (
                    self.lines_of(pattern, ["--crlf", *options], "text")
                    if reads_crlf
                    else self.lines_of(pattern, options, "unix")
                )
                expected += [(number, rule) for number in found]
            selected += len(expected)
            # As a stream, and as small files, which are scanned side by side.
            parts = [
                self.write(f"part{first}", end.join([*lines[first : first + 50], ""]).encode())
                for first in range(0, len(lines), 50)
            ]
            arguments = [*options, *(f"--regexp={pattern}" for pattern in patterns)]
            for paths in (["text"], parts):
                result = self.scan(*arguments, *paths)
                self.assertEqual((result.returncode, result.stderr), (0 if expected else 1, b""))
                rows = re.findall(rb"(?m)^\D+(\d*):(\d+):(\d+):", result.stdout)
                ours = [(int(first or 0) + int(line), int(rule)) for first, line, rule in rows]
                for number, rule in sorted(set(ours) ^ set(expected))[:1]:
                    self.fail(f"seed {seed}: {options} {patterns[rule]!r} on {lines[number - 1]!r}")
                self.assertEqual(ours, sorted(expected))
        self.assertGreater(selected, 0)


class Grep(Peer):
    def test_options_print_the_same(self) -> None:
        for seed in seeds(120 if self.backend == "cpu" else 30):
            draw = random.Random(seed)
            sizes = draw.choice([[0], [40], [0, 3, 30, 30], [30_000], [5, 30_000, 5]])
            paths = []
            for index, size in enumerate(sizes):
                text = "\n".join(random_lines(draw, "abcé ", size)) + draw.choice(["", "\n"])
                paths.append(self.write(f"f{index}.{draw.choice('ch')}", text.encode()))
            choices = [["-v"], ["-i"], ["-w"], ["-x"], ["-F"], ["-n"], ["-r"]]
            choices += [[draw.choice(["-c", "-l", "-L", "-q"])], ["-m", str(draw.randint(1, 4))]]
            choices += [[option, str(draw.randrange(4))] for option in ("-A", "-B", "-C")]
            choices += [[draw.choice(["--include", "--exclude"]), glob] for glob in ("*.c", "f0*")]
            options = [word for each in draw.sample(choices, draw.randrange(5)) for word in each]
            pattern = draw.choice(["a", "ab", "^$", "é c", "abcab", "b$", "A", "^c.*a$", "zz", ""])
            arguments = [*options, "-e", pattern, *paths]
            expected = self.run_peer("grep", "-Hn", *arguments)
            result = self.scan("--memory-limit=1M", *arguments)
            printed = re.sub(rb"(?m)^(f\d\.\w:\d+:)[0-]:", rb"\1", result.stdout)
            self.assertEqual((result.returncode, result.stderr), (expected[0], b""), arguments)
            self.assertTrue(printed == expected[1], f"seed {seed}: {arguments}")


if __name__ == "__main__":
    main()
