"""From what callers pass to elements, in place wherever its protocol allows."""

import array
import bisect
import operator
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, NamedTuple

from vyre import _native
from vyre._array import Array, Buffers, items_in, joined, numbers_in, whole
from vyre._device import Device
from vyre._error import refusal
from vyre._native import Elements

_DEFAULT_STREAM = 1  # As DLPack calls it.


def _tensor(value: Any, device: Device, place: str) -> Elements | None:
    table = getattr(type(value), "__dlpack_c_exchange_api__", None)
    found = None if table is None else _native.from_exchange_table(value, table, place)
    if found is None:
        found = _native.from_buffer(value, place)
    if found is not None or not hasattr(value, "__dlpack__"):
        return found
    kind, number = value.__dlpack_device__()
    gpu = device._backend.require_device(int(kind), int(number), place)
    options = {} if gpu is None else {"stream": _DEFAULT_STREAM}
    try:
        capsule = value.__dlpack__(max_version=(1, 3), **options)
    except TypeError:  # The protocol asks consumers to try the older form too.
        capsule = value.__dlpack__(**options)
    return _native.from_dlpack(capsule, place)


def chunks_of(value: Any, device: Device, place: str) -> list[Buffers] | None:
    """The arrays of anything with a protocol for them, where they are."""
    if isinstance(value, Array):
        return [value._buffers]
    if isinstance(value, Elements):
        return [Buffers(value)]
    backend, kind = device._backend, type(value)
    if hasattr(kind, "__arrow_c_device_array__"):
        schema, values = value.__arrow_c_device_array__()
        chunks = [_native.from_arrow_array(backend, schema, values, place)]
    elif hasattr(kind, "__arrow_c_array__"):
        schema, values = value.__arrow_c_array__()
        chunks = [_native.from_arrow_array(backend, schema, values, place)]
    elif hasattr(kind, "__arrow_c_stream__"):
        chunks = _native.from_arrow_stream(backend, value.__arrow_c_stream__(), place)
    elif hasattr(kind, "__array_interface__") and _holds_items(value):
        return None
    else:
        tensor = _tensor(value, device, place)
        return None if tensor is None else [Buffers(tensor)]
    return [Buffers(*chunk) for chunk in chunks]


def _holds_items(value: Any) -> bool:
    """Whether it is a NumPy array of strings, or one with values that are masked."""
    is_masked = hasattr(value, "mask") and hasattr(value, "filled") and value.mask.any()
    is_strings = getattr(getattr(value, "dtype", None), "kind", "?") in "OSTU"
    return is_masked or (is_strings and not isinstance(value, bytes))


def _items(value: Any) -> list[Any]:
    """With None for what is masked."""
    is_masked = hasattr(value, "filled") and getattr(value, "ndim", 0) == 1
    return list(value.tolist() if is_masked else value)


# Numbers


def integers(value: Any, device: Device, place: str) -> Elements:
    """On the device, of any integer type and stride."""
    chunks = chunks_of(value, device, place)
    if chunks is None:
        try:
            packed = array.array("q", map(operator.index, value))
        except (TypeError, OverflowError) as fault:
            raise refusal(place, str(fault), "pass an array or a list of integers") from None
        return integers(packed, device, place)
    return _integers(chunks, device, place)


def _integers(chunks: list[Buffers], device: Device, place: str) -> Elements:
    for values, offsets, validity, _ in chunks:
        if offsets is not None or "int" not in values.dtype:
            dtype = values.dtype if offsets is None else "string"
            raise refusal(place, f"its dtype is {dtype}", "pass integers")
        if validity is not None and _has_nulls(device, validity):
            raise refusal(place, "it has nulls", "drop or fill them")
    parts = [device._backend.bring(chunk.values, place) for chunk in chunks]
    return parts[0] if len(parts) == 1 else joined(device, list(map(whole, parts)), parts[0].dtype)


def _has_nulls(device: Device, validity: Elements) -> bool:
    valid = device._backend.find_nonzero(whole(device._backend.bring(validity, "")))
    return len(valid) != len(validity)


def end_of(values: Elements, device: Device, place: str, limit: int) -> int:
    """One more than the greatest of `values`, which must all be from 0 and below `limit`."""
    end, outside = device._backend.find_range(values, limit)
    if outside is None:
        return end
    value = device._backend.fetch(values.slice(outside, outside + 1))[0]
    remedy = f"use numbers from 0 that are below {limit}"
    raise refusal(f"{place}[{outside}]", f"{value} is out of range", remedy, item=outside)


class Integers(NamedTuple):
    values: Elements
    were_on_host: bool


def items_or_integers(value: Any, device: Device, place: str) -> list[Any] | Integers:
    """An array of numbers on the device, and anything else as items, which may be names."""
    if isinstance(value, bytes):
        raise refusal(place, "it is of type bytes", "pass names as str")
    chunks = None if isinstance(value, str) else chunks_of(value, device, place)
    if chunks is None:
        return (
            _items(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        )
    if chunks[0].offsets is None:
        return Integers(_integers(chunks, device, place), chunks[0].values.gpu is None)
    return [item for chunk in chunks for item in items_in(device, chunk, 0, record_count(chunk))]


def rows_of(given: Any, width: int, place: str) -> list[Any]:
    given = given.tolist() if hasattr(given, "tolist") else given
    rows = list(given) if isinstance(given, Iterable) else [given]
    for index, row in enumerate(rows):
        if not isinstance(row, tuple | list) or len(row) != width:
            cause = f"{row!r} is not a tuple of {width}"
            raise refusal(f"{place}[{index}]", cause, "pass a list of such tuples", item=index)
    return rows


# Text


def _bytes(chunks: list[Buffers], place: str) -> Elements:
    dtype = chunks[0].values.dtype
    if dtype not in ("uint8", "int8"):
        raise refusal(place, f"its dtype is {dtype}", "pass strings, or text as uint8")
    return _single(chunks, place)


def _single(chunks: list[Buffers], place: str) -> Elements:
    values, offsets, validity, _ = chunks[0]
    if len(chunks) != 1 or offsets is not None or validity is not None:
        raise refusal(place, "it has chunks, strings or nulls", "pass one array of numbers")
    if not values.is_contiguous:
        raise refusal(place, "it is strided", "pass a contiguous copy")
    return values


def is_pair(value: Any) -> bool:
    if not isinstance(value, tuple | list) or len(value) != 2:
        return False
    offsets = value[1]
    is_array = isinstance(offsets, Sized) or hasattr(offsets, "__dlpack__")
    return is_array and not isinstance(offsets, str | bytes | bytearray)


def _pair(value: Any, device: Device) -> Buffers:
    text, given = value
    chunks = chunks_of(text.encode() if isinstance(text, str) else text, device, "the bytes")
    if chunks is None:
        raise refusal("the bytes", f"they are of type {type(text).__name__}", "pass a uint8 tensor")
    bounds = chunks_of(given, device, "the offsets")
    offsets = (
        integers(given, device, "the offsets") if bounds is None else _single(bounds, "the offsets")
    )
    if offsets.dtype not in ("int32", "int64", "uint32", "uint64"):
        raise refusal("the offsets", f"their dtype is {offsets.dtype}", "pass int32 or int64")
    if len(offsets) == 0:
        offsets = integers([0], device, "the offsets")
    return Buffers(_bytes(chunks, "the bytes"), offsets)


def text_of(value: Any, device: Device) -> list[Buffers]:
    """A block, which has no offsets, or the chunks of a column. They are still where they were."""
    if isinstance(value, str):
        return [Buffers(_native.from_strings([value])[0])]
    if is_pair(value):
        return [_pair(value, device)]
    chunks = chunks_of(value, device, "the text")
    if chunks is not None:
        return chunks if chunks[0].offsets is not None else [Buffers(_bytes(chunks, "the text"))]
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        cause = f"it is of type {type(value).__name__}"
        raise refusal("the text", cause, "pass bytes, a tensor, or a column of strings")
    return [Buffers(*_native.from_strings(_items(value)))]


def record_count(chunk: Buffers) -> int:
    assert chunk.offsets is not None
    return len(chunk.offsets) - 1


def pieces_of(chunks: list[Buffers], device: Device) -> Iterator[tuple[Buffers, int]]:
    """A column on the device, a piece at a time, with the number of each one's first record."""
    bring, first = device._backend.bring, 0
    for chunk in chunks:
        for text, offsets, validity, is_text in _cut(chunk, device, first):
            assert offsets is not None
            valid = None if validity is None else bring(validity, "the validity")
            piece = Buffers(bring(text, "the bytes"), bring(offsets, "the offsets"), valid, is_text)
            yield piece, first
            first += record_count(piece)


def _cut(chunk: Buffers, device: Device, first_record: int) -> Iterator[Buffers]:
    text, offsets, validity, is_text = chunk
    assert offsets is not None
    is_on_host = text.gpu is None and offsets.gpu is None
    # A slice has all of its array's bytes before it, which a GPU must be spared.
    if not is_on_host or (len(text) <= device._piece_bytes and offsets[0] == 0):
        yield chunk
        return
    if (bad := offsets.first_out_of_order(len(text))) is not None:
        cause = (
            f"it is {offsets[bad]}, which is negative, decreases, or passes the {len(text)} bytes"
        )
        index = first_record + bad
        raise refusal(f"offset {index}", cause, "give n + 1 offsets for n records", item=index)
    records, first = len(offsets) - 1, 0
    while True:
        start = offsets[first]
        fitting = bisect.bisect_right(offsets, start + device._piece_bytes, first) - 1
        end = min(max(fitting, first + 1), records)
        stop = offsets[end]
        own = device._backend.bring(offsets.slice(first, end + 1), "the offsets")
        yield Buffers(
            text.slice(start, stop),
            joined(device, [(own, None, None, -start)], "int64"),
            None if validity is None else validity.slice(first, end),
            is_text,
        )
        if end == records:
            return
        first = end


def host_list(values: Elements, device: Device) -> list[Any]:
    return numbers_in(device, joined(device, [whole(values)], "int64"))
