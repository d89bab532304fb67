"""Graphs and facts from files."""

import os
import warnings
from typing import TypedDict

from vyre import _native
from vyre._error import refusal, require_type


class TableOptions(TypedDict, total=False):
    """They settle a doubtful file, as the command's options of these names do."""

    columns: str
    header: bool
    separator: str
    comments: bool
    undirected: bool


def read_edges(
    path: str | os.PathLike[str], are_facts: bool, options: TableOptions
) -> _native.EdgeList:
    if unknown := options.keys() - TableOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    for name, value in options.items():
        kind = TableOptions.__annotations__[name]
        require_type(value, kind | None, name, f"a {kind.__name__}")
    separator = options.get("separator")
    if separator is not None and len(separator.encode()) != 1:
        raise refusal("separator", f"{separator!r} is not one ASCII character", "pass one")
    edges = _native.read_edges(
        os.fsencode(path),
        are_facts,
        options.get("columns") or "",
        options.get("header"),
        separator,
        options.get("comments"),
        options.get("undirected"),
    )
    for doubt in edges.warnings():
        warnings.warn(doubt, stacklevel=3)
    return edges
