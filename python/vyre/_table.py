"""A result with named columns."""

import collections
from collections.abc import Callable, Iterator, KeysView
from typing import Any

from vyre import _native
from vyre._array import Array
from vyre._arrow import ArrowExport
from vyre._device import Device, device_for
from vyre._error import refusal


class Table(ArrowExport):
    """Named `Array`s of one length, on the device that computed them. `len` counts the rows.

    Take it with `pyarrow.table`, `polars.DataFrame` or `todict`, or a column by its name.
    """

    __slots__ = ("_length", "_source")

    def __init__(self, device: Device, length: int, make: Callable[[], dict[str, Array]]) -> None:
        """For the package. `make` is called when a column is first needed."""
        self._device = device
        self._length = length
        self._source: dict[str, Array] | Callable[[], dict[str, Array]] = make

    @property
    def _columns(self) -> dict[str, Array]:
        source = self._source
        if not isinstance(source, dict):
            source = self._source = source()
        return source

    @property
    def column_names(self) -> list[str]:
        """In order."""
        return list(self._columns)

    def keys(self) -> KeysView[str]:
        """The names of the columns, so that `dict(table)` works."""
        return self._columns.keys()

    def to_host(self) -> "Table":
        """A copy in host memory, unless it is there."""
        columns = {name: column.to_host() for name, column in self._columns.items()}
        return _of_columns(columns, self._length)

    def todict(self) -> dict[str, list[Any]]:
        """Each column as a list."""
        return {name: column.tolist() for name, column in self._columns.items()}

    def rows(self) -> list[tuple[Any, ...]]:
        """Each row as a tuple."""
        if not self._columns:
            if self._length > 1:
                raise refusal("the table", "only its length was kept", "add an .output for it")
            return [()] * self._length
        return list(zip(*self.todict().values(), strict=True))

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise KeyError(f"{name!r} is not among the columns {self.column_names}")
        return self._columns[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Its rows, as named tuples."""
        make_class: Any = collections.namedtuple
        return map(make_class("Row", self.column_names, rename=True)._make, self.rows())

    def __reduce__(self) -> tuple[object, ...]:
        return _of_columns, (self._columns, self._length)

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        lines = [
            f"  {name}: {each.dtype} {each._preview()}" for name, each in self._columns.items()
        ]
        return "\n".join([f"<vyre.Table of {self._length} rows on {self._device}", *lines]) + ">"

    def _arrow_node(self, name: str, on_host: bool) -> _native.ArrowNode:
        children = [each._arrow_node(own, on_host) for own, each in self._columns.items()]
        return _native.ArrowNode("+s", name, self._length, [None], children)


def _of_columns(columns: dict[str, Array], length: int) -> Table:
    first = next(iter(columns.values()), None)
    return Table(device_for("cpu") if first is None else first.device, length, lambda: columns)
