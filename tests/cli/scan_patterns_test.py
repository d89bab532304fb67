"""What plain patterns and delimited rules mean, and how a rules file is told to be either."""

from __future__ import annotations

import json
import random
import re
import resource

from harness import CommandTest, main


class LineTest(CommandTest):
    def lines(self, text: bytes | str, *arguments: str) -> list[int]:
        """The numbers of the lines that are printed."""
        result = self.scan(*arguments, input=text.encode() if isinstance(text, str) else text)
        self.assertEqual((result.returncode, result.stderr), (0 if result.stdout else 1, b""))
        return [int(number) for number in re.findall(rb"(?m)^-:(\d+):", result.stdout)]

    def assert_lines(self, cases: list[tuple[bytes | str, str, list[int]]], *options: str) -> None:
        for text, pattern, expected in cases:
            with self.subTest(pattern=pattern, text=text):
                self.assertEqual(self.lines(text, *options, "-e", pattern), expected)

    def rules(self, text: str) -> str:
        return "--file=" + self.write("r", text.encode())


class Plain(LineTest):
    def test_each_line_is_a_subject(self) -> None:
        self.assert_lines(
            [
                ("a\n\nb\n", "^$", [2]),
                ("ab\ncd\n", "[^a-z]", []),
                ("a\nb\n", r"a\s+b", []),
                ("a\nb\n", r"(?s)a.b", []),
                ("a\nb", r"\Ab\z", [2]),
                ("a\n\n", "x*", [1, 2]),
                ("", "", []),
            ]
        )

    def test_a_crlf_is_no_part_of_its_line(self) -> None:
        self.assert_lines(
            [
                ("ok\r\n", "ok$", [1]),
                ("ok\r\n", r"ok\r?$", [1]),
                ("a\r\n\r\nb\r\n", "^$", [2]),
                ("a\r\n", r"a(.|\s|\W|[^a])", []),
                ("a\r\n", r"\B", []),
            ]
        )

    def test_multiline_makes_one_block(self) -> None:
        self.assert_lines(
            [
                ("a\nb\n", r"a\s+b", [2]),
                ("a\n\nb\n", "^$", [2]),
                ("a\r\nb\r\n", r"a$\r\n^b$", [2]),
                ("a\nb\n", r"\A\w", [1]),
                ("", "", []),
            ],
            "-U",
        )

    def test_a_pattern_that_needs_a_line_end_names_the_option(self) -> None:
        for pattern in (r"a\nb", "a\nb", r"a\r$", r"[\r\n]+", r"a|\x0a", r"(.|\n)*"):
            self.assert_error(self.scan("-e", pattern), r"needs \\n or \\r.*Fix: use -U")
        self.assert_error(self.scan("-U", "--lines", "-e", "a"), "--lines.*-U")

    def test_unicode(self) -> None:
        self.assert_lines(
            [
                ("мир\n", r"\p{Cyrillic}", [1]),
                ("é\nab\n", "^.$", [1]),
                ("я\u0301_٣\n-\n", r"^\w+$", [1]),
                ("\u00a0\n", r"^\s$", [1]),
                ("\u212a\n", "(?i)k", [1]),
                ("a\n", r"(?i)\p{Lu}", [1]),
                ("α\nb\n", r"\p{ script = Grek }", [1]),
                ("😀\na\n", r"\p{Extended_Pictographic}", [1]),
                ("\U000e0fff\n!\n", r"\p{Common}", [2]),
                ("é\n", r"\u{e9}|\x{e9}", [1]),
                ("é\n", r"(?-u:\w)", []),
            ]
        )

    def test_ignoring_case_keeps_words_fixed_strings(self) -> None:
        words = self.rules("".join(f"kiosks{number}\n" for number in range(100, 140)))
        self.assertIn(
            b"40 fixed strings, 0 automata",
            self.matches("-i", words, "--explain", "--filter=on"),
        )
        self.assertEqual(self.lines("\u212aio\u017fKS101\nkioéks101\n", "-i", words), [1])
        self.assertEqual(self.lines("\u212a\nk\n", "-i", words, "-e", "(?-i)k"), [2])

    def test_unicode_holds_in_every_format(self) -> None:
        for form, printed in (
            ("ends", b"5\t0\n"),
            ("spans", b"0\t5\t0\n"),
            ("tokens", b"0\t5\t0\n"),
            ("count", b"0\t1\n"),
            ("rules", b"-\t0\n"),
        ):
            arguments = ["-e", r"^\w.$", "--format", form]
            self.assertEqual(self.matches(*arguments, input="я€\r\n".encode()), printed)

    def test_word_edges(self) -> None:
        self.assert_lines(
            [
                ("a cat\nconcat\n<cat\n", r"\<cat\>", [1, 3]),
                ("a-\n", r"-\<|\>a", []),
                ("да что нет\nчтобы\n«что»\n", r"\bчто\b", [1, 3]),
                ("café\n", r"caf\b", []),
            ]
        )
        self.assert_lines([("ничто\nчто!\n", "что", [2]), ("a @b\na@b\n", "@b", [1])], "-w")

    def test_ripgreps_syntax_comes_before_pcres(self) -> None:
        self.assert_lines(
            [
                ("e\nb\n&\n", "[a-z&&[^aeiou]]", [2]),
                ("[\n", "[[]", [1]),
                (",\n", "[+--]", [1]),
                ("aa\n", "^a{1, 2}{1}$", [1]),
                ("\f\n\v\n", r"\v", [2]),
                ("a.b\naxb\n", r"\Qa.b\E", [1]),
            ]
        )

    def test_only_unbounded_repeats_pass_what_is_not_utf8(self) -> None:
        text = b"a\xe9b\na\xc3\xa9b\na\x80\xffb\na\xe2\x82b\n"
        cases: list[tuple[bytes | str, str, list[int]]] = [
            (text, "a.*b", [1, 2, 3, 4]),
            (text, 'a[^"]+b', [1, 2, 3, 4]),
            (text[:9], "(?i)a[^s]+b", [1, 2]),
            (text, "a.b", [2]),
            (text, "a.{1,9}b", [2]),
            (text, r"a\S+b", [2]),
            (text, "a[^é]+b", []),
            (b"a\xc3\xa9b\na\xe9\xe9b\n", "a.{2,}b", [2]),
            (b"\xc3\xa9\n", "^.+.+$", []),
        ]
        self.assert_lines(cases)
        # Beside a rule that reads bytes, such small ones scan the text as it is stored.
        self.assert_lines(cases, self.rules(r"9:/\xfe/"))

    def test_bytes(self) -> None:
        text = b"caf\xe9\ncaf\xc3\xa9\n"
        self.assert_lines(
            [(text, r"caf\xe9$", [1]), (text, r"^....\xa9", [2]), (text, r"\351", [1])]
        )
        self.assert_lines(
            [(text, "caf.$", [1]), (text, r"caf\w", []), (text, "é$", [2])], "--bytes"
        )
        self.assert_lines([("é\n", r"\\xe9|^.$", [1])])

    def test_a_pattern_that_is_not_utf8_names_the_option(self) -> None:
        for rules in (b"caf\xe9\n", b"# caf\xe9\n1:/caf\xe9/\n"):
            self.write("r", rules)
            self.assert_error(self.scan("-f", "r", input="café\n".encode()), r"\Ar:\d: .*--bytes")
            self.assertEqual(self.lines(b"caf\xe9\n", "--bytes", "-f", "r"), [1])
        self.assertEqual(self.lines(b"a\n", "-f", self.write("r", b"# caf\xe9\n1:/a/\n")), [1])


class Delimited(LineTest):
    def test_forms(self) -> None:
        self.assertEqual(self.matches(self.rules("/ab+c/i"), input=b"xABBC\n"), b"-:1:0:xABBC\n")
        self.assertEqual(self.matches(self.rules("key:/ab+c/"), input=b"xabbc"), b"-:1:key:xabbc\n")
        self.assertEqual(self.lines("ab\n", self.rules("1:/a  b # two/x")), [1])
        self.assertEqual(self.lines("я٣\n-\n", self.rules(r"1:/\w[[:digit:]]/8W")), [1])

    def test_a_name_stands_wherever_an_id_does(self) -> None:
        rules = self.rules("zz.top-1:/a/\n0:/a/\n/a/\nzz.top-1:/b/\n7:/a/\n")
        labels = ["0", "zz.top-1", "1", "7"]
        for form, row in (
            ("lines", "-:1:{}:a"),
            ("ends", "1\t{}"),
            ("spans", "0\t1\t{}"),
            ("count", "{}\t1"),
            ("rules", "-\t{}"),
        ):
            printed = self.matches(rules, "--format", form, input=b"a").decode()
            self.assertEqual(printed.splitlines(), [row.format(label) for label in labels])
        rows = self.matches(rules, "--format=jsonl", input=b"ab").splitlines()
        self.assertEqual([json.loads(row)["id"] for row in rows], [0, "zz.top-1", 1, 7, "zz.top-1"])
        self.assertIn(b"ids 0,zz.top-1,1,7\n", self.matches(rules, "--explain", "--engine=table"))
        self.assert_error(self.scan(self.rules("key:/(/")), r"\Ar:1: rule key, column 1")

    def test_urls_drives_and_paths_are_plain(self) -> None:
        for pattern in ("http://a.org/i", "C:/a/i", "host:/var/log", "/usr/bin/ls", "/etc"):
            self.assertEqual(self.lines(f"x\n{pattern}\n", self.rules(pattern)), [2])

    def test_lines_that_could_be_paths_need_the_format(self) -> None:
        for rules in ("/usr/\n/etc/\n", "/usr/a/s\n/etc/b/\n"):
            self.assert_error(self.scan(self.rules(rules)), r"\Ar:1: .*--rules-format plain\|delim")
        arguments = ["usr\n/usr/\n", self.rules("/usr/\n")]
        self.assertEqual(self.lines(*arguments, "--rules-format=plain"), [2])
        self.assertEqual(self.lines(*arguments, "--rules-format=delimited"), [1, 2])
        self.assertEqual(self.lines(*arguments, "-F"), [2])
        self.assert_error(self.scan(self.rules("key:/a/g")), "'g' is not a flag")

    def test_a_typed_character_is_one_unit(self) -> None:
        for text, rule, expected in (
            ("été\n", "1:/ÉTÉ/i", [1]),
            ("©t\nèt\n", "1:/[éè]t/", [2]),
            ("ét\n©t\nat\n", "1:/[^é\\n]t/", [2, 3]),
            (b"\xe8t\n", "1:/[^é]t/", [1]),
            ("éé\n", "1:/^é{2}$/", [1]),
            ("ж\n", "1:/[а-я]/", [1]),
            ("éé\n", "1:/^é..$/", [1]),
            ("\u212aé\n", "1:/ké/i", []),
        ):
            with self.subTest(rule=rule):
                self.assertEqual(self.lines(text, self.rules(rule)), expected)

    def test_they_see_one_block_unless_lines_are_asked_for(self) -> None:
        text = "BEGIN\r\n\r\nEND\r\n\nx\ry\n"
        for rule, block, by_line in (
            ("1:/BEGIN.*END/s", [3], []),
            ("1:/^END$/", [], [3]),
            ("1:/^$/m", [4], [2, 4]),
            (r"1:/N\s/", [1], []),
            ("1:/x.y/", [5], [5]),
            ("1:/N/H", [1], [1, 3]),
        ):
            with self.subTest(rule=rule):
                self.assertEqual(self.lines(text, self.rules(rule)), block)
                self.assertEqual(self.lines(text, self.rules(rule), "--lines"), by_line)

    def test_a_lone_cr_is_part_of_its_line(self) -> None:
        draw = random.Random(6)
        text = bytes(draw.choices(b"aab\r\r\n\xe9", k=150_000))
        patterns = [rb"a$", rb"^\r?$", rb"a\r+\Z", rb"^[^a]b"]
        expected = []
        for line in re.finditer(rb"(?s)(?=.)([^\n]*?)(\r?\n|\Z)", text):
            for rule, pattern in enumerate(patterns):
                if found := re.search(pattern, line[1]):
                    expected.append(
                        (line.start() + found.end(), rule, line.start() + found.start())
                    )
        rules = self.write("r", b"".join(b"%d:/%s/\n" % each for each in enumerate(patterns)))
        arguments = ["-f", rules, "--lines", "--format=spans", "--memory-limit=1M"]
        self.assertTrue(
            self.matches(*arguments, input=text)
            == b"".join(
                b"%d\t%d\t%d\n" % (start, end, rule) for end, rule, start in sorted(expected)
            )
        )
        names = [self.write("1", b"a\rb\nba\r"), self.write("2", b"\nba\r\n")]
        self.assertEqual(self.matches(self.rules("1:/a$/"), "--lines", "-c", *names), b"1:0\n2:1\n")

    def test_lines_in_any_format_keep_the_inputs_offsets(self) -> None:
        rules = self.rules("1:/^a+/H\n2:/b$/\n3:/^$/\n")
        self.write("t", b"aab\r\n\nab")
        for form, rows in (
            ("ends", ["1 1", "3 2", "5 3", "7 1", "8 2"]),
            ("spans", ["0 1 1", "2 3 2", "5 5 3", "6 7 1", "7 8 2"]),
            ("tokens", ["0 2 1", "2 3 2", "6 7 1", "7 8 2"]),
            ("count", ["1 2", "2 2", "3 1"]),
            ("rules", ["t 1 1", "t 1 2", "t 2 3", "t 3 1", "t 3 2"]),
        ):
            printed = self.matches(rules, "--lines", "--format", form, "t").decode()
            self.assertEqual(printed.replace("\t", " ").splitlines(), rows)

    def test_greps_options_hold_for_them_too(self) -> None:
        text = "cat\r\nconcat\na cat\n"
        self.assertEqual(self.lines(text, self.rules("1:/cat/"), "-x"), [1])
        self.assertEqual(self.lines(text, self.rules("1:/cat/"), "-w"), [1, 3])
        self.assertEqual(self.lines("été\nét\n", self.rules("1:/ét/8"), "-w"), [2])
        self.assertEqual(self.lines(text, self.rules("1:/t\\s+c/"), "-v"), [1, 3])


class Mixtures(LineTest):
    """No rule changes what another matches, though they need different alphabets."""

    def test_each_finds_what_it_finds_alone(self) -> None:
        draw = random.Random(7)
        units = [*(each.encode() for each in "aab  \nяж中"), b"\xff"]
        for index, size in enumerate((60_000, 0, 50, 300)):
            self.write(f"d/{index}", b"".join(draw.choices(units, k=size)))
        wide = "|".join(chr(0x4E00 + each) for each in range(60))
        patterns = [
            r"\bя\w",
            r"\xff.",
            r"^$",
            rf"\<(?:{wide})\>",
            r"\b[абвгдежзи]я?к?л?м?н?о?п?р?\b",
        ]
        for options in (
            ["--format=spans"],
            ["--format=ends", "--lines"],
            [],
            ["--format=count"],
            ["--format=rules"],
        ):

            def rows(*chosen: str, options: list[str] = options) -> list[list[bytes]]:
                arguments = [*options, "--memory-limit=2M", *(f"-e{each}" for each in chosen)]
                lines = self.matches(*arguments, "d").split(b"\n")[:-1]
                return [line.split(b"\t") if options else line.split(b":", 3) for line in lines]

            column = 2 if not options else 0 if options == ["--format=count"] else -1
            together = rows(*patterns)
            for rule, pattern in enumerate(patterns):
                own = [row.copy() for row in together if row[column] == b"%d" % rule]
                for row in own:
                    row[column] = b"0"
                self.assertTrue(own == rows(pattern), (options, pattern))
            if "--lines" in options:
                self.assertEqual(
                    together, sorted(together, key=lambda row: (row[0], int(row[1]), row[2]))
                )
        plan = self.matches("--explain", *(f"-e{each}" for each in patterns))
        self.assertEqual(plan.count(b"\nalphabet: "), 2)

    def test_refusals_are_named_across_them(self) -> None:
        result = self.scan("-e", r"\xff(", "-e", r"\bя", "-e", r"\b\w\K", "-e", r"\xfe")
        self.assertEqual(re.findall(rb"rule (\d), ", result.stderr), [b"0", b"2"])

    def test_word_boundaries_that_stay_ascii_are_told_of(self) -> None:
        result = self.scan("-e", r"\ba", "-e", r"\xff", "--format=tokens", input=b"a")
        self.assertEqual((result.returncode, result.stdout), (0, b"0\t1\t0\n"))
        self.assertRegex(result.stderr, rb"\Avyre: -e '.ba': warning: word boundaries .*ASCII")


class Refusals(LineTest):
    def test_every_refused_rule_is_named(self) -> None:
        result = self.scan(
            self.rules("1:/(a)(?1)/\n2:/b/\n3:/(?(1)c)/\n"), "-e", "d(", input=b"b\n"
        )
        self.assertEqual((result.returncode, result.stdout), (2, b""))
        self.assertRegex(
            result.stderr.decode(),
            r"\Ar:1: rule 1, .*recursion.*\nr:3: rule 3, .*conditional.*\nvyre: -e 'd\(': .*\n"
            r"vyre: 3 of 4 rules are refused\. Fix: .*--skip-unsupported.*\n\Z",
        )

    def test_skipping_scans_with_the_others(self) -> None:
        arguments = [self.rules("/(a)(?1)/i\n/a.{40}b/\n/b/\n/(?(1)c)/\n"), "--engine=table"]
        for text, status, printed in ((b"b\n", 0, b"-:1:2:b\n"), (b"a\n", 1, b"")):
            result = self.scan(*arguments, "--skip-unsupported", input=text)
            self.assertEqual((result.returncode, result.stdout), (status, printed))
            self.assertEqual(
                re.findall(rb"r:(\d): skipped rule", result.stderr), [b"1", b"2", b"4"]
            )
        self.assert_error(self.scan("--skip-unsupported", "-e", "(?R)"), "recursion")
        arguments = ["-f", self.write("r", b"1:/\xe9/\n2:/a/\n"), "--skip-unsupported"]
        self.assertEqual(self.scan(*arguments, input=b"a").stdout, b"-:1:2:a\n")


class Costs(CommandTest):
    def seconds(self, *arguments: str) -> float:
        """The processor time of a scan that finds something."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.matches("--threads=1", *arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def test_unicode_classes_cost_about_what_ascii_ones_do(self) -> None:
        draw = random.Random(1)
        words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(1000)]
        text = self.write("t", f"abc {words[7]} Abcde\n".encode())
        times = []
        for form in (r"1:/\w+ {} \w{{3,8}}/", r"1:/\pL+ {} \p{{Lu}}\p{{Ll}}{{3,8}}/8"):
            rules = "".join(f"{n}{form.format(word)}\n" for n, word in enumerate(words))
            times.append(self.seconds("-f", self.write("r", rules.encode()), text))
        plain = "".join(rf"\w+ {word} \w{{3,8}}" + "\n" for word in words)
        times.append(self.seconds("-f", self.write("r", plain.encode()), text))
        times.append(
            self.seconds(
                "-f", "r", "-e", r"\xff", "-e", "".join(map(chr, range(0x4E00, 0x4F00))), text
            )
        )
        self.assertLess(max(times), 0.5 + 8 * times[0], times)

    def test_spans_of_tiny_files_cost_what_their_ends_do(self) -> None:
        rules = "".join(f"{n}:/w{n}[a-z]+[0-9]*x/\n" for n in range(200))
        for index in range(400):
            self.write(f"d/{index}", b"w%dabx\n" % (index % 200))
        arguments = ["-f", self.write("r", rules.encode()), "--stats", "d"]
        waits = []
        for form in ("ends", "spans"):
            result = self.scan(*arguments, "--format", form)
            self.assertEqual(result.stdout.count(b"\n"), 400)
            waits.append(int(re.findall(rb"synchronisations (\d+)", result.stderr)[0]))
        self.assertLess(waits[1], waits[0] + 10)


if __name__ == "__main__":
    main()
