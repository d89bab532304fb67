"""How `vyre` behaves in a shell: its arguments, pipes, redirections and terminals."""

from __future__ import annotations

import os
import pty
import select
import signal
import subprocess
import tty
from pathlib import Path

from harness import TIMEOUT_SECONDS, CommandTest, main


class Arguments(CommandTest):
    def test_help_and_version(self) -> None:
        for arguments, expected in (
            (["--version"], rb"\Avyre \d+\.\d+\.\d+\n\Z"),
            (["scan", "--version"], rb"\Avyre \d"),
            (["--help"], rb"scan +Find"),
            (["scan", "--help"], rb"Usage: vyre scan"),
        ):
            result = self.execute([self.binary, *arguments])
            self.assertEqual((result.returncode, result.stderr), (0, b""))
            self.assertRegex(result.stdout, expected)

    def test_bad_usage(self) -> None:
        for arguments, cause in (
            ("", "no subcommand"),
            ("scna", "scna"),
            ("scan cat file", "no rules.*-e REGEX"),
            ("scan -e", "regexp.*vyre scan --help"),
            ("scan --regexp= file", "file: No such file"),
            ("scan -e a --colour", "--colour"),
            ("scan -e a --format csv", "'csv'.*lines, ends"),
            ("scan -e a --backend 1", "'1'.*auto, cpu, cuda"),
            ("scan -e a --threads 0", "--threads: '0'"),
            ("scan -e a --threads 2x", "--threads: '2x'"),
            ("scan -e a --device -1", "--device: '-1'"),
            ("scan -e a --memory-limit 1", "--memory-limit"),
            ("scan -f - -", "both on standard input"),
        ):
            with self.subTest(arguments):
                result = self.execute([self.binary, *arguments.split()])
                self.assert_error(result, cause)
                self.assertEqual(result.stdout, b"")

    def test_options_go_anywhere_and_the_last_one_counts(self) -> None:
        self.write("t", b"A")
        arguments = (
            "--threads 3 scan t --format=count -e a -i -i --format ends --backend cpu --stats"
        )
        result = self.execute([self.binary, *arguments.split()])
        self.assertEqual(result.stdout, b"1\t0\n")
        self.assertIn(b"backend: cpu, threads 3\n", result.stderr)

    def test_paths_and_patterns_arrive_as_typed(self) -> None:
        words = ["[a,b]", "++", "{}", "%%", "scan", "=a", "a b", "-e", "--", "--help"]
        names = [self.write(word, word.encode()) for word in words]
        for word in words:
            with self.subTest(word):
                printed = self.matches("-F", "-e", word, *names[:7], "--", *names[7:])
                self.assertIn(f"{word}:1:0:{word}".encode(), printed.splitlines())

    def test_memory_limits(self) -> None:
        for size, shown in (
            ("1073741824", "1.0 GiB"),
            ("300m", "300.0 MiB"),
            ("1.5GiB", "1.5 GiB"),
            ("2 GB", "1.9 GiB"),
            ("102400K", "100.0 MiB"),
            ("1T", "1.0 TiB"),
        ):
            result = self.scan("-e", "a", "--stats", "--memory-limit", size)
            self.assertIn(f"limit {shown}\n", result.stderr.decode())
        for size in ("", "0", "-1", "G", "1X", "1GG", "nan", "99999999T"):
            self.assert_error(self.scan("-e", "a", "--memory-limit", size), "not a usable size")

    def test_auto_takes_the_gpu_only_if_there_is_one(self) -> None:
        expected = b"backend: cpu" if self.why_absent("cuda") else b"backend: cuda"
        self.assertIn(expected, self.matches("--backend", "auto", "-e", "a", "--explain"))

    def test_auto_leaves_the_driver_alone_for_a_small_scan(self) -> None:
        traced = {**os.environ, "LD_DEBUG": "libs"}
        self.write("d/text", b"banana\n" * 1000)
        if b"libcuda" not in self.scan("--backend=cuda", "-e", "a", "d", env=traced).stderr:
            self.skipTest("this vyre never looks for a driver")
        for operand in ("d", "d/text", "-"):
            result = self.scan("--backend=auto", "-ce", "a", operand, input=b"a", env=traced)
            self.assertEqual(result.returncode, 0)
            self.assertNotIn(b"libcuda", result.stderr)

    def test_an_absent_device_is_an_error(self) -> None:
        result = self.scan("--backend", "cuda", "--device", "999", "-e", "a")
        self.assert_error(result, "no device|built without")

    def test_the_demo_rules_find_what_their_comments_say(self) -> None:
        rules = Path(__file__).resolve().parents[2] / "examples/demo.rules"
        if not rules.exists():
            self.skipTest("the examples are not beside the tests")
        lines = [
            b'PRETTY_NAME="Linux"',
            b"toor:x:0:0::/root:/bin/false",
            b"ann:x:1000:0::/home/ann:/usr/bin/zsh",
            b"guest::1001:1001::/:/bin/false",
            b"wheel:x:10:ann",
            b"127.0.0.1 localhost",
            b"see https://example.org/",
            b"daemon:x:1:1:256.1.1.1:/:/usr/sbin/nologin",
        ]
        self.assertEqual(
            self.matches("-f", str(rules), input=b"\n".join(lines)).splitlines(),
            [b"-:%d:%d:%s" % (n, n, line) for n, line in enumerate(lines[:-1], 1)],
        )


class Redirections(CommandTest):
    def test_a_closed_pipe_ends_the_command_quietly(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        # Python ignores SIGPIPE, and so does a child whose signals are not restored.
        for restore, status in ((True, -signal.SIGPIPE), (False, 2)):
            result = self.scan("-e", "a", input=b"a", stdout=writer, restore_signals=restore)
            self.assertEqual((result.returncode, result.stderr), (status, b""))

    def test_a_pipe_that_does_not_block_loses_nothing(self) -> None:
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        command = self.scan_command("-e", "a", self.write("t", b"a\n" * 300_000))
        with subprocess.Popen(command, cwd=self.folder, stdout=writer) as child:
            os.close(writer)
            with open(reader, "rb") as results:
                self.assertEqual(len(results.readlines()), 300_000)
        self.assertEqual(child.returncode, 0)

    def test_a_full_disk_is_an_error(self) -> None:
        with open("/dev/full", "wb") as full:
            for arguments in (["-"], ["--format", "count"], ["--explain"], ["--help"]):
                result = self.scan("-e", "a", *arguments, input=b"a\n" * 100_000, stdout=full)
                self.assert_error(result, "standard output: No space left")

    def test_a_closed_standard_output_is_an_error(self) -> None:
        command = ["sh", "-c", '"$@" >&-', "sh", *self.scan_command("-e", "a")]
        self.assert_error(self.execute(command), "standard output: Bad file descriptor")

    def test_the_output_is_not_scanned(self) -> None:
        results = self.folder / self.write("d/b", b"")
        self.write("d/a", b"x")
        with results.open("wb") as file:
            self.assert_error(self.scan("-e", "x", "d", stdout=file), "d/b: .*also the output")
        self.assertEqual(results.read_bytes(), b"d/a:1:0:x\n")


class Terminal(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.screen, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)
        tty.setraw(self.terminal)

    def read_until(self, ending: bytes) -> bytes:
        shown = b""
        while not shown.endswith(ending):
            self.assertTrue(select.select([self.screen], [], [], TIMEOUT_SECONDS / 20)[0], shown)
            shown += os.read(self.screen, 4096)
        return shown

    def test_progress_shows_during_a_wait_and_is_erased_before_the_results(self) -> None:
        with subprocess.Popen(
            self.scan_command("-e", "a", "-"),
            stdin=subprocess.PIPE,
            stdout=self.terminal,
            stderr=self.terminal,
            env={**os.environ, "TERM": "xterm"},
        ) as child:
            self.assertRegex(self.read_until(b"scanning -"), rb"\[\d+\.\d s\] input 1 of 1")
            child.communicate(b"a")
        self.assertTrue(self.read_until(b"\n").endswith(b"\r\x1b[K-:1:0:a\n"))

    def test_a_line_cannot_control_the_terminal(self) -> None:
        self.scan("-e", "a", input="a\t\x1b[2J\0é\r\n".encode(), stdout=self.terminal)
        self.assertEqual(self.read_until(b"\n"), "-:1:0:a\t\\x1b[2J\\x00é\n".encode())

    def test_nor_can_a_match_or_an_input_that_is_passed_through(self) -> None:
        self.scan("-oe", "a.", input=b"a\x1b\n", stdout=self.terminal)
        self.assertEqual(self.read_until(b"\n"), b"-:1:0:a\\x1b\n")
        self.scan("-e", "a", "--replace=\a", "--passthru", input=b"\ra\r\n", stdout=self.terminal)
        self.assertEqual(self.read_until(b"\n"), b"\\x0d\\x07\n")

    def test_no_path_does_not_wait_for_the_keyboard(self) -> None:
        self.assert_error(self.scan("-e", "a", stdin=self.terminal), "nothing to scan")


if __name__ == "__main__":
    main()
