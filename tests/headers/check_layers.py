"""Checks that includes go one way: down the layers, never from part to part, and in no cycle."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)

PARTS = {"scan", "graph", "datalog", "egraph", "induce"}
TOOLKIT = {"regex", "automata"}
BASE = {"core", "parallel"}

# What each component may include besides itself.
ALLOWED = {
    "core": set(),
    "parallel": {"core"},
    "backends": {"core"},
    "testing": {"core"},
    **{tool: {"core"} | TOOLKIT for tool in TOOLKIT},
    **{part: BASE for part in PARTS},
    "scan": BASE | TOOLKIT,
    "graph": BASE | TOOLKIT,
    "io": BASE | TOOLKIT | PARTS,
    "mpi": BASE | PARTS | {"io"},
    "runtime": BASE | PARTS | {"io", "mpi", "backends"},
}


def includes() -> Iterator[tuple[Path, Path]]:
    """Each pair of a file of the library and one that it includes, relative to the root."""
    tops = [ROOT / top for top in ("include", "src", "backends", "runtime")]
    search = [*tops, *ROOT.glob("backends/*/include"), ROOT / "runtime/include"]
    for file in sorted(file for top in tops for file in top.rglob("*")):
        if file.suffix not in (".hpp", ".cpp", ".cuh", ".cu"):
            continue
        for name in INCLUDE.findall(file.read_text(encoding="utf-8")):
            places = (folder / name for folder in (file.parent, *search))
            if found := next(filter(Path.is_file, places), None):
                yield file.relative_to(ROOT), found.resolve().relative_to(ROOT)


def component(file: Path) -> str:
    """Such as `scan`, for include/vyre/scan.hpp and all under include/vyre/scan and src/scan."""
    top, *rest = file.with_suffix("").parts
    return {"include": rest[1:], "src": rest}.get(top, [top])[0]


def folder(file: Path) -> str:
    """A public folder counts as one with its own header and its `detail`, and so does a backend."""
    if file.parts[0] == "backends":
        return "/".join(file.parts[:2])
    is_umbrella = file.parent.name == "vyre"
    return str(file.with_suffix("") if is_umbrella else file.parent).split("/detail")[0]


def faults() -> Iterator[str]:
    public: dict[str, set[str]] = {}
    private: dict[str, set[str]] = {}
    for file, included in includes():
        user, used = component(file), component(included)
        if user not in ALLOWED:
            yield f"{file}: give {user} a place among the layers"
        elif used != user and used not in ALLOWED[user]:
            yield f"{file} includes {included}, but {user} may not use {used}"
        if file.parts[0] == "include" and included.parts[0] != "include":
            yield f"{file} includes {included}, which is not installed with it"
        if folder(file) != folder(included):
            public.setdefault(folder(file), set()).add(folder(included))
        elif file.parent != included.parent and "detail" in set(file.parts) & set(included.parts):
            private.setdefault(str(file.parent), set()).add(str(included.parent))
    for graph in (public, private):
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as cycle:
            yield "folders include each other: " + " <- ".join(cycle.args[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
