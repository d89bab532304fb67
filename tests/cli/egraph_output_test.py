"""`vyre egraph -o`: what a name asks for, and that the file is whole or absent."""

from __future__ import annotations

import bz2
import gzip
import json
import lzma
import os
import random
import resource
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from egraph_harness import EgraphTest, node
from harness import TIMEOUT_SECONDS, main

LEAVES = {f"n{n}": node(f"x{n}", f"c{n}", cost=1) for n in range(10000)}


def heed_signals() -> None:
    """A job in the background, or under nohup, inherits them as ignored."""
    for each in (signal.SIGINT, signal.SIGHUP):
        signal.signal(each, signal.SIG_DFL)


class Names(EgraphTest):
    def test_compresses_as_the_name_says_and_reads_what_others_wrote(self) -> None:
        graph = self.graph(LEAVES)
        plain = self.produced("close", graph, "-o", "out.json")[1]
        for extension, library in [(".gz", gzip), (".XZ", lzma), (".Bz2", bz2)]:
            packed = self.produced("close", graph, "-o", "out.json" + extension)[1]
            self.assertTrue(library.decompress(packed) == plain, extension)
            two_streams = library.compress(plain[:1000]) + library.compress(plain[1000:])
            self.assertEqual(self.sizes("close", "-", input=two_streams), (10000, 10000))
        self.assertEqual(self.produced("close", graph, "-o", "a.ZST")[1][:4], b"\x28\xb5\x2f\xfd")
        self.assertTrue(self.produced("close", "a.ZST", "-o", "out.tmp")[1] == plain)
        drawing = self.produced("close", graph, "-o", "out.DOT.gz")[1]
        self.assertTrue(gzip.decompress(drawing).startswith(b"digraph"))

    def test_another_format_is_refused_before_anything_is_read(self) -> None:
        for out in ("a.svg", "a.PNG", "a.pdf.gz", "a.json.zip", "a.json.gz.xz", "a.yaml"):
            result = self.egraph("close", "absent.json", "-o", out)
            self.assert_error(result, f"{out}: -o cannot write")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_rewrites_and_terms_are_not_overwritten(self) -> None:
        command = self.saturate("r: (f ?a) => ?a", "(f x)")
        (self.folder / "soft").symlink_to("r.txt")
        os.link(self.folder / "t.txt", self.folder / "hard")
        for out in ("r.txt", "./t.txt", "soft", "hard"):
            self.assert_error(self.egraph(*command, "-o", out), "would overwrite the input of --")
        with (self.folder / "t.txt").open() as terms:
            result = self.egraph(*command[:-1], "-", "-o", "hard", stdin=terms)
        self.assert_error(result, "would overwrite the input of --terms")
        self.assertEqual(self.lines(*command)[4], ["best", "1", "x"])


class Drafts(EgraphTest):
    def test_a_failed_write_keeps_the_old_file(self) -> None:
        def allow_small_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        graph = self.graph({f"n{n}": node(f"x{n}", f"c{n}") for n in range(100)})
        before = (self.folder / graph).read_bytes()
        # Python ignores SIGXFSZ, and so the command sees the write fail, as on a full disk.
        limited = {"preexec_fn": allow_small_files, "restore_signals": False}
        for out in (graph, "new.json"):
            result = self.egraph("close", graph, "-o", out, "--backend", "cpu", **limited)
            self.assert_error(result, f"{out}: File too large")
            self.assertEqual([path.name for path in self.folder.iterdir()], [graph])
            self.assertEqual((self.folder / graph).read_bytes(), before)

    def test_a_replaced_file_keeps_its_link_and_mode(self) -> None:
        old = self.folder / self.write("store/old.json", b"x" * 10000)
        old.chmod(0o640)
        (self.folder / "link.json").symlink_to(old)
        self.lines("close", self.graph({"x": node("x", "X")}), "-o", "link.json")
        self.assertEqual(json.loads(old.read_bytes())["nodes"], {"x": node("x", "X", cost=1)})
        self.assertEqual(old.stat().st_mode & 0o777, 0o640)
        self.assertEqual(list(old.parent.iterdir()), [old])

    def test_a_file_without_a_name_is_written_in_place(self) -> None:
        with tempfile.TemporaryFile(buffering=0) as old:
            old.write(b"x" * 10000)
            graph, out = self.graph({"x": node("x", "X")}), f"/dev/fd/{old.fileno()}"
            result = self.egraph("close", graph, "-o", out, pass_fds=[old.fileno()])
            self.assertEqual(result.returncode, 0, result.stderr)
            old.seek(0)
            self.assertEqual(json.load(old)["nodes"], {"x": node("x", "X", cost=1)})

    def test_a_link_to_nothing_gets_its_file_with_the_usual_mode(self) -> None:
        (self.folder / "link").symlink_to("new.json")
        self.produced("close", self.graph({"x": node("x", "X")}), "-o", "link", umask=0o027)
        self.assertEqual(list(self.written("new.json")["nodes"]), ["x"])
        self.assertEqual((self.folder / "new.json").stat().st_mode & 0o777, 0o640)

    def test_the_maker_of_an_empty_file_sees_the_result(self) -> None:
        with (self.folder / "made").open("w+") as made:
            self.produced("close", self.graph({"x": node("x", "X")}), "-o", "made")
            self.assertEqual(list(json.load(made)["nodes"]), ["x"])

    def test_standard_output_by_name_is_the_same_in_a_file_as_in_a_pipe(self) -> None:
        command = ["close", self.graph({"x": node("x", "X")}), "-o", "/dev/stdout"]
        with (self.folder / "log").open("wb") as log:
            self.egraph(*command, stdout=log)
        self.assertEqual((self.folder / "log").read_bytes(), self.egraph(*command).stdout)

    def interrupt_writing(self, graph: str, out: str, how: signal.Signals) -> None:
        """Sends the signal once the command has written to a file in the folder of `out`."""

        def is_writing(pid: int) -> bool:
            try:
                return any(
                    each.readlink().parent == self.folder.resolve() / "out" and each.stat().st_size
                    for each in Path(f"/proc/{pid}/fd").iterdir()
                )
            except FileNotFoundError:
                return False

        command = [self.binary, "egraph", "close", "--backend", self.backend, graph, "-o", out]
        with subprocess.Popen(command, cwd=self.folder, preexec_fn=heed_signals) as running:
            while running.poll() is None and not is_writing(running.pid):
                time.sleep(0.001)
            running.send_signal(how)
            self.assertEqual(running.wait(TIMEOUT_SECONDS), -how)

    def test_a_signal_leaves_the_old_file_or_none(self) -> None:
        # xz takes most of a second over these names.
        noise = random.Random(1)
        graph = self.graph({str(n): node(noise.randbytes(1000).hex(), "c") for n in range(2000)})
        before = {"old.xz": b"old", "empty.xz": b""}
        for name, data in before.items():
            self.write(f"out/{name}", data)
        for name, how in [
            ("new.xz", signal.SIGINT),
            ("old.xz", signal.SIGTERM),
            ("empty.xz", signal.SIGHUP),
            ("old.xz", signal.SIGKILL),
        ]:
            self.interrupt_writing(graph, f"out/{name}", how)
            left = {path.name: path.read_bytes() for path in (self.folder / "out").iterdir()}
            self.assertTrue(left == before, (name, list(left)))


if __name__ == "__main__":
    main()
