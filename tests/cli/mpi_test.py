"""The command under a launcher must print what one process does, and must end on any error.

VYRE_MPIEXEC names the launcher, which is mpirun by default.
"""

from __future__ import annotations

import gzip
import os
import random
import subprocess
import threading
from collections.abc import Iterable

from harness import CommandTest, main, zstd_frame

LAUNCHER = os.environ.get("VYRE_MPIEXEC", "mpirun")
RULES = b"""1:/BEGIN.*END/s
2:/error.*timeout/
3:/needle/H
4:/^[a-z]+$/m
5:/\\n\\n/
6:/^/V
7:/x\\x01/
"""


def log_text(seed: int, lines: int) -> bytes:
    draw = random.Random(seed)
    words = ["error", "timeout", "needle", "hay", "x\x01", "Z", "\r", ""]
    rows = (" ".join(draw.choices(words, k=draw.randrange(6))) for _ in range(lines))
    return "\n".join(rows).encode()


class Ranks(CommandTest):
    def command(self, subcommand: str, *arguments: str) -> list[str]:
        return [self.binary, subcommand, "--backend", self.backend, *arguments]

    def launch(
        self, ranks: int, *arguments: str, text: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        return self.execute([LAUNCHER, "-n", str(ranks), *self.command(*arguments)], input=text)

    def assert_as_alone(
        self, rank_counts: Iterable[int], *arguments: str, status: int = 0, text: bytes = b""
    ) -> None:
        alone = self.execute(self.command(*arguments), input=text)
        self.assertEqual(alone.returncode, status, alone.stderr)
        self.assertTrue(alone.stdout or status != 0)
        for ranks in rank_counts:
            with self.subTest(ranks=ranks, arguments=arguments):
                result = self.launch(ranks, *arguments, text=text)
                self.assertEqual(result.returncode, status, result.stderr)
                self.assertTrue(result.stdout == alone.stdout, "the outputs differ")
                # After a status other than 0 the launcher adds words of its own.
                for line in alone.stderr.splitlines():
                    self.assertEqual(result.stderr.count(line), 1, result.stderr)

    def assert_ends_the_job(
        self, arguments: list[str], on_last_rank: list[str], pattern: str
    ) -> None:
        command = self.command(*arguments)
        result = self.execute(
            [LAUNCHER, "-n", "2", *command, ":", "-n", "1", *command, *on_last_rank]
        )
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertRegex(result.stderr.decode(), pattern)
        self.assertEqual(result.stderr.count(b". Fix: "), 1, result.stderr)

    def write_graph(self) -> str:
        draw = random.Random(1)
        rows = (
            f"n{draw.randrange(300)}\tn{draw.randrange(300)}\t{draw.choice('abc')}\n"
            for _ in range(1200)
        )
        return self.write("graph.tsv", "".join(rows).encode())

    def test_one_file_in_every_format(self) -> None:
        self.write("rules", RULES)
        self.write("log", b"BEGIN\n" + log_text(1, 12000) + b"END")
        self.assert_as_alone([1, 2, 3, 4], "scan", "-f", "rules", "log")
        self.assert_as_alone([2, 4], "scan", "-f", "rules", "log", "--format", "ends")
        for form in ["count", "jsonl", "spans", "tokens"]:
            self.assert_as_alone([3], "scan", "-f", "rules", "log", "--format", form)
        self.assert_as_alone([4], "scan", "-e", "absent", "log", status=1)

    def test_lines_as_subjects_and_greps_options(self) -> None:
        self.write("rules", RULES)
        text = log_text(5, 12000).replace(b"hay", "сено".encode())
        self.write("log", text)
        plain = ["scan", "-e", r"^\w{4}\b", "-e", "^$", "log"]
        for options in (
            [],
            ["-v"],
            ["-c"],
            ["-m", "7000"],
            ["-C", "1", "log"],
            ["--format=ends"],
            ["--lines", "--format=spans"],
            ["--lines", "--format=rules"],
        ):
            self.assert_as_alone([3], *plain, *options)
        for options in (["-c"], ["-l"], ["--format=rules"], ["--lines", "--format=count"]):
            self.assert_as_alone([3], "scan", "-f", "rules", "log", *options)
        # Neither can be cut into ranges.
        for stored in (gzip.compress(text, 0), text.decode().encode("utf-16")):
            self.assert_as_alone([2], "scan", "-e", "^needle", self.write("stored", stored))

    def test_perls_matches(self) -> None:
        self.write("log", b"\xef\xbb\xbf" + log_text(6, 12000))
        self.write("bare", log_text(7, 12000))
        plain = ["scan", "-e", r"^(\w)\w+(?= )", "-e", "hay"]
        for options in (
            ["-o", "bare"],
            ["--replace=$0$0", "--passthru", "log"],
            ["--format=groups", "bare", "log"],
            ["--format=count", "bare"],
            ["--format=count", "-e", "Z*", "bare"],
        ):
            self.assert_as_alone([3], *plain, *options)
        self.assert_as_alone(
            [3], "scan", "-e", "aa", "--format=count", self.write("a", b"a" * 99_999)
        )

    def test_the_limit_on_steps_names_the_offset_in_the_file(self) -> None:
        hard = self.write("hard", b"x\n" * 50_000 + b"<" + b"a" * 40 + b"b\n")
        result = self.launch(3, "scan", "-e", r"<(a+)+\1$", hard)
        self.assertIn(b"rank 2: rule 0, offset 100000:", result.stderr)

    def test_rules_from_standard_input_keep_it_to_one_rank(self) -> None:
        self.assert_as_alone(
            [3], "scan", "-f", "-", self.write("log", log_text(4, 12000)), text=RULES
        )

    def test_rules_from_a_pipe_keep_it_to_one_rank(self) -> None:
        log = self.write("log", log_text(4, 12000))
        self.assert_as_alone([3], "scan", "-f", "/dev/stdin", log, text=RULES)
        os.mkfifo(self.folder / "pipe")
        writer = threading.Thread(target=self.write, args=("pipe", b"needle\n"), daemon=True)
        writer.start()
        result = self.launch(3, "scan", "-f", "pipe", log)
        self.assertEqual(result.stdout, self.matches("-e", "needle", log))

    def test_output_that_cannot_wait_ends_the_job(self) -> None:
        # Each file's lines are printed 400 times, which is more than a rank keeps in memory.
        self.write("rules", b"".join(b"%d:/b/\n" % number for number in range(400)))
        files = [self.write(f"{number}", b"a" * 100_000 + b"b\n") for number in range(6)]
        cut = self.write("cut", b"\n" * 200_000 + b"a" * 100_000 + b"b\n")
        self.assert_as_alone([2], "scan", "-f", "rules", cut)
        for inputs in [files, [cut]]:
            command = self.command("scan", "-f", "rules", *inputs)
            result = self.execute(
                [LAUNCHER, "-n", "2", "env", "TMPDIR=absent", *command], stdout=subprocess.DEVNULL
            )
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn(b"vyre: rank 1: cannot keep a rank's results", result.stderr)
            self.assertEqual(result.stderr.count(b". Fix: "), 1, result.stderr)

    def test_a_closed_output_needs_no_message(self) -> None:
        command = self.command("scan", "-e", "a", self.write("log", b"a\n" * 200_000))
        script = 'trap "" PIPE; set -o pipefail; "$@" | true'
        result = self.execute([LAUNCHER, "-n", "2", "bash", "-c", script, "-", *command])
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertNotIn(b"vyre: ", result.stderr)

    def test_lines_that_end_at_and_span_the_cuts(self) -> None:
        quarter = 1 << 15
        for shift in [-3, -2, -1, 0]:
            text = bytearray(b"ab" * (2 * quarter))
            text[quarter + shift] = text[3 * quarter + shift + 1] = text[-1] = ord("\n")
            self.write("wide", bytes(text))
            rules = ["-e", "a\\n", "-e", "\\n.", "-e", "b$", "-e", "(?s)\\n.*\\n.*\\n", "-e", "ab"]
            self.assert_as_alone([4], "scan", "-U", *rules, "wide")
            self.assert_as_alone([4], "scan", "-e", "b$", "-e", "^$", "-e", "^b", "wide")

    def test_many_inputs_keep_their_order(self) -> None:
        self.write("rules", RULES)
        for number in range(40):
            self.write(f"logs/{number % 3}/{number}", log_text(number, number * 5))
        self.write("logs/packed.zst", zstd_frame(b"error, then timeout"))
        arguments = ["scan", "-f", "rules", "logs/2", "-", "absent", "logs"]
        for ranks, form in [(4, "lines"), (3, "count"), (2, "spans")]:
            self.assert_as_alone([ranks], *arguments, "--format", form, status=2, text=b"a needle")

    def test_the_work_is_divided(self) -> None:
        self.write("log", log_text(2, 12000))
        result = self.launch(4, "scan", "-e", "needle", "log", "--format", "count", "--stats")
        self.assertIn(b"ranks: 4, on this node 4, at work 4", result.stderr)
        # The other ranks' copies are where they look for it: a short one is found out.
        self.write("elsewhere/log", b"short")
        command = self.command("scan", "-e", "needle", "log")
        result = self.execute(
            [
                LAUNCHER,
                "-n",
                "1",
                *command,
                ":",
                "-n",
                "1",
                "-wdir",
                str(self.folder / "elsewhere"),
                *command,
            ]
        )
        self.assertEqual((result.returncode, result.stdout), (2, b""))
        self.assertIn(b"vyre: rank 1: log: another rank sees it longer", result.stderr)

    def test_reach(self) -> None:
        start = ["reach", self.write_graph(), "--from", "n1", "n2"]
        self.assert_as_alone([1, 2, 3, 4], *start)
        self.assert_as_alone(
            [3], *start, "--kinds", "a,c", "--max-depth", "4", "--format", "summary"
        )
        self.assert_as_alone([4], *start, "--path", "a+/^b/(c|a)*")
        self.assert_as_alone([4], *start, "--path", "(a|^b)*/c?", "--to", "n77")
        self.assert_as_alone([2], *start, "--to", "n77")
        self.assert_as_alone([3], "reach", "-", "--from", "b", "--to", "a", status=1, text=b"a b\n")

    def test_induce(self) -> None:
        facts = ["--columns", "head,tail,relation", self.write_graph()]
        self.write("wrong", "".join(f"n{n} n{7 * n % 300}\n" for n in range(300)).encode())
        self.assert_as_alone(
            [1, 2, 3, 4], "induce", *facts, "--target", "a", "--negatives", "wrong", "--all"
        )
        self.assert_as_alone([3], "induce", *facts, "--positives", "wrong", "--top", "2")
        self.assert_as_alone([2], "mine", *facts, "--min-head-coverage", "0", "--min-pca", "0")

    def test_an_error_on_rank_0_is_told_as_by_one_process(self) -> None:
        self.assert_as_alone([3], "scan", "--no-such-option", status=2)
        self.assert_as_alone([3], "scan", "-e", "a(", self.write("text", b"a"), status=2)
        self.assert_as_alone([3], "reach", self.write_graph(), "--from", "nobody", status=2)
        self.assert_as_alone([3], "induce", "absent", "--target", "a", status=2)

    def test_an_error_on_another_rank_ends_the_job(self) -> None:
        scan = ["scan", "-e", "needle", self.write("log", log_text(3, 12000))]
        reach = ["reach", self.write_graph(), "--from", "n1"]
        induce = ["induce", "graph.tsv", "--columns", "head,tail,relation", "--target", "a"]
        self.assert_ends_the_job(scan, ["-f", "absent"], "vyre: rank 2: absent: No such file")
        self.assert_ends_the_job(scan, ["-e", "more"], "differ between the ranks")
        self.assert_ends_the_job([*scan, "log"], ["-e", "more"], "differ between the ranks")
        self.assert_ends_the_job(scan, ["--tune"], "given different work")
        self.assert_ends_the_job(reach, ["--to", "n2"], "given different work")
        self.assert_ends_the_job(reach, ["--memory-limit", "2K"], "rank 2: .*raise --memory-limit")
        self.assert_ends_the_job(induce, ["--memory-limit", "2K"], "rank 2: .*raise --memory-limit")

    def test_a_rank_without_a_gpu_takes_the_others_to_the_cpu(self) -> None:
        command = [self.binary, "scan", "-e", "needle", self.write("log", log_text(5, 12000))]
        without = ["env", "CUDA_VISIBLE_DEVICES=", *command]
        result = self.execute([LAUNCHER, "-n", "1", *command, ":", "-n", "1", *without])
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertTrue(result.stdout == self.execute(command).stdout, "the outputs differ")

    def test_one_task_is_no_job(self) -> None:
        scan = ["scan", "-e", "a", self.write("text", b"a\x1b"), "--stats"]
        alone = self.execute(self.command(*scan)).stdout
        slurm = {**os.environ, "PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "1"}
        for result in (self.launch(1, *scan), self.execute(self.command(*scan), env=slurm)):
            self.assertEqual((result.returncode, result.stdout), (0, alone))
            self.assertNotIn(b"ranks:", result.stderr)

    def test_version_and_help_need_no_job(self) -> None:
        rank = {**os.environ, "PMI_RANK": "1", "PMI_SIZE": "2"}
        for option in ("--version", "--help"):
            result = self.execute([self.binary, option], env=rank)
            alone = self.execute([self.binary, option]).stdout
            self.assertEqual((result.returncode, result.stdout, result.stderr), (0, alone, b""))

    def test_tasks_that_mpi_does_not_find_are_an_error(self) -> None:
        script = 'export OMPI_COMM_WORLD_SIZE=4; exec "$@"'
        command = self.command("scan", "-e", "a", self.write("text", b"a"))
        result = self.execute([LAUNCHER, "-n", "1", "sh", "-c", script, "-", *command])
        self.assertEqual((result.returncode, result.stdout), (2, b""))
        self.assertIn(b"started 4 tasks, but MPI finds only this one", result.stderr)

    def test_separate_copies(self) -> None:
        command = [
            LAUNCHER,
            "-n",
            "2",
            "env",
            "VYRE_MPI=0",
            *self.command("scan", "-e", "a", self.write("text", b"a")),
        ]
        self.assertEqual(self.execute(command).stdout, b"text:1:0:a\n" * 2)


if __name__ == "__main__":
    main()
