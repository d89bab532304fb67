"""Runs the `vyre` binary as a user would, in a fresh folder for each test.

Each test file is a program that needs only the standard library and this module:

    python3 scan_test.py BINARY [--backend cpu|cuda] [unittest's arguments]
"""

from __future__ import annotations

import argparse
import csv
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, ClassVar, NoReturn

ALL_SKIPPED = 77
TIMEOUT_SECONDS = 600


def zstd_frame(data: bytes) -> bytes:
    """A Zstandard frame that holds up to 128 KiB in one raw block."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + struct.pack("<I", len(data) << 3 | 1)[:3] + data


def data_folder(part: str) -> Path:
    """$VYRE_DATA_DIR/part. Without it the program is skipped, or fails under VYRE_REQUIRE_DATA=1."""
    root = os.environ.get("VYRE_DATA_DIR")
    if root and (folder := Path(root).resolve() / part).is_dir():
        return folder
    if os.environ.get("VYRE_REQUIRE_DATA") == "1":
        sys.exit(f"VYRE_DATA_DIR does not hold {part}/, and VYRE_REQUIRE_DATA is 1")
    print(f"Skipped: VYRE_DATA_DIR does not hold {part}/")
    sys.exit(ALL_SKIPPED)


def expected_rows(folder: Path, name: str = "expected.tsv") -> list[dict[str, str]]:
    with (folder / name).open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    if not rows:
        sys.exit(f"{folder / name} has no rows")
    return rows


class CommandTest(unittest.TestCase):
    binary: ClassVar[str]
    backend: ClassVar[str]

    @classmethod
    def why_absent(cls, backend: str) -> str:
        """Empty if the backend is there."""
        probe = [cls.binary, "scan", "--backend", backend, "--explain", "-e", "a"]
        said = subprocess.run(probe, capture_output=True, text=True, check=False).stderr
        return said if "no device was found" in said or "built without" in said else ""

    @classmethod
    def setUpClass(cls) -> None:
        if reason := cls.why_absent(cls.backend):
            if os.environ.get("VYRE_REQUIRE_GPU") == "1":
                raise AssertionError(reason)
            raise unittest.SkipTest(reason)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, data: bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return name

    def scan_command(self, *arguments: str) -> list[str]:
        return [self.binary, "scan", "--backend", self.backend, *arguments]

    def execute(self, command: list[str], **options: Any) -> subprocess.CompletedProcess[bytes]:
        """`options` are those of `subprocess.run`."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        if "stdin" not in options:
            options.setdefault("input", b"")
        return subprocess.run(
            command, cwd=self.folder, timeout=TIMEOUT_SECONDS, check=False, **options
        )

    def scan(self, *arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        return self.execute(self.scan_command(*arguments), **options)

    def matches(self, *arguments: str, **options: Any) -> bytes:
        """The output of a scan that has to find something and complain of nothing."""
        result = self.scan(*arguments, **options)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout

    def reach(self, *arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        command = [self.binary, "reach", "--backend", self.backend, *arguments]
        return self.execute(command, **options)

    def reached(self, *arguments: str, **options: Any) -> list[list[str]]:
        """The fields of each line from a search that has to succeed and complain of nothing."""
        result = self.reach(*arguments, **options)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return [line.split("\t") for line in result.stdout.decode().splitlines()]

    def assert_error(self, result: subprocess.CompletedProcess[bytes], pattern: str) -> None:
        """Exit status 2 and one message, which matches `pattern` and has a remedy."""
        message = result.stderr.decode(errors="replace")
        self.assertEqual(result.returncode, 2, message)
        self.assertRegex(message, pattern)
        self.assertRegex(message, r"\A.+\. Fix: .+\.\n\Z")


def main() -> NoReturn:
    parser = argparse.ArgumentParser()
    parser.add_argument("binary", type=Path)
    parser.add_argument("--backend", default="cpu")
    options, rest = parser.parse_known_args()
    CommandTest.binary = str(options.binary.resolve())
    CommandTest.backend = options.backend
    result = unittest.main(argv=[sys.argv[0], *rest], exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(ALL_SKIPPED if len(result.skipped) >= result.testsRun else 0)
