"""Times the whole `vyre scan` command beside ripgrep, from process start to exit.

    python3 bench/command.py build/release/bin/vyre

Both tools print `PATH:LINE:...` to a pipe, and must select the same lines.
"""

from __future__ import annotations

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PATTERN = r"ERROR.*timeout after \d+ ms"
WANTED = b"2024-05-17 09:41:07 ERROR upstream timeout after 3000 ms\n"


@dataclass(frozen=True)
class Case:
    name: str
    path: Path
    bar: float | None  # The most that vyre's time may be, over ripgrep's.


def make_log(size: int) -> bytes:
    """Whole lines, of which some have one of the pattern's literals and none matches."""
    draw = random.Random(1)
    letters = "etaoinshrdlucmfwypvbgk"
    words = ["".join(draw.choices(letters, k=draw.randint(2, 9))) for _ in range(5000)]
    words[40] = "timeout"
    by_zipf = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    text = bytearray()
    while len(text) < size:
        clock = ":".join(f"{draw.randrange(limit):02}" for limit in (24, 60, 60))
        [level] = draw.choices(["INFO", "DEBUG", "WARN", "ERROR"], [70, 24, 5, 1])
        message = " ".join(draw.choices(words, cum_weights=by_zipf, k=draw.randint(4, 14)))
        text += f"2024-05-17 {clock} {level} {message}\n".encode()
    return bytes(text)


def write_tiled(path: Path, tile: bytes, size: int, matches: int) -> None:
    """About `size` bytes, in `matches` parts that each end with a line that matches."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        for _ in range(matches):
            copies, rest = divmod(size // matches, len(tile))
            file.writelines(itertools.repeat(tile, copies))
            file.write(tile[: tile.rfind(b"\n", 0, rest) + 1] + WANTED)


def write_folder(folder: Path, tile: bytes, files: int) -> None:
    """Files of 1 to 16 kB, twenty to a subfolder. One in fifty has a match."""
    draw = random.Random(2)
    for index in range(files):
        first = tile.find(b"\n", draw.randrange(len(tile) // 2)) + 1
        last = tile.find(b"\n", first + draw.randint(1000, 16_000)) + 1
        path = folder / f"{index // 20:04}" / f"{index}.log"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(tile[first:last] + (WANTED if index % 50 == 0 else b""))


def make_cases(root: Path, tile: bytes, large_bytes: int) -> list[Case]:
    write_tiled(root / "small.log", tile, 100_000, 4)
    write_folder(root / "few", tile, 200)
    write_folder(root / "many", tile, 10_000)
    write_tiled(root / "large.log", tile, large_bytes, 4)
    return [
        Case("a file of 100 kB", root / "small.log", 2),
        Case("a folder of 200 files", root / "few", 2),
        Case("a folder of 10,000 files", root / "many", None),
        Case(f"a file of {large_bytes / 1e6:.0f} MB", root / "large.log", 1),
    ]


def run(command: list[str]) -> tuple[float, set[tuple[bytes, ...]]]:
    """The seconds that it took, and the path and number of each line that it selected."""
    start = time.perf_counter()
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - start
    if result.returncode not in (0, 1):
        sys.exit(f"{command[0]} ended with status {result.returncode}")
    return seconds, {tuple(row.split(b":", 2)[:2]) for row in result.stdout.split(b"\n") if row}


def compare(commands: list[list[str]], runs: int) -> tuple[list[float], int]:
    """The median of each, and the lines selected. They take turns, after one round to warm up."""
    rounds = [[run(command) for command in commands] for _ in range(runs + 1)]
    lines = rounds[0][0][1]
    if any(selected != lines for results in rounds for _, selected in results):
        sys.exit(f"The tools select different lines of {commands[0][-1]}")
    by_command = zip(*rounds[1:])
    return [statistics.median(seconds for seconds, _ in each) for each in by_command], len(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times `vyre scan` beside ripgrep.")
    parser.add_argument("vyre", type=Path)
    parser.add_argument("--rg", default="rg", help="ripgrep's path")
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--large-bytes", type=int, default=700_000_000)
    parser.add_argument("--text", type=Path, help="lines to tile, in place of a generated log")
    parser.add_argument("--pattern", default=PATTERN)
    parser.add_argument("--option", action="append", default=[], help="one more for vyre scan")
    options = parser.parse_args()
    tile = options.text.read_bytes().rstrip(b"\n") + b"\n" if options.text else make_log(4 << 20)
    vyre = [str(options.vyre.resolve()), "scan", *options.option, "-e", options.pattern]
    ripgrep = [options.rg, "--no-config", "-nH", "-e", options.pattern]

    print("| Input | Lines | vyre, ms | ripgrep, ms | Ratio | Bar |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as root:
        for case in make_cases(Path(root), tile, options.large_bytes):
            commands = [[*tool, str(case.path)] for tool in (vyre, ripgrep)]
            (ours, theirs), lines = compare(commands, options.runs)
            ratio = ours / theirs
            bar = f"{case.bar}, {'met' if ratio <= case.bar else 'missed'}" if case.bar else "none"
            times = f"{ours * 1e3:.1f} | {theirs * 1e3:.1f}"
            print(f"| {case.name} | {lines} | {times} | {ratio:.2f} | {bar} |", flush=True)


if __name__ == "__main__":
    main()
