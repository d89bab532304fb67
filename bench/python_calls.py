#!/usr/bin/env python3
"""Times `Scanner.find_all` on PyTorch's tensors, as vyre_bench times the rows of these names.

Usage: VYRE_DATA_DIR=DIR bench/python_calls.py
"""

import importlib
import os
import time
from pathlib import Path

import vyre

pyarrow, torch = map(importlib.import_module, ("pyarrow", "torch"))


def seconds_for(rules: str, haystack: str, size: int) -> float:
    folder = Path(os.environ["VYRE_DATA_DIR"], "scan")
    scanner = vyre.Scanner.from_file(folder / f"{rules}.rules", device="cuda")
    tile = bytearray(pyarrow.input_stream(folder / f"{haystack}.txt.zst").read())
    copies = size // len(tile) + 1
    text = torch.frombuffer(tile, dtype=torch.uint8).cuda().repeat(copies)[:size]
    scanner.find_all(text)
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 0.3:
        scanner.find_all(text)
        calls += 1
    return elapsed / calls


if __name__ == "__main__":
    for name, haystack in ("few-literals", "subtitles-en"), ("few", "sherlock"):
        print(f"scan/{name}\t{2**30 / seconds_for(name, haystack, 2**30) / 1e9:.0f} GB/s")
    print(
        f"size/few-literals/1024\t{seconds_for('few-literals', 'subtitles-en', 1024) * 1e6:.1f} us"
    )
