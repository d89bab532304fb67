"""Nodes, kinds, entities and symbols that go by name."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from vyre import _native
from vyre._array import Array, Buffers
from vyre._device import Device
from vyre._error import refusal, require_type
from vyre._inputs import host_list


def stored(name: str) -> bytes:
    """As its file had it."""
    return name.encode(errors="surrogateescape")


def are_names(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], str)


def require_names(items: list[Any], place: str) -> None:
    for index, name in enumerate(items):
        if not isinstance(name, str):
            cause = f"{name!r} stands among names"
            raise refusal(f"{place}[{index}]", cause, "pass each as a str", item=index)


def strings(device: Device, length: int, make: Callable[[], list[str]]) -> Array:
    """`make` is called when they are first needed."""

    def upload() -> Buffers:
        texts = [stored(text).decode(errors="backslashreplace") for text in make()]
        values, offsets, _, _ = _native.from_strings(texts)
        bring = device._backend.bring
        return Buffers(bring(values, ""), bring(offsets, ""), None, True)

    return Array(device, length, upload)


def labels(device: Device, numbers: _native.Elements, names: Sequence[str]) -> Array:
    """The name of each number."""
    return strings(device, len(numbers), lambda: [names[n] for n in host_list(numbers, device)])


class Names:
    """Numbers distinct names from 0, in the order in which they first appear."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}

    def __len__(self) -> int:
        return len(self._numbers)

    def tolist(self) -> list[str]:
        return list(self._numbers)

    def add(self, names: list[Any], place: str) -> list[int]:
        require_names(names, place)
        return [self._numbers.setdefault(name, len(self._numbers)) for name in names]

    def find(self, name: str) -> int | None:
        """An IRI may come without its brackets."""
        return self._numbers.get(name, self._numbers.get(f"<{name}>"))

    def number(self, name: str, noun: str, place: str) -> int:
        require_type(name, str, place, f"the name of a {noun}")
        number = self.find(name)
        if number is not None:
            return number
        close = difflib.get_close_matches(name, self.tolist()[:10_000])
        remedy = f"try {' or '.join(map(repr, close))}" if close else "check its spelling"
        raise refusal(place, f"there is no {noun} {name!r}", remedy)
