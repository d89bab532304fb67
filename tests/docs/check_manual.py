"""Checks the manual's pages: that their links lead somewhere, or that their C++ compiles.

The ```cpp blocks of a page become one function, in which each sees the names of those before it.
Their #include lines, types, functions and namespace aliases move out of it. The names that a page
takes as given are declared in given/PAGE.hpp, which is read inside the page's own namespace.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
DEFINITION = re.compile(r"(template|struct|class|enum|namespace|__global__|int main)\b")
OTHER_NAMES_FOR_CPP = {"c++", "cxx", "cc", "cuda", "cu", "c", "hpp"}


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def broken_links(pages: list[Path]) -> Iterator[str]:
    from_readme = set()
    for page in pages:
        for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
            if "://" in link:
                continue
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                yield f"{page}: {link} leads nowhere"
            if page == pages[0]:
                from_readme.add(target)
    for page in pages[1:]:
        if page not in from_readme:
            yield f"{page}: the README does not list it"


def blocks_of(page: Path) -> Iterator[list[tuple[str, str]]]:
    """The lines of each C++ block, each with a #line that leads errors back to the page."""
    text = page.read_text(encoding="utf-8")
    for block in FENCE.finditer(text):
        first = text.count("\n", 0, block.start(2)) + 1
        if block[1] in OTHER_NAMES_FOR_CPP:
            sys.exit(f"{page}:{first - 1}: this block would not be compiled. Fix: mark it cpp.")
        if block[1] == "cpp":
            lines = enumerate(block[2].splitlines(), first)
            yield [(line, f'#line {number} "{page}"\n{line}') for number, line in lines]


def source_of(page: Path) -> list[str]:
    includes: list[str] = []
    definitions: list[str] = []
    statements: list[str] = []
    blocks = list(blocks_of(page))
    for block in blocks:
        statements.append("{")
        defining = False
        for line, placed in block:
            if line.startswith("#include"):
                includes.append(placed)
            elif defining or DEFINITION.match(line):
                definitions.append(placed)
                defining = not re.match(r"(\S.*)?[;}]$", line.split("//")[0].rstrip())
            else:
                statements.append(placed)
    given = HERE / "given" / f"{page.stem}.hpp"
    return [
        *includes,
        f"namespace page_{page.stem.replace('-', '_')} {{",
        f'#include "{given}"' if given.exists() else "",
        *definitions,
        "void blocks() {",
        *statements,
        "}" * len(blocks) + "}}",
    ]


def compile_blocks(pages: list[Path], compiler: list[str]) -> int:
    # One file for all the pages, since reading the library takes longer than any of them.
    lines = [f'#include "{HERE / "given.cuh"}"']
    for page in pages:
        lines += source_of(page)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "manual.cu").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return subprocess.run([*compiler, "manual.cu"], cwd=folder, check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", action="append", default=[], metavar="PAGE")
    parser.add_argument("check", choices=["links", "code"])
    parser.add_argument("compiler", nargs="*")
    arguments = parser.parse_args()
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    pages = [page for page in pages if page.name not in arguments.without]
    if arguments.check == "code":
        return compile_blocks(pages, [word for word in arguments.compiler if word])
    others = ["CHANGELOG.md", "bench/README.md", "examples/README.md"]
    faults = list(broken_links([*pages, *(ROOT / name for name in others)]))
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
