#!/usr/bin/env python3
"""Write src/regex/unicode_tables.hpp from the Unicode Character Database.

Debian's `unicode-data` package puts the database in /usr/share/unicode, the default here.
"""

import argparse
import itertools
import textwrap
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

CODE_POINTS = 0x110000
VALUE_BITS = 8
HEADER = Path(__file__).resolve().parents[1] / "src/regex/unicode_tables.hpp"

TEMPLATE = """\
// General categories, scripts, binary properties and simple case folding of Unicode {version}.
// Written by scripts/generate_unicode_tables.py: change that, not this.
//
// Derived from the Unicode Character Database, {credit}
// For terms of use, see https://www.unicode.org/terms_of_use.html
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vyre::regex::unicode_tables {{

// A property is a list of runs from U+0000 up. Each is `length << value_bits | value`, where the
// value is an index into the property's names. For the binary properties it is an index into
// `binary_masks`, whose bits say which of `binary_names` hold.
inline constexpr unsigned value_bits = {value_bits};

// Code points that fold to the same one form a cycle. From `first` to `last`, adding `step` leads
// to the next of the cycle; a step of 0 means that neighbours pair up, starting at `first`.
struct case_run {{
  std::uint32_t first;
  std::uint32_t last;
  std::int32_t step;
}};

// Another name for a value or a binary property.
struct alias {{
  std::string_view other;
  std::string_view name;
}};

inline constexpr unsigned longest_case_cycle = {longest_case_cycle};

// clang-format off
{tables}
// clang-format on

}}  // namespace vyre::regex::unicode_tables
"""


def records(path: Path) -> Iterator[list[str]]:
    """Yield the fields of each data line of a database file."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if data := line.partition("#")[0].strip():
            yield [field.strip() for field in data.split(";")]


def array(element: str, name: str, items: Iterable[str]) -> str:
    """Return the definition of a constant std::array."""
    entries = list(items)
    indent = " " * 4
    body = textwrap.fill(", ".join(entries), 100, initial_indent=indent, subsequent_indent=indent)
    return f"inline constexpr std::array<{element}, {len(entries)}> {name}{{{{\n{body}}}}};"


def code_points(span: str) -> range:
    """Return the code points of a field such as `0041..005A`."""
    first, _, last = span.partition("..")
    return range(int(first, 16), int(last or first, 16) + 1)


def run_table(name: str, values: Sequence[Hashable], distinct: Sequence[Hashable]) -> str:
    """Return the runs of `values`, which has an entry for each code point."""
    if len(distinct) > 1 << VALUE_BITS:
        message = f"{name} has {len(distinct)} values: raise VALUE_BITS"
        raise ValueError(message)
    runs = (
        len(list(run)) << VALUE_BITS | distinct.index(value)
        for value, run in itertools.groupby(values)
    )
    return array("std::uint32_t", f"{name}_runs", map(str, runs))


def name_table(name: str, names: Iterable[str]) -> str:
    """Return the definition of a list of names."""
    return array("std::string_view", f"{name}_names", (f'"{each}"' for each in names))


def alias_table(name: str, rows: Iterable[list[str]], main: int) -> str:
    """Return the pairs that lead from each field of a row to the field `main`."""
    pairs = (f'{{"{other}","{row[main]}"}}' for row in rows for other in row if other != row[main])
    return array("alias", f"{name}_aliases", pairs)


def property_tables(name: str, path: Path, default: str) -> list[str]:
    """Return the names and the runs of a property that gives each code point one value."""
    values = [default] * CODE_POINTS
    for span, value in records(path):
        for code_point in code_points(span):
            values[code_point] = value
    names = sorted(set(values))
    return [name_table(name, names), run_table(name, values, names)]


def binary_tables(database: Path) -> list[str]:
    """Return the names, aliases, masks and runs of the binary properties."""
    rows = [
        row
        for file in ("PropList.txt", "DerivedCoreProperties.txt", "emoji/emoji-data.txt")
        for row in records(database / file)
        # The first only serve to derive others, and the second would double the table.
        if not row[1].startswith(("Other_", "Changes_When_"))
    ]
    names = sorted({name for _, name in rows})
    values = [0] * CODE_POINTS
    for span, name in rows:
        bit = 1 << names.index(name)
        for code_point in code_points(span):
            values[code_point] |= bit
    masks = sorted(set(values))
    aliases = (row for row in records(database / "PropertyAliases.txt") if row[1] in names)
    return [
        name_table("binary", names),
        alias_table("binary", aliases, 1),
        array("std::uint64_t", "binary_masks", map(hex, masks)),
        run_table("binary", values, masks),
    ]


def case_cycles(path: Path) -> list[list[int]]:
    """Return each group of code points that have the same simple case folding."""
    groups: dict[int, set[int]] = {}
    for source, status, target, *_ in records(path):
        if status in {"C", "S"}:
            folded = int(target, 16)
            groups.setdefault(folded, {folded}).add(int(source, 16))
    return [sorted(group) for group in groups.values()]


def case_table(cycles: list[list[int]]) -> str:
    """Return the runs of the case cycles."""
    successor: dict[int, int] = {}
    for cycle in cycles:
        successor.update(itertools.pairwise([*cycle, cycle[0]]))
    runs: list[tuple[int, int, int]] = []
    for code_point, following in sorted(successor.items()):
        paired = abs(following - code_point) == 1 and successor[following] == code_point
        step = 0 if paired else following - code_point
        extends = bool(runs) and runs[-1][1:] == (code_point - 1, step)
        runs.append((runs.pop()[0] if extends else code_point, code_point, step))
    return array("case_run", "case_runs", (f"{{{a},{b},{step}}}" for a, b, step in runs))


def render(database: Path) -> str:
    """Return the text of the header."""
    scripts = database / "Scripts.txt"
    title, _, credit = scripts.read_text(encoding="utf-8").splitlines()[:3]
    categories = database / "extracted/DerivedGeneralCategory.txt"
    cycles = case_cycles(database / "CaseFolding.txt")
    aliases = list(records(database / "PropertyValueAliases.txt"))
    tables = [
        *property_tables("category", categories, "Cn"),
        alias_table("category", (row[1:] for row in aliases if row[0] == "gc"), 0),
        # Hyperscan has no script Unknown: it counts those code points as Common.
        *property_tables("script", scripts, "Common"),
        alias_table("script", (row[1:] for row in aliases if row[0] == "sc"), 1),
        *binary_tables(database),
        case_table(cycles),
    ]
    return TEMPLATE.format(
        version=title.removeprefix("# Scripts-").removesuffix(".txt"),
        credit=credit.removeprefix("# "),
        value_bits=VALUE_BITS,
        longest_case_cycle=max(map(len, cycles)),
        tables="\n\n".join(tables),
    )


def main() -> None:
    """Write the header."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", type=Path, default=Path("/usr/share/unicode"))
    parser.add_argument("--output", type=Path, default=HEADER)
    arguments = parser.parse_args()
    if not (arguments.database / "Scripts.txt").is_file():
        parser.error(f"no database in {arguments.database}: install unicode-data")
    arguments.output.write_text(render(arguments.database), encoding="utf-8")


if __name__ == "__main__":
    main()
