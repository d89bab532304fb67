"""What `vyre scan` prints, on the backend under test."""

from __future__ import annotations

import json
import os
import random
import re

from harness import CommandTest, main, zstd_frame


class Formats(CommandTest):
    def test_lines_names_each_rule_once_a_line_in_the_order_of_ids(self) -> None:
        self.write("t", b"dog cat cat\nnone\r\n\ncat\r\ndog")
        self.assertEqual(
            self.matches("-e", "cat", "-e", "dog", "t"),
            b"t:1:0:dog cat cat\nt:1:1:dog cat cat\nt:4:0:cat\r\nt:5:1:dog\n",
        )

    def test_lines_goes_by_the_last_byte_of_a_match(self) -> None:
        self.assertEqual(
            self.matches("-Ue", r"a\n", "-e", r"a\nb", "-e", r"\n\n", "-", input=b"a\nb\n\n"),
            b"-:1:0:a\n-:2:1:b\n-:3:2:\n",
        )

    def test_lines_passes_binary_and_long_lines_through(self) -> None:
        line = b"\x00\xff\x1b" * 200_000 + b"cat"
        self.assertTrue(self.matches("-e", "cat", input=line) == b"-:1:0:" + line + b"\n")

    def test_every_format_agrees_with_a_naive_search_over_many_pieces(self) -> None:
        text = bytes(random.Random(1).choices(b"ab\n", weights=[9, 9, 1], k=200_000))
        patterns = ["ab", "b", "a\n", "[ab]"]
        arguments = [word for pattern in patterns for word in ("-e", pattern)]
        arguments += ["-U", self.write("t", text)]
        found = sorted(
            (match.end(), rule)
            for rule, pattern in enumerate(patterns)
            for match in re.finditer(pattern.encode(), text)
        )
        expected = {
            "ends": b"".join(b"%d\t%d\n" % match for match in found),
            "spans": b"".join(
                b"%d\t%d\t%d\n" % (end - (2, 1, 2, 1)[r], end, r) for end, r in found
            ),
            "tokens": b"".join(
                b"%d\t%d\t%d\n" % (*token.span(), (0, 2, 1, 3)[(token.lastindex or 0) - 1])
                for token in re.finditer(rb"(ab)|(a\n)|(b)|(a)", text)
            ),
            "jsonl": b"".join(b'{"path":"t","id":%d,"end":%d}\n' % (r, end) for end, r in found),
            "count": b"".join(
                b"%d\t%d\n" % (rule, sum(r == rule for _, r in found)) for rule in range(4)
            ),
            "lines": b"".join(
                b"t:%d:%d:%s\n" % (number, rule, line.rstrip(b"\n"))
                for number, line in enumerate(text.splitlines(keepends=True), 1)
                for rule, pattern in enumerate(patterns)
                if re.search(pattern.encode(), line)
            ),
        }
        for name, output in expected.items():
            settings = ["--engine=auto", "--engine=table", "--engine=bit-parallel", "--filter=on"]
            if name != "tokens":  # Pieces of 64 KiB, whose matches do not fit either.
                settings.append("--memory-limit=1M")
            for setting in settings:
                with self.subTest(format=name, setting=setting):
                    self.assertTrue(self.matches(*arguments, "--format", name, setting) == output)

    def test_tokens_do_not_follow_from_leftmost_starts(self) -> None:
        arguments = ["-e", "ab", "-e", "b+", self.write("t", b"abb!")]
        self.assertEqual(self.matches(*arguments, "--format=spans"), b"0\t2\t0\n1\t2\t1\n1\t3\t1\n")
        self.assertEqual(
            self.matches(*arguments, "t", "--format=tokens"), b"t\t0\t2\t0\nt\t2\t3\t1\n" * 2
        )

    def test_several_inputs_add_a_path_or_are_summed(self) -> None:
        arguments = ["-e", "z", "-e", "a", self.write("y", b"aa"), self.write("x", b"ba")]
        self.assertEqual(self.matches(*arguments, "--format=ends"), b"y\t1\t1\ny\t2\t1\nx\t2\t1\n")
        self.assertEqual(self.matches(*arguments, "--format=count"), b"1\t3\n")

    def test_no_match_prints_nothing_and_exits_with_1(self) -> None:
        for name in ("lines", "ends", "spans", "tokens", "count", "jsonl"):
            for text in (b"", b"dog"):
                result = self.scan("-e", "cat", "--format", name, self.write("t", text))
                self.assertEqual((result.returncode, result.stdout, result.stderr), (1, b"", b""))

    def test_an_empty_match_in_an_empty_file(self) -> None:
        arguments = ["-f", self.write("r", b"3:/a*/V"), self.write("t", b"")]
        self.assertEqual(self.matches(*arguments), b"t:1:3:\n")
        self.assertEqual(self.matches(*arguments, "--format", "ends"), b"0\t3\n")

    def test_a_file_name_cannot_break_a_line_or_a_column(self) -> None:
        name = self.write("a\tb\nc", b"x")
        self.assertEqual(self.matches("-e", "x", name), b"a\\x09b\\x0ac:1:0:x\n")
        self.assertEqual(
            self.matches("-e", "x", "--format", "ends", name, name), b"a\\x09b\\x0ac\t1\t0\n" * 2
        )

    def test_jsonl_escapes_c1_controls_in_a_file_name(self) -> None:
        printed = self.matches("-e", "x", "--format", "jsonl", self.write("a\x9b", b"x"))
        self.assertEqual(printed, b'{"path":"a\\u009b","id":0,"end":1}\n')

    def test_jsonl_is_valid_and_exact_for_any_file_name(self) -> None:
        odd = 'q"\\\n\x01é{}'
        names = [self.write(odd, b"x"), self.write(os.fsdecode(b"caf\xe9"), b"x")]
        lines = self.matches("-e", "x", "--format", "jsonl", *names).decode().splitlines()
        self.assertEqual(
            [json.loads(line) for line in lines],
            [
                {"path": odd, "id": 0, "end": 1},
                {"path": "caf\ufffd", "path_hex": "636166e9", "id": 0, "end": 1},
            ],
        )


class Rules(CommandTest):
    def ends(self, text: bytes, *arguments: str) -> list[tuple[int, ...]]:
        lines = self.matches("--format", "ends", *arguments, input=text).splitlines()
        return [tuple(map(int, line.split(b"\t"))) for line in lines]

    def test_plain_patterns_count_in_the_order_given(self) -> None:
        plain = self.write("plain", b"\xef\xbb\xbfb\r\n\r\n#")
        numbered = self.write("numbered", "# note\r\n70:/D/i\r\n".encode("utf-16"))
        self.assertEqual(
            self.ends(b"ab#de", "-e", "a", "-f", plain, "-f", numbered, "-ee"),
            [(1, 0), (2, 1), (3, 2), (4, 70), (5, 3)],
        )

    def test_fixed_strings_match_every_character_as_itself(self) -> None:
        literal = "(?x)" + "".join(map(chr, range(1, 128))) + r"\Q\E"
        self.assertEqual(self.ends(literal.encode(), "-Fe", literal), [(len(literal), 0)])
        self.assertEqual(self.ends(b"axb A.B", "-iF", "-e", "a.b"), [(7, 0)])

    def test_plain_patterns_behave_as_in_grep(self) -> None:
        self.assertEqual(
            self.ends(b"a\nab\na", "-e", "^a$", "-e", r"\Aa"), [(1, 0), (1, 1), (6, 0)]
        )
        self.assertEqual(self.ends("ШЕРЛОК".encode(), "-i", "-e", "шерлок"), [(12, 0)])

    def test_numbered_rules_have_only_their_own_flags(self) -> None:
        rules = self.write("r", b"1:/^a/\n2:/a/H\n")
        self.assertEqual(self.ends(b"a\na", "-f", rules), [(1, 1), (1, 2)])

    def test_rules_from_standard_input(self) -> None:
        self.assertEqual(self.matches("-f", "-", self.write("t", b"a"), input=b"a"), b"t:1:0:a\n")

    def test_a_refused_rule_is_named_by_file_and_line(self) -> None:
        self.write("r", b"# note\n\n5:/a/\n12:/(a)(?1)/\n")
        self.assert_error(self.scan("-e", "x", "-f", "r"), r"\Ar:4: rule 12, column 4: recursion")
        self.write("r", b"5:/a/\nb\n")
        self.assert_error(self.scan("-f", "r"), r"\Ar:2: this line is not ID:/regex/flags")
        self.assert_error(self.scan("-e", "a", "-e", "b("), r"\Avyre: -e 'b\(': rule 1, column")

    def test_the_rule_past_the_limit_is_named_by_file_and_line(self) -> None:
        rules = self.write("r", b"a\n" * 2**20)
        self.assert_error(self.scan("-f", rules), r"\Ar:1048576: there are more than 1048575 rules")

    def test_a_rule_too_large_for_a_forced_table(self) -> None:
        rules = self.write("r", b"1:/a/\n2:/a.{40}b/\n")
        self.assert_error(self.scan("--engine", "table", "-f", rules), r"\Ar:2: rule 2: .*table")

    def test_absent_and_empty_rules_files(self) -> None:
        self.assert_error(self.scan("-f", "absent"), "absent: No such file")
        self.assert_error(self.scan("-f", self.write("r", b"\n")), "r: there are no rules")

    def test_a_warning_leaves_the_exit_status_alone(self) -> None:
        result = self.scan("-e", "a", "-f", self.write("r", b"0:/b/"), input=b"b")
        self.assertEqual((result.returncode, result.stdout), (0, b"-:1:0:b\n"))
        self.assertRegex(result.stderr, rb"\Ar:1: warning: ")


class Inputs(CommandTest):
    def test_a_folder_is_walked_by_name_without_links_or_pipes(self) -> None:
        for name in ("d/b", "d/a.txt", "d/a/z", "d/B", "d/.hidden"):
            self.write(name, b"x")
        self.write("d/c.zst", zstd_frame(b"x"))
        (self.folder / "d/loop").symlink_to(".")
        (self.folder / "d/link").symlink_to("b")
        os.mkfifo(self.folder / "d/pipe")
        names = [b".hidden", b"B", b"a/z", b"a.txt", b"b", b"c.zst", b"link"]
        printed = self.scan("-e", "x", "d/", "d/link").stdout
        self.assertEqual(printed, b"".join(b"d/%s:1:0:x\n" % n for n in names))

    def test_a_match_may_span_frames_but_not_files(self) -> None:
        both = self.write("both.zst", zstd_frame(b"ca") + zstd_frame(b"t"))
        halves = [self.write("1", b"ca"), self.write("2", b"t")]
        self.assertEqual(self.matches("-e", "cat", both, *halves), b"both.zst:1:0:cat\n")

    def test_a_bad_input_is_reported_and_the_rest_are_scanned(self) -> None:
        for name in ("d/a", "d/c"):
            self.write(name, b"x")
        self.write("d/b.zst", zstd_frame(b"xxxx")[:-1])
        for form, printed in (
            ("lines", b"d/a:1:0:x\nd/c:1:0:x\n"),
            ("spans", b"d/a\t0\t1\t0\nd/c\t0\t1\t0\n"),
            ("count", b"0\t2\n"),
        ):
            for paths, cause in ((["d"], "d/b.zst: .*truncated"), (["d/a", "?", "d/c"], "No such")):
                result = self.scan("-e", "^x$", "--format", form, *paths)
                self.assert_error(result, rf"\Avyre: .*{cause}")
                self.assertEqual(result.stdout, printed)

    def test_small_files_are_batched_and_give_what_they_would_alone(self) -> None:
        draw = random.Random(2)
        rules = self.write("r", b"1:/^a/\n2:/b$/\n3:/ab/H\n4:/a.*b\\n/s\n5:/^$/V\n")
        sizes = [0, 1, 5, 900, 0, 20_000, 30, 7000, 2, *[7900] * 9]
        names = [
            self.write(f"d/{index:02}", bytes(draw.choices(b"aabb\n", k=size)))
            for index, size in enumerate(sizes)
        ]
        names.append(self.write("d/large.zst", zstd_frame(b"ab\n" * 9000)))
        # Standard input is never batched.
        alone = [self.scan("-f", rules, input=(self.folder / n).read_bytes()) for n in names[:-1]]
        expected = b"".join(
            re.sub(rb"(?m)^-", name.encode(), each.stdout) for name, each in zip(names, alone)
        ) + self.matches("-f", rules, names[-1])
        for limit, batches in (("1G", 1), ("1M", 3)):
            result = self.scan("-f", rules, "--stats", "--memory-limit", limit, "d")
            self.assertTrue(result.stdout == expected)
            self.assertRegex(result.stderr, b"scanned 19, failed 0, .* batches %d\n" % batches)
        ids = [
            line.split()[2] for line in self.matches("-f", rules, "--format=ends", "d").splitlines()
        ]
        self.assertEqual(
            self.matches("-f", rules, "--format=count", "d"),
            b"".join(b"%s\t%d\n" % (rule, ids.count(rule)) for rule in sorted(set(ids))),
        )

    def test_many_files_are_read_at_once_whatever_they_turn_out_to_hold(self) -> None:
        draw = random.Random(5)
        expected = b""
        for index in range(700):
            text = b"\n" * draw.randrange(3000) + b"needle %d\n" % index
            forms = [text, zstd_frame(text), b"\xef\xbb\xbf" + text, b""]
            [stored] = draw.choices(forms, [60, 1, 1, 1])
            name = self.write(f"d/{index:03}", stored).encode()
            if stored:
                expected += b"%s:%d:0:needle %d\n" % (name, text.count(b"\n"), index)
        self.assertEqual(self.matches("-e", "needle", "--threads", "5", "d"), expected)

    def test_a_batch_with_too_many_matches_goes_file_by_file(self) -> None:
        names = [self.write(f"d/{index}", b"x" * 8000) for index in range(8)]
        printed = self.matches("-e", "x", "-e", ".", "--memory-limit", "1M", "d")
        self.assertEqual(
            [line[:9] for line in printed.decode().splitlines()],
            [f"{name}:1:{rule}:x" for name in names for rule in (0, 1)],
        )

    def test_forbidden_files_and_folders(self) -> None:
        if os.geteuid() == 0:
            self.skipTest("root may read anything")
        for name in ("d/a", "d/b/c", "d/e"):
            self.write(name, b"x")
        for name in ("d/a", "d/b"):
            (self.folder / name).chmod(0)
        result = self.scan("-e", "x", "d")
        self.assertEqual((result.returncode, result.stdout), (2, b"d/e:1:0:x\n"))
        self.assertRegex(result.stderr, b"d/a: Permission denied.*\n.*d/b: Permission denied")


class Streams(CommandTest):
    def test_files_frames_and_pipes_far_past_the_memory_limit(self) -> None:
        tile = b"begin\n" + b"." * 99_990 + b"end\n"
        self.write("t", tile * 80)
        self.write("t.zst", zstd_frame(tile) * 80)
        arguments = ["-Ue", r"(?s)\Abegin.*end", "--memory-limit", "2M"]
        for path in ("t", "t.zst", "-"):
            self.assertTrue(
                self.matches(*arguments, path, input=tile * 80)
                == b"".join(b"%s:%d:0:%s" % (path.encode(), 2 * n, tile[6:]) for n in range(1, 81))
            )
            self.assertEqual(
                self.matches(*arguments, "--format=spans", path, input=tile * 80),
                b"".join(b"0\t%d\t0\n" % (n * len(tile) - 1) for n in range(1, 81)),
            )

    def test_a_line_that_is_longer_than_memory_should_hold(self) -> None:
        line = b"cat" + b"0123456789" * 2_000_000 + b"dog"
        arguments = [
            "-e",
            "cat",
            "-e",
            "dog",
            "--memory-limit=16M",
            self.write("t", line + b"\ndog"),
        ]
        self.assertTrue(
            self.matches(*arguments) == b"t:1:0:%s\nt:1:1:%s\nt:2:1:dog\n" % (line, line)
        )
        result = self.scan(*arguments, env={**os.environ, "TMPDIR": "absent"})
        self.assert_error(result, "t: .*long line.*TMPDIR")

    def test_tokens_need_the_whole_input(self) -> None:
        names = [self.write("large", b"x" * 3_000_000), self.write("small", b"x")]
        result = self.scan("-e", "x", "--format=tokens", "--memory-limit=2M", *names)
        self.assert_error(result, r"\Avyre: large: .*tokens whole.*--memory-limit")
        self.assertEqual(result.stdout, b"small\t0\t1\t0\n")


class Reports(CommandTest):
    def test_explain_prints_the_plan_and_reads_no_input(self) -> None:
        arguments = ["--explain", "-f", self.write("r", b"1:/a/\n2:/b/\n3:/c/\n7:/d/\n"), "absent"]
        plan = self.matches(*arguments, "--engine", "table").decode()
        self.assertRegex(plan, rf"\Abackend: {self.backend}.*\nplan: rules 4, ids 4, groups 1\n")
        self.assertRegex(plan, r"\ngroup 1: table; .*ids 1-3,7\n\Z")
        self.assertRegex(self.matches(*arguments, "--engine", "bit-parallel"), b"group 1: .*word")

    def test_the_filter_changes_the_plan_and_not_the_matches(self) -> None:
        text = b"password=" * 20_000 + b"7\nno\npassword=42\n"
        for setting in ("on", "off"):
            arguments = ["-e", r"password=\d+", "--filter", setting, "--memory-limit=1M"]
            plan = self.matches(*arguments, "--explain")
            self.assertEqual(b"group 1: filter; " in plan, setting == "on")
            self.assertEqual(
                self.matches(*arguments, "--format=spans", input=text),
                b"179991\t180001\t0\n180005\t180015\t0\n180005\t180016\t0\n",
            )

    def test_tune_shows_its_evidence(self) -> None:
        plan = self.matches("--explain", "--tune", "-e", "an+a", input=b"banana\n" * 999).decode()
        digest = re.findall(r"(?m)^baseline: tables; .* 1998 matches, match digest (\w{16})$", plan)
        registers = "0 of 0" if self.backend == "cpu" else r"[1-9]\d+ of 255"
        self.assertRegex(plan, r"\ntuning: (kept|adopted) ")
        self.assertRegex(
            plan,
            r"\ncandidate bit-parallel: (not )?promoted: .*\n"
            rf"  measured: .* match digest {digest[0]}; speed-up \d+ bp\n"
            rf"  kernel: registers {registers}, .*\n"
            r"  layout: states \d, words 1 .*\n  evidence: schema 1, digest \w{16}\n",
        )
        plan = self.matches("--explain", "--tune", "-e", "a.{40}b", input=b"none").decode()
        self.assertRegex(plan, "tuning: kept .*no match\nbaseline: the planner's")

    def test_tune_loses_nothing_of_the_input_that_it_samples(self) -> None:
        text = b"banana\n" * 30_000
        for paths in (["-"], [self.write("t", text)], [self.write("short", b"ana"), "-"]):
            arguments = ["-e", "ana", "--memory-limit=2M", *paths]
            self.assertTrue(
                self.matches("--tune", *arguments, input=text)
                == self.matches(*arguments, input=text)
            )
        self.assert_error(self.scan("--tune", "--explain", "-e", "a", "absent"), "No such file")
        self.assert_error(self.scan("--tune", "--engine=table", "-e", "a"), "--tune.*--engine")

    def test_stats_go_to_standard_error(self) -> None:
        result = self.scan("-e", "a", "--stats", input=b"banana")
        self.assertEqual((result.returncode, result.stdout), (0, b"-:1:0:banana\n"))
        for line in (
            f"backend: {self.backend}",
            "group 1: ",
            "inputs: scanned 1, failed 0, bytes 6, matches 3",
            r"time: .*scan \d",
            "transfers: to the device [1-9]",
        ):
            self.assertRegex(result.stderr.decode(), f"(?m)^{line}")

    def test_stats_name_the_rules_that_cost_most_on_this_text(self) -> None:
        rules = self.write("r", b"mail:/sender=\\w{1,40};/\nfile:/opened=\\w{1,40};/\n")
        for word, dearest in ((b"sender", "mail"), (b"opened", "file")):
            text = (word + b"=abcdefghijklmnopqrstuvwxyz" + b" " * 200) * 500
            report = self.scan("-f", rules, "--filter=on", "--stats", input=text).stderr.decode()
            self.assertRegex(report, rf"(?m)^work: steps \d+, filter .*%\n  rule {dearest}: ")
            shares = re.findall(r"(?m)^(?:work|  rule).* ([\d.]+)%$", report)
            self.assertAlmostEqual(sum(map(float, shares)), 100, delta=0.2)

    def test_asking_which_files_or_rules_match_lists_no_ends(self) -> None:
        names = [self.write(f"d/{index}", b"xy"[index % 2 :] * 3000) for index in range(6)]
        listed = "".join(f"{name}\n" for name in names[::2]).encode()
        for option, expected in (
            ("-l", listed),
            ("-L", "".join(f"{name}\n" for name in names[1::2]).encode()),
            ("--format=rules", listed.replace(b"\n", b"\t0\n")),
        ):
            result = self.scan("-e", "x", option, "--stats", "d")
            self.assertEqual(result.stdout, expected)
            self.assertIn(b"matches 3, batches 1\n", result.stderr)


if __name__ == "__main__":
    main()
