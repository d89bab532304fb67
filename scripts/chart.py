#!/usr/bin/env python3
"""Draws docs/performance.svg from the JSON that vyre_bench writes.

Usage: scripts/chart.py build/bench/results.json > docs/performance.svg
"""

import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, LEFT, RIGHT = 860, 170, 790
ROW_HEIGHT = 22
INK, GRID = "#24292f", "#d8dee4"
# Told apart by colour-blind readers too.
GREEN, ORANGE, BLUE, PINK = "#009e73", "#d55e00", "#0072b2", "#cc79a7"

Rates = dict[str, float]


@dataclass(frozen=True)
class Series:
    contender: str
    label: str
    colour: str


@dataclass(frozen=True)
class Panel:
    title: str
    series: list[Series]
    rows: dict[str, str]  # From a benchmark's name, less its contender, to a label.


def read_rates(path: Path) -> Rates:
    """The GB/s of each benchmark that has a rate."""
    return {
        row["name"].split("/iterations:")[0].removesuffix("/real_time"): row["bytes_per_second"]
        / 1e9
        for row in json.loads(path.read_text(encoding="utf-8"))["benchmarks"]
        if row.get("bytes_per_second")
    }


def rows_under(prefix: str, rates: Rates) -> list[str]:
    """What follows the prefix in the names that ran both on a GPU and in Hyperscan."""
    names = [name.removesuffix("/cuda") for name in rates if name.endswith("/cuda")]
    return [
        name.removeprefix(prefix)
        for name in names
        if name.startswith(prefix) and f"{name}/hyperscan" in rates
    ]


def size_label(size: int) -> str:
    return f"{size >> 20} MiB" if size >= 1 << 20 else f"{size >> 10} KiB"


def panels_of(rates: Rates) -> list[Panel]:
    on_device = Series("cuda", "vyre, text on the GPU", GREEN)
    sets = [
        table + name
        for table in ("scan/", "hard/")
        for name in rows_under(table, rates)
        if not name.startswith(("worst-", "fired-"))
    ]
    sets.sort(key=lambda row: -rates[f"{row}/cuda"])
    sizes = "size/few-literals/"
    panels = [
        Panel(
            "Scanning a long text, by rule set",
            [
                on_device,
                Series("hyperscan", "Hyperscan, all cores", ORANGE),
                Series("cpu", "vyre without a GPU, all cores", BLUE),
            ],
            {row: row.partition("/")[2] for row in sets},
        ),
        Panel(
            "Scanning for five names, by the size of the text",
            [
                on_device,
                Series("hyperscan", "Hyperscan, one core", ORANGE),
                Series("pageable", "vyre, text on the host", PINK),
            ],
            {sizes + size: size_label(int(size)) for size in rows_under(sizes, rates)},
        ),
    ]
    return [panel for panel in panels if panel.rows]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" {style}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{GRID}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5.5" fill="{colour}" fill-opacity="0.85"/>'


def draw(panel: Panel, rates: Rates, top: int) -> tuple[list[str], int]:
    """A dot for each rate, on a logarithmic axis. Also returns where the panel ends."""
    found = [
        (place, series, rates[name])
        for place, row in enumerate(panel.rows)
        for series in panel.series
        if (name := f"{row}/{series.contender}") in rates
    ]
    powers = [math.log10(rate) for _, _, rate in found]
    low, high = math.floor(min(powers)), math.floor(max(powers)) + 1

    def x_of(power: float) -> float:
        return LEFT + (RIGHT - LEFT) * (power - low) / (high - low)

    first = top + 78
    bottom = first + ROW_HEIGHT * len(panel.rows)
    shapes = [text(20, top + 24, panel.title, 'font-size="16" font-weight="bold"')]
    for place, series in enumerate(panel.series):
        x = LEFT + 205 * place
        shapes += [dot(x, top + 50, series.colour), text(x + 12, top + 50, series.label)]
    for power in range(low, high + 1):
        label = f"{10**power:,g}" + (" GB/s" if power == high else "")
        shapes.append(line(x_of(power), first - 12, x_of(power), bottom - 10))
        shapes.append(text(x_of(power), bottom + 2, label, 'text-anchor="middle"'))
    for place, label in enumerate(panel.rows.values()):
        y = first + ROW_HEIGHT * place
        shapes += [line(LEFT, y, RIGHT, y), text(LEFT - 14, y, label, 'text-anchor="end"')]
    for place, series, rate in found:
        shapes.append(dot(x_of(math.log10(rate)), first + ROW_HEIGHT * place, series.colour))
    return shapes, bottom + 24


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rates = read_rates(Path(sys.argv[1]))
    shapes: list[str] = []
    height = 0
    for panel in panels_of(rates):
        drawn, height = draw(panel, rates, height)
        shapes += drawn
    if not shapes:
        sys.exit(f"{sys.argv[1]}: no scan ran on both a GPU and Hyperscan. Fix: run with both.")
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        f' font-family="sans-serif" font-size="13" fill="{INK}">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        *shapes,
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main()
