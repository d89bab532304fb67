"""Recursive Datalog in Soufflé's language."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from vyre import _native
from vyre._array import Array, Buffers, joined, whole
from vyre._device import Device, device_for
from vyre._error import refusal, require_type
from vyre._inputs import integers, items_or_integers, rows_of
from vyre._names import Names, labels, stored
from vyre._native import Elements
from vyre._table import Table

_Relation = tuple[str, int, list[Elements]]


def datalog(
    program: str | os.PathLike[str],
    facts: Mapping[str, Any] | str | os.PathLike[str] | None = None,
    *,
    device: Device | str = "auto",
) -> dict[str, Table]:
    """Each `.output` of a program as a sorted table. One under `.printsize` has only a length.

    `program` is its text, or a `pathlib.Path`. `facts` is a folder of `NAME.facts` files, or a dict
    from each `.input` to its rows: a list of tuples, a tuple of columns, a table, an array of two
    dimensions, or a bool if it has no columns.
    """
    require_type(program, str | os.PathLike, "program", "its text, or a pathlib.Path")
    if isinstance(program, str):
        if program.endswith(".dl") and "(" not in program:
            raise refusal("program", "it is a file's name", "pass a pathlib.Path, or the text")
        rules = _native.Program.compile(stored(program))
    else:
        rules = _native.Program.read(os.fsencode(program))
    own = device_for(device)
    declared = {name: (columns, are_symbols) for name, columns, are_symbols in rules.relations()}

    if isinstance(facts, str | os.PathLike):
        results, texts = rules.evaluate_folder(own._backend, os.fsencode(facts))
    else:
        facts = {} if facts is None else facts
        require_type(facts, Mapping, "facts", "a dict by relation, or a folder")
        symbols = Names(rules.symbols())
        inputs = []
        for name, given in facts.items():
            rules.index_of(str(name))
            inputs.append(_input(name, given, *declared[name], symbols, own))
        texts = symbols.tolist()
        results = rules.evaluate(own._backend, inputs, [stored(text) for text in texts])
    return {each[0]: _table(each, *declared[each[0]], texts, own) for each in results}


def _columns(given: Any, names: list[str], place: str) -> list[Any]:
    own_names = getattr(given, "column_names", getattr(given, "columns", None))
    if own_names is not None or isinstance(given, Mapping):
        present = list(given if own_names is None else own_names)
        if set(names) <= set(present):
            return [given[name] for name in names]
        if any(each in names and names.index(each) != at for at, each in enumerate(present)):
            cause = f"its columns {present} are partly those of the .decl, in another order"
            raise refusal(place, cause, f"call them {names}")
        return [given[name] for name in present]
    if getattr(given, "ndim", None) == 2:
        return [given[:, column] for column in range(given.shape[1])]
    if isinstance(given, tuple) and given and not any(_is_row_or_value(each) for each in given):
        if len(given) > 1 and all(isinstance(e, list) and len(e) == len(given) for e in given):
            raise refusal(place, "it may be rows or columns", "pass a list of tuples, or a dict")
        return list(given)
    if len(names) == 1:
        if not isinstance(given, list | tuple | set | frozenset):
            return [given]
        given = [each if isinstance(each, tuple | list) else (each,) for each in given]
    rows = rows_of(given, len(names), place)
    return [[row[column] for row in rows] for column in range(len(names))]


def _is_row_or_value(item: Any) -> bool:
    return isinstance(item, tuple | str) or not isinstance(item, Iterable)


def _input(
    name: str, given: Any, names: list[str], are_symbols: list[bool], symbols: Names, device: Device
) -> _Relation:
    if not names:
        return name, given if isinstance(given, bool) else len(rows_of(given, 0, name)), []
    columns = _columns(given, names, name)
    if len(columns) != len(names):
        cause = f"it has {len(columns)} columns, and its .decl {len(names)}"
        raise refusal(name, cause, f"pass one for each of {names}")
    arrays = []
    for column, own_name, is_symbol in zip(columns, names, are_symbols, strict=True):
        place = f"{name}.{own_name}"
        items = items_or_integers(column, device, place)
        if isinstance(items, list):
            values = integers(symbols.add(items, place) if is_symbol else items, device, place)
        elif is_symbol and len(items.values) != 0:
            raise refusal(place, "it has integers for symbols", "pass strings, or declare a number")
        else:
            values = items.values
        dtype = values.dtype if values.dtype.endswith(("32", "64")) else "int32"
        arrays.append(joined(device, [whole(values)], dtype))
    return name, len(arrays[0]), arrays


def _table(
    result: _Relation, names: list[str], are_symbols: list[bool], texts: list[str], device: Device
) -> Table:
    _, rows, arrays = result

    def numbers(values: Elements) -> Array:
        return Array(device, rows, lambda: Buffers(values))

    columns = {
        name: labels(device, values, texts) if is_symbol else numbers(values)
        for name, is_symbol, values in zip(names, are_symbols, arrays, strict=False)
    }
    return Table(device, rows, lambda: columns)
