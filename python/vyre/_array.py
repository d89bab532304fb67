"""A result's column."""

import importlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, overload

from vyre import _native
from vyre._arrow import ArrowExport
from vyre._device import Device, device_for
from vyre._native import Elements

# The values, the rows to take of them, a mask, and a number to add.
Part = tuple[Elements, Elements | None, Elements | None, int]

_CPU, _CUDA = 1, 2
_FORMATS: dict[str, Literal["?", "B", "i", "I", "q", "d"]] = {
    "bool": "?",
    "uint8": "B",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "float64": "d",
}
_UNNAMED: Any = object()


class Buffers(NamedTuple):
    """Numbers, or with offsets the bytes of strings."""

    values: Elements
    offsets: Elements | None = None
    validity: Elements | None = None
    is_text: bool = False


def whole(values: Elements) -> Part:
    return values, None, None, 0


def joined(device: Device, parts: Sequence[Part], dtype: str) -> Elements:
    """The parts in one contiguous array, which is a copy only if it has to be."""
    if len(parts) == 1:
        values, rows, mask, addend = parts[0]
        is_plain = rows is None and mask is None and addend == 0
        if is_plain and values.dtype == dtype and values.is_contiguous:
            return values
    return device._backend.join(parts, dtype)


def numbers_in(device: Device, values: Elements) -> list[Any]:
    on_host = device._backend.fetch(values)
    return list(memoryview(on_host.tobytes()).cast(_FORMATS[values.dtype]))


def items_in(device: Device, buffers: Buffers, first: int, end: int) -> list[Any]:
    values, offsets, validity, is_text = buffers
    fetch = device._backend.fetch
    if offsets is None:
        items = numbers_in(device, values.slice(first, end))
    else:
        bounds = numbers_in(device, offsets.slice(first, end + 1))
        base = bounds[0]
        text = fetch(values.slice(base, bounds[-1])).tobytes()
        items = [text[start - base : stop - base] for start, stop in itertools.pairwise(bounds)]
    if validity is not None:
        valid = fetch(validity.slice(first, end))
        items = [item if valid[index] else None for index, item in enumerate(items)]
    return [None if item is None else item.decode() for item in items] if is_text else items


class Array(ArrowExport):
    """Numbers, booleans or strings, on the device that computed them. It keeps its memory alive.

    Take it with `torch.from_dlpack`, `cupy.from_dlpack`, `numpy.asarray`, `pyarrow.array` or
    `tolist`, or give it to another call.
    """

    __slots__ = ("_is_for_host", "_length", "_source")

    def __init__(
        self, device: Device, length: int, make: Callable[[], Buffers], is_for_host: bool = False
    ) -> None:
        """For the package. `make` is called when the values are first needed."""
        self._device = device
        self._length = length
        self._source: Buffers | Callable[[], Buffers] = make
        self._is_for_host = is_for_host

    @property
    def _buffers(self) -> Buffers:
        source = self._source
        if not isinstance(source, Buffers):
            source = self._source = source()
        return source

    def _of(self, values: Elements) -> "Array":
        return Array(self._device, len(values), lambda: Buffers(values), self._is_for_host)

    @property
    def dtype(self) -> str:
        """NumPy's name for a number, or "string" or "binary"."""
        own = self._buffers
        return own.values.dtype if own.offsets is None else "string" if own.is_text else "binary"

    @property
    def values(self) -> "Array":
        """Its numbers, with 0 for a null, or the bytes of all its strings."""
        return self._of(self._buffers.values)

    @property
    def offsets(self) -> "Array | None":
        """For strings: where each begins in `values`, and then where the last ends."""
        offsets = self._buffers.offsets
        return None if offsets is None else self._of(offsets)

    @property
    def validity(self) -> "Array | None":
        """False for each null. Without it there are none."""
        validity = self._buffers.validity
        return None if validity is None else self._of(validity)

    # On the host

    def to_host(self) -> "Array":
        """A copy in host memory, or itself if it is there."""
        if self._device._gpu is None:
            return self
        own, fetch = self._buffers, self._device._backend.fetch
        copy = Buffers(
            fetch(own.values),
            None if own.offsets is None else fetch(own.offsets),
            None if own.validity is None else fetch(own.validity),
            own.is_text,
        )
        return Array(device_for("cpu"), self._length, lambda: copy)

    def tolist(self) -> list[Any]:
        """Its values as Python's, with None for a null."""
        return self._items(0, self._length)

    def _items(self, first: int, end: int) -> list[Any]:
        return items_in(self._device, self._buffers, first, end)

    def __bytes__(self) -> bytes:
        """The bytes of `values`, such as the text that `replace` gives for a block."""
        return self._device._backend.fetch(self._buffers.values).tobytes()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        chosen = range(self._length)[index]
        if isinstance(chosen, int):
            return self._items(chosen, chosen + 1)[0]
        if not chosen:
            return []
        first, last = sorted((chosen[0], chosen[-1]))
        return self._items(first, last + 1)[:: chosen.step]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float | str | bytes):
            raise TypeError("to compare each of its values, give it to NumPy, Arrow or PyTorch")
        return self.tolist() == list(other) if isinstance(other, Array | list) else NotImplemented

    def __reduce__(self) -> tuple[object, ...]:
        """It comes back on the host."""
        *arrays, is_text = self.to_host()._buffers
        stored = [
            (each.tobytes(), each.dtype) if isinstance(each, Elements) else None for each in arrays
        ]
        return _unpickled, (self._length, stored, is_text)

    def __bool__(self) -> bool:
        if self._length != 1:
            raise ValueError(f"{self._length} values have no one truth: use any, all or len")
        return bool(self[0])

    def _preview(self) -> str:
        shown = [repr(item) for item in self[:6]]
        shown = [text if len(text) <= 40 else text[:37] + "..." for text in shown]
        return "[" + ", ".join(shown + ["..."] * (self._length > len(shown))) + "]"

    def __repr__(self) -> str:
        return f"<vyre.Array of {self._length} {self.dtype} on {self._device}: {self._preview()}>"

    # Other libraries

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        numpy = importlib.import_module("numpy")
        is_plain = self._buffers.offsets is None and self._buffers.validity is None
        if copy is False and not (is_plain and self._device._gpu is None):
            raise ValueError("it cannot be given to NumPy without a copy")
        if not is_plain:
            return numpy.array(self.tolist(), dtype=dtype or object)
        values = numpy.from_dlpack(self.to_host())
        return numpy.array(values, dtype=dtype) if copy else numpy.asarray(values, dtype=dtype)

    def __arrow_array__(self, type: object = None) -> Any:
        """PyArrow asks for this first. Its usual builds cannot take a GPU's memory."""
        values = importlib.import_module("pyarrow").chunked_array(self).chunk(0)
        return values if type is None else values.cast(type)

    def __dlpack_device__(self) -> tuple[int, int]:
        gpu = self._device._gpu
        return (_CPU, 0) if gpu is None else (_CUDA, gpu)

    def __dlpack__(
        self,
        *,
        stream: int | None = _UNNAMED,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """In place, and complete for every stream.

        If its input was on the host, a consumer that knows no streams, as NumPy, gets a host copy.
        """
        values, offsets, validity, _ = self._buffers
        if offsets is not None or validity is not None:
            raise BufferError("DLPack has no strings or nulls: take .values, .offsets or .validity")
        own = self.__dlpack_device__()
        usual = (_CPU, 0) if stream is _UNNAMED and self._is_for_host else own
        wanted = usual if dl_device is None else tuple(dl_device)
        if wanted != own and (wanted != (_CPU, 0) or copy is False):
            raise BufferError(f"it is on {self._device}, and can only be copied to the host")
        if wanted != own:
            values = self._device._backend.fetch(values)
        elif copy:
            values = self._device._backend.join([whole(values)], values.dtype)
        is_versioned = max_version is not None and max_version[0] >= 1
        is_copy = wanted != own or bool(copy)
        return _native.to_dlpack(values, is_versioned, is_copy, stream not in (_UNNAMED, None, 1))

    def _arrow_node(self, name: str, on_host: bool) -> _native.ArrowNode:
        values, offsets, validity, is_text = self._buffers
        backend = self._device._backend
        if values.dtype == "bool":
            values = backend.join([whole(values)], "bit")
        if validity is not None:
            validity = backend.join([whole(validity)], "bit")
        if offsets is None:
            form, buffers = _native.arrow_format(values), [validity, values]
        else:
            form, buffers = "U" if is_text else "Z", [validity, offsets, values]
        if on_host:
            buffers = [None if each is None else backend.fetch(each) for each in buffers]
        return _native.ArrowNode(form, name, self._length, buffers, [])


def _unpickled(length: int, stored: list[tuple[bytes, str] | None], is_text: bool) -> Array:
    def elements(data: bytes, dtype: str) -> Elements | None:
        view = memoryview(bytearray(data)).cast(_FORMATS[dtype])
        found = _native.from_floats(view) if dtype == "float64" else _native.from_buffer(view, "")
        assert found is not None
        return cpu._backend.join([whole(found)], dtype)  # A result holds no object of Python's.

    cpu = device_for("cpu")
    values, offsets, validity = (None if each is None else elements(*each) for each in stored)
    assert values is not None
    return Array(cpu, length, lambda: Buffers(values, offsets, validity, is_text))


def lazily_joined(device: Device, parts: Sequence[Part], dtype: str, is_for_host: bool) -> Array:
    length = sum(len(values if rows is None else rows) for values, rows, _, _ in parts)
    return Array(device, length, lambda: Buffers(joined(device, parts, dtype)), is_for_host)


def joined_strings(device: Device, pieces: Sequence[Buffers], is_text: bool) -> Buffers:
    """Without their validity. Each piece has offsets from 0."""
    offsets: list[Part] = []
    size = 0
    for piece in pieces:
        assert piece.offsets is not None
        offsets.append(
            (piece.offsets.slice(len(offsets) > 0, len(piece.offsets)), None, None, size)
        )
        size += len(piece.values)
    values = joined(device, [whole(piece.values) for piece in pieces], "uint8")
    return Buffers(values, joined(device, offsets, "int64"), None, is_text)
