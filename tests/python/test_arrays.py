"""Inputs and results through Arrow, DLPack and the buffer protocol."""

import gc
import re

import numpy
import oracles
import pyarrow
import pyarrow.compute
import pytest
from oracles import refused

import vyre

PATTERN = r"(?P<n>\d+)|(?P<word>ab)"
TYPES = ["string", "large_string", "string_view", "binary", "large_binary", "binary_view"]


class Offers:
    """A value with only some of its protocols."""

    def __new__(cls, value, *names):
        methods = {name: staticmethod(getattr(value, name)) for name in names}
        return type("Offers", (), methods)()


def as_tensor(value):
    return Offers(value, "__dlpack__", "__dlpack_device__")


@pytest.mark.parametrize("type_name", TYPES)
def test_arrow_columns_agree_with_pyarrow(device, cutting_device, type_name):
    whole = pyarrow.array(oracles.random_records(3, 70), getattr(pyarrow, type_name)())
    plain = pyarrow.large_string() if "string" in type_name else pyarrow.large_binary()
    chunked = pyarrow.chunked_array([whole[3:20], whole[:0], whole[20:21], whole[29:]])
    nothing = pyarrow.chunked_array([], whole.type)
    for where in device, cutting_device:
        scanner = vyre.Scanner(PATTERN, device=where)
        for column in whole, whole[11:50], whole[70:], chunked, nothing:
            known = column.cast(plain)
            expected = pyarrow.compute.match_substring_regex(known, PATTERN)
            assert pyarrow.array(scanner.contains(column)).to_pylist() == expected.to_pylist()
            replaced = pyarrow.array(scanner.replace(column, "#"))
            replaced.validate(full=True)
            expected = pyarrow.compute.replace_substring_regex(known, PATTERN, "#")
            assert (replaced.type, replaced.to_pylist()) == (plain, expected.to_pylist())
            table = pyarrow.table(scanner.extract(column))
            table.validate(full=True)
            assert table.schema == pyarrow.schema([("n", plain), ("word", plain)])
            assert table["n"].num_chunks == 1
            assert table.to_pydict() == scanner.extract(known.to_pylist()).todict() or not len(
                known
            )


def test_a_null_hides_its_bytes(device):
    offsets = pyarrow.py_buffer(numpy.array([0, 2, 4, 6], "int32"))
    bits = pyarrow.py_buffer(b"\x05")
    column = pyarrow.StringArray.from_buffers(3, offsets, pyarrow.py_buffer(b"1a2b3c"), bits)
    scanner = vyre.Scanner(PATTERN, device=device)
    assert scanner.contains(column).tolist() == [True, None, True]
    assert scanner.contains(column).values.tolist() == [True, False, True]
    assert scanner.extract(column)["n"].tolist() == ["1", None, "3"]
    assert scanner.find_all(column)["record"].tolist() == [0, 2]
    assert scanner.count(column) == 2
    assert len(scanner.matches(column[1:2])) == 0
    assert scanner.contains(pyarrow.nulls(2)).tolist() == [None, None]


@pytest.mark.parametrize("dtype", ["int32", "int64", "uint32", "uint64"])
def test_a_pair_of_tensors(device, dtype):
    scanner = vyre.Scanner(PATTERN, device=device)
    text, offsets = numpy.frombuffer(b"9 12ab x", "uint8"), numpy.array([1, 4, 4, 8], dtype)
    for pair in (text, offsets), (as_tensor(text), as_tensor(offsets)), (b"9 12ab x", [1, 4, 4, 8]):
        assert scanner.extract(pair).todict() == {
            "n": ["12", None, None],
            "word": [None] * 2 + ["ab"],
        }
    assert len(scanner.contains((text, offsets[:0]))) == 0


def test_other_containers(device):
    scanner = vyre.Scanner(PATTERN, device=device)
    records = ["1", "x"]
    strings = pyarrow.array(records)
    for column in (
        *(tuple(records), iter(records), [b"1", bytearray(b"x")]),
        *(numpy.array(records, dtype) for dtype in (str, object, "S1", "S3")),
        *(Offers(strings, name) for name in ("__arrow_c_array__", "__arrow_c_device_array__")),
        scanner.replace(records, "$0"),
    ):
        assert scanner.contains(column).tolist() == [True, False]
    block = numpy.frombuffer(b"x1", "uint8")
    for text in (
        numpy.bytes_(b"x1"),
        block,
        block.view("int8"),
        as_tensor(block),
        pyarrow.array(block),
    ):
        assert scanner.find_all(text).rows() == [(2, 0)]


def test_a_producer_of_the_older_dlpack(device):
    class Older:
        def __dlpack__(self, stream=None):
            return numpy.array([49], "uint8").__dlpack__()

        def __dlpack_device__(self):
            return 1, 0

    assert vyre.Scanner("1", device=device).count(Older()) == 1


def test_a_buffer_that_is_refused(device):
    class Unbuffered(numpy.ndarray):
        """It has a dtype that no buffer can have."""

        def __dlpack__(self, **options):
            return numpy.array([49], "uint8").__dlpack__()

    scanner = vyre.Scanner("1", device=device)
    assert scanner.count(numpy.zeros(1, "datetime64[s]").view(Unbuffered)) == 1
    with memoryview(b"1") as released:
        pass
    assert "released" in str(refused(scanner.count, released))


def test_bad_input_is_refused_by_name(device, cutting_device):
    scanner = vyre.Scanner("a", device=device)
    text = numpy.frombuffer(b"a" * 60, "uint8")

    class Elsewhere:
        def __init__(self, where):
            self.__dlpack_device__ = lambda: where

        def __dlpack__(self, **options):
            raise AssertionError("the device is checked first")

    for given, cause in [
        *((wrap(text.astype("float32")), "float32") for wrap in (numpy.asarray, as_tensor)),
        *((wrap(text.astype("int64")), "int64") for wrap in (numpy.asarray, as_tensor)),
        *((wrap(text[::2]), "strided") for wrap in (numpy.asarray, as_tensor)),
        *((wrap(text[::-1]), "strided") for wrap in (numpy.asarray, as_tensor)),
        *((wrap(text.reshape(6, 10)), "2 dimensions") for wrap in (numpy.asarray, as_tensor)),
        (Elsewhere((2, 99)), "cuda:99"),
        (Elsewhere((10, 0)), "type 10"),
        ((text, numpy.array([0.0, 1.0])), "float64"),
        ((text, numpy.array([0, 1], "int16")), "int16"),
        ((text, numpy.arange(6)[::2]), "strided"),
        ((text, numpy.frombuffer(bytes(17), "int64", offset=1)), "aligned"),
        (pyarrow.table({"a": ["a"]}), "table"),
        (pyarrow.array(["a"]).dictionary_encode(), "dictionary"),
        (pyarrow.array([1.5]), "float64"),
        (["a", "b", 3], "record 2"),
        (["a", 1.5], "record 1"),
        (["a", 3], "record 1"),
        (["\ud800"], "surrogate"),
        (None, "NoneType"),
        ({"a": 1}, "dict"),
    ]:
        assert cause in str(refused(scanner.find_all, given)), cause
    for where in device, cutting_device:
        for call in "find_all", "contains", "matches", "fired", "count":
            for offsets, index in ([0, 30, 50, 40, 60], 3), ([-1, 60], 0), ([0, 30, 61], 2):
                method = getattr(vyre.Scanner("a", device=where), call)
                assert refused(method, (text, numpy.array(offsets))).item == index
    assert scanner.count(text) == 60


def test_results_leave_by_each_protocol(device):
    found = vyre.Scanner(["a", "b"], device=device).find_all(b"ab")
    expected = {"end": [1, 2], "id": [0, 1]}
    assert pyarrow.table(found).to_pydict() == expected
    assert pyarrow.record_batch(Offers(found, "__arrow_c_array__")).to_pydict() == expected
    in_place = Offers(found.to_host(), "__arrow_c_device_array__")
    assert pyarrow.record_batch(in_place).to_pydict() == expected
    assert pyarrow.schema(found).types == [pyarrow.int64()] * 2
    for take in numpy.from_dlpack, numpy.asarray, pyarrow.array, pyarrow.chunked_array:
        assert {name: list(map(int, take(found[name]))) for name in found.keys()} == expected
    ends = found["end"].to_host()
    assert numpy.shares_memory(numpy.from_dlpack(ends), numpy.from_dlpack(ends))
    assert not numpy.shares_memory(numpy.from_dlpack(ends, copy=True), numpy.from_dlpack(ends))
    assert re.search('"dltensor"', repr(ends.__dlpack__()))
    assert (ends[-1], ends[::-1], ends[5:], list(ends)) == (2, [2, 1], [], [1, 2])


def test_strings_and_nulls_come_apart_for_dlpack(device):
    texts = vyre.Scanner(PATTERN, device=device).extract(["12", "x", "3"])["n"]
    with pytest.raises(BufferError, match="offsets"):
        numpy.from_dlpack(texts)
    parts = [numpy.from_dlpack(each).tolist() for each in (texts.offsets, texts.validity)]
    assert (bytes(texts.values), parts) == (b"123", [[0, 2, 2, 3], [True, False, True]])
    assert numpy.asarray(texts).tolist() == ["12", None, "3"]


def test_results_keep_their_memory_and_inputs_do_not(device):
    own = vyre.Device(device.name)
    scanner = vyre.Scanner("a", device=own)
    text = bytearray(b"a" * 100_000)
    found = scanner.find_all(text)
    text[:] = b""  # This raises while a buffer is lent.
    tensor, table = numpy.from_dlpack(found["end"]), pyarrow.table(found)
    unused = found["id"].__dlpack__(), found.__arrow_c_stream__(), found.__arrow_c_device_array__()
    del found, scanner
    gc.collect()
    vyre.Scanner("b", device=own).find_all(b"b" * 100_000)["end"].tolist()
    assert tensor.tolist() == table["end"].to_pylist() == list(range(1, 100_001))
    del tensor, table, unused
    assert own.telemetry()["bytes_in_use"] == 0


def test_polars_and_pandas(device):
    polars, pandas = pytest.importorskip("polars"), pytest.importorskip("pandas")
    records = ["a long one, with 12 in it", None, "ab"]
    expected = {"n": ["12", None, None], "word": [None, None, "ab"]}
    listed = [records[0], pandas.NA, "ab"], pandas.Series(records).to_numpy()
    masked = numpy.ma.array([records[0], "1", "ab"], mask=[0, 1, 0])
    for column in polars.Series(records), pandas.Series(records), *listed, masked:
        found = vyre.Scanner(PATTERN, device=device).extract(column)
        assert polars.DataFrame(found).to_dict(as_series=False) == expected
        assert polars.Series(found["n"]).to_list() == expected["n"]
    found = vyre.Scanner("b", device=device).find_all(b"abb")
    assert pandas.DataFrame(found).to_dict("list") == {"end": [2, 3], "id": [0, 0]}
    assert found["end"] == [2, 3] and "end" in found
    with pytest.raises(TypeError, match="NumPy"):
        assert found["id"] == 0


def test_a_slice_brings_only_its_own_bytes(gpu):
    scanner, column = vyre.Scanner("a", device=gpu), pyarrow.array(["a" * 1000] * 1000)
    scanner.contains(column[:1])
    before = gpu.telemetry()["bytes_to_device"]
    assert scanner.contains(column[-2:]) == [True, True]
    assert gpu.telemetry()["bytes_to_device"] - before < 4000
