"""Which files `vyre scan` reads, how it decodes them, and when it stops."""

from __future__ import annotations

import bz2
import gzip
import lzma
import os
import random
import re
import select
import subprocess
import time

from harness import CommandTest, main, zstd_frame

NUMBERS = b"".join(b"%d\n" % number for number in range(1, 1001))


class Decoding(CommandTest):
    def test_compressed_data_is_known_by_its_content(self) -> None:
        for name, data in (
            ("n.gz", gzip.compress(NUMBERS)),
            ("n.xz", lzma.compress(NUMBERS)),
            ("n.log", bz2.compress(NUMBERS)),
            ("n.ZST", zstd_frame(NUMBERS)),
        ):
            line = b"%s:777:0:777\n" % self.write(name, data).encode()
            self.assertEqual(self.matches("-e", "^777$", name), line)
            self.assertEqual(self.matches("-e", "^777$", name, name), line * 2)
            self.assertEqual(self.matches("-e", "^777$", input=data), b"-:777:0:777\n")

    def test_a_flipped_bit_is_an_error(self) -> None:
        for data in (gzip.compress(NUMBERS), lzma.compress(NUMBERS), bz2.compress(NUMBERS)):
            damaged = bytearray(data)
            damaged[len(data) // 2] ^= 4
            result = self.scan("-c", "-e", "7", self.write("n", bytes(damaged)))
            self.assert_error(result, r"\Avyre: n: ")
            self.assertEqual(result.stdout, b"")

    def test_lines_are_decoded_and_offsets_are_those_of_the_bytes(self) -> None:
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            data = "\ufeffid\r\nérror\r\n".encode(encoding)
            for stored in (data, gzip.compress(data)):
                self.assertEqual(
                    self.matches("-e", "^id", "-e", "érror$", self.write("t", stored)).decode(),
                    "t:1:0:id\r\nt:2:1:érror\r\n",
                )
                self.assertEqual(self.matches("-ce", "^id", "t", "t"), b"t:1\n" * 2)
        self.assertEqual(
            self.matches("-e", "id", "--format=ends", input=b"\xef\xbb\xbfid"), b"5\t0\n"
        )

    def test_raw_scans_the_stored_bytes(self) -> None:
        names = [self.write("a.gz", gzip.compress(b"x")), self.write("b", b"\xef\xbb\xbfid\n")]
        self.assertEqual(self.matches("--raw", "-le", r"^\x1f\x8b", *names), b"a.gz\n")
        self.assertEqual(self.scan("--raw", "-e", "^id", "b").returncode, 1)

    def test_a_file_that_shrinks_is_an_error(self) -> None:
        self.write("t", b"a line\n" * 2_000_000)
        command = self.scan_command("-e", "line", "--memory-limit=4M", "t")
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as child:
            assert child.stdout
            child.stdout.readline()  # The full pipe now holds it up.
            os.truncate(self.folder / "t", 700)
            message = child.communicate()[1]
        self.assertEqual(child.returncode, 2)
        self.assertRegex(message, rb"\Avyre: t: .*Fix: ")

    def test_offsets_count_bytes_however_characters_are_cut(self) -> None:
        draw = random.Random(3)
        units = [*(each.encode() for each in "aaaaaaa \nя€😀é"), b"\xff", b"\xe2\x82 "]
        texts = [b"".join(draw.choices(units, k=size)) for size in (150_000, 0, 7, 90, 64)]
        texts[2] += b"\xd1"
        texts[3] = b"\x8f" + texts[3]  # These two would make a letter if they were one file.
        names = [self.write(f"t{index}", text) for index, text in enumerate(texts)]
        expected = []
        for name, text in zip(names, texts):
            offset = 0
            for character in text.decode(errors="surrogateescape"):
                offset += len(character.encode(errors="surrogateescape"))
                if character in "яé€":
                    expected.append(f"{name}\t{offset}\t{int(character == '€')}")
        arguments = ["-e", r"[\w--a]", "-e", r"\p{Sc}", "--memory-limit=1M", *names]
        self.assertTrue(self.matches(*arguments, "--format=ends").decode().splitlines() == expected)
        self.assertEqual(
            self.matches(*arguments, "--format=count").decode(),
            "".join(f"{rule}\t{sum(row[-1] == rule for row in expected)}\n" for rule in "01"),
        )

    def test_starts_count_bytes_however_far_back_they_are(self) -> None:
        draw = random.Random(5)
        words = ["".join(draw.choices("aя中", k=draw.choice([3, 40, 90_000]))) for _ in range(12)]
        text = "".join(f"«{word}» " for word in ["a" * 70_000, *words])
        expected = []
        for rule, pattern in enumerate([r"«\w+»", r"\w{30}»"]):
            for match in re.finditer(pattern, text):
                end = len(text[: match.end()].encode())
                expected.append((end, rule, end - len(match[0].encode())))
        arguments = ["-e", r"«\w+»", "-e", r"\w{30}»", self.write("t", text.encode())]
        for options, rules in (
            (["--format=spans", "--memory-limit=1M"], 2),
            (["--format=tokens"], 1),
        ):
            self.assertEqual(
                self.matches(*arguments, *options).decode().splitlines(),
                [
                    f"{start}\t{end}\t{rule}"
                    for end, rule, start in sorted(expected)
                    if rule < rules
                ],
            )
        small = [self.write("1", "я «яя»".encode()), self.write("2", "«a»".encode())]
        printed = self.matches("-e", r"«\w+»", "--format=spans", *small)
        self.assertEqual(printed, b"1\t3\t11\t0\n2\t0\t5\t0\n")

    def test_lines_are_numbered_across_long_stretches_without_a_match(self) -> None:
        draw = random.Random(4)
        lines = [b"." * draw.choice([0, 1, 70, 5000]) for _ in range(3000)]
        numbers = sorted(draw.sample(range(1, 3001), 12))
        for number in numbers:
            lines[number - 1] += b"!"
        self.write("t", b"\n".join(lines) + b"\n")
        printed = self.matches("-e", "!", "t")
        self.assertEqual([int(n) for n in re.findall(rb"(?m)^t:(\d+)", printed)], numbers)
        self.assertEqual(self.matches("-vce", "!", "t"), b"t:2988\n")


class Folders(CommandTest):
    def test_links_are_counted_or_followed(self) -> None:
        self.write("real/a", b"x")
        self.write("real/sub/b", b"x")
        (self.folder / "d").mkdir()
        for name, target in (("file", "../real/a"), ("folder", "../real/sub"), ("loop", ".")):
            (self.folder / "d" / name).symlink_to(target)
        (self.folder / "real/sub/up").symlink_to("../../d")
        result = self.scan("-e", "x", "d")
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertRegex(result.stderr, rb"\Avyre: warning: .*3 links.*--follow.*\n\Z")
        self.assertEqual(self.matches("-le", "x", "--follow", "d"), b"d/file\nd/folder/b\n")
        (self.folder / "d/broken").symlink_to("absent")
        self.assert_error(self.scan("-e", "x", "--follow", "d"), "d/broken: No such file")

    def test_recursive_with_nothing_to_read_scans_the_current_folder(self) -> None:
        self.write("d/a", b"x")
        self.assertEqual(self.matches("-rle", "x", stdin=subprocess.DEVNULL), b"./d/a\n")
        self.assertEqual(self.matches("-rle", "x", input=b"x"), b"-\n")

    def test_globs_choose_by_name(self) -> None:
        for name in ("d/a.c", "d/b.h", "d/[x].c", "d/.git/c.c", "d/sub.c/e.txt"):
            self.write(name, b"x")
        for options, names in (
            (["--include=*.c"], ".git/c.c [x].c a.c"),
            (["--include", "[ab].?", "--exclude=*.h"], "a.c"),
            (["--exclude=*.c", "--include=a*"], "a.c b.h sub.c/e.txt"),
            (["--exclude-dir=.git/", "--exclude-dir", "s*", "--exclude=*.h"], "[x].c a.c"),
        ):
            printed = self.matches("-le", "x", *options, "d").decode()
            self.assertEqual(printed.replace("d/", "").split(), names.split())

    def test_rules_names_each_input_and_rule_once(self) -> None:
        names = [self.write("1", b"b a b"), self.write("2", b"c"), self.write("3", b"a" * 70_000)]
        arguments = ["-e", "a", "-e", "b", "--format=rules", "--memory-limit=1M", *names]
        self.assertEqual(self.matches(*arguments), b"1\t0\n1\t1\n3\t0\n")

    def test_spans_of_small_files_stay_inside_them(self) -> None:
        # The third is too long for one thread to walk back through.
        texts = [b"aa", b"ab", b"a" * 40_000 + b"b", b"", b"b\nab"]
        names = [self.write(f"{index}", text) for index, text in enumerate(texts)]
        rules = self.write("r", b"1:/a*b/\n2:/^a*b$/\n")
        rows = "1 0 2 1,1 0 2 2,2 0 40001 1,2 0 40001 2,4 0 1 1,4 2 4 1".split(",")
        for chosen in (names, names[:2] + names[3:]):
            printed = self.matches("-f", rules, "--format=spans", *chosen).decode()
            self.assertEqual(
                printed.replace("\t", " ").splitlines(), [row for row in rows if row[0] in chosen]
            )


class Stopping(CommandTest):
    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command = self.scan_command(*arguments)
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def test_enough_lines_end_an_input_that_does_not(self) -> None:
        for option, printed in (("-q", b""), ("-l", b"-\n"), ("-m1", b"-:2:0:ready\n")):
            with self.start(option, "-e", "ready$") as child:
                assert child.stdin and child.stdout
                os.write(child.stdin.fileno(), b"wait\nready\n")
                self.assertEqual((child.wait(60), child.stdout.read()), (0, printed))

    def test_a_slow_pipe_gets_each_line_before_the_next(self) -> None:
        rules = str(self.folder / self.write("r", b"0:/cat/\n"))
        for arguments in (
            ["-e", r"\w+é$"],
            ["-f", rules],
            ["-f", rules, "--lines"],
            ["-e", r"é\b", "-e", r"\xff"],
        ):
            with self.start(*arguments) as child:
                assert child.stdin and child.stdout
                for number in (1, 2):
                    os.write(child.stdin.fileno(), "a cat in a café\n".encode())
                    self.assertTrue(select.select([child.stdout], [], [], 60)[0])
                    line = child.stdout.readline().decode()
                    self.assertEqual(line, f"-:{number}:0:a cat in a café\n")
                self.assertEqual(child.communicate(b"none")[0], b"")

    def test_an_empty_match_after_a_pause_is_in_its_own_line(self) -> None:
        lagging = self.write("r", b"5:/(?=q)/\n")
        with self.start("-e", "^$", "-f", str(self.folder / lagging)) as child:
            assert child.stdin
            os.write(child.stdin.fileno(), b"x\n")
            time.sleep(0.5)  # Nothing is printed that would show the pause.
            self.assertEqual(child.communicate(b"\ny\n")[0], b"-:2:0:\n")

    def test_offsets_go_on_after_a_pause(self) -> None:
        with self.start("-e", "b+$", "--lines", "--format=spans") as child:
            assert child.stdin and child.stdout
            os.write(child.stdin.fileno(), b"abb\n")
            self.assertEqual(child.stdout.readline(), b"1\t3\t0\n")
            self.assertEqual(child.communicate(b"ab")[0], b"5\t6\t0\n")

    def test_quiet_succeeds_despite_an_error(self) -> None:
        self.assertEqual(self.scan("-qe", "x", "absent", self.write("t", b"x")).returncode, 0)
        self.assertEqual(self.scan("-qe", "y", "absent", "t").returncode, 2)

    def test_options_for_lines_need_a_format_that_has_them(self) -> None:
        for option in ("-v", "-m1", "-A1"):
            self.assert_error(self.scan("-e", "x", "--format=ends", option), "select lines")
        self.assertEqual(self.matches("-e", "x", "--format=ends", "-c", input=b"xx\n"), b"-:1\n")
        printed = self.matches("-ve", "x", "--format=rules", "--lines", input=b"x\ny\n")
        self.assertEqual(printed, b"-\t2\t-\n")
        self.assertEqual(self.matches("-ve", "x", input=b"x\ny\n"), b"-:2:-:y\n")


if __name__ == "__main__":
    main()
