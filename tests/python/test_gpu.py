"""PyTorch's and CuPy's tensors, in place and in the order of their streams."""

import numpy
import pyarrow
import pytest
from oracles import refused
from test_arrays import Offers

import vyre


class Torch:
    def __init__(self):
        self.library = torch = pytest.importorskip("torch")
        self.take, self.synchronize = torch.from_dlpack, torch.cuda.synchronize

    def upload(self, values):
        return self.library.from_numpy(values.copy()).cuda()

    def side_stream(self):
        return self.library.cuda.stream(self.library.cuda.Stream())

    def stall(self):
        self.library.cuda._sleep(400_000_000)


class CuPy:
    def __init__(self):
        self.library = cupy = pytest.importorskip("cupy")
        self.take, self.upload = cupy.from_dlpack, cupy.asarray
        self.synchronize = cupy.cuda.Device().synchronize
        source = "for (long long from = clock64(); clock64() - from < 400000000;) {}"
        self.spin = cupy.RawKernel(f'extern "C" __global__ void spin() {{ {source} }}', "spin")

    def side_stream(self):
        return self.library.cuda.Stream(non_blocking=True)

    def stall(self):
        self.spin((1,), (1,), ())


@pytest.fixture(params=[Torch, CuPy])
def arrays(request, gpu):
    return request.param()


def bytes_of(text):
    return numpy.frombuffer(text, "uint8")


def test_tensors_go_in_and_come_out_with_no_transfer(gpu, arrays):
    scanner = vyre.Scanner(r"(?P<n>\d+) ms", device=gpu)
    records = 100_000
    text = arrays.upload(bytes_of(b"took 30 ms" * records))
    column = text, arrays.upload(numpy.arange(records + 1, dtype="int32") * 10)

    def calls():
        return (
            arrays.take(scanner.find_all(text)["end"]),
            arrays.take(scanner.contains(column)),
            arrays.take(scanner.extract(column)["n"].values),
            arrays.take(scanner.replace(text, "$1")),
        )

    calls()
    before = gpu.telemetry()
    scanner.find_all(text)["end"].__dlpack__(stream=1)
    assert gpu.telemetry()["transfers_to_device"] == before["transfers_to_device"]
    assert gpu.telemetry()["bytes_to_host"] - before["bytes_to_host"] <= 64  # The list's size.
    ends, contains, numbers, replaced = calls()
    for way in "bytes_to_device", "bytes_to_host":
        assert gpu.telemetry()[way] - before[way] < 4096
    assert ends.tolist() == list(range(10, 10 * records + 1, 10))
    assert bool(contains.all()) and "cuda" in str(contains.device).lower()
    assert (bytes(numbers.tolist()), len(replaced)) == (b"30" * records, 7 * records)


def test_input_is_read_after_its_producers_side_stream(gpu, arrays):
    scanner = vyre.Scanner("b", device=gpu)
    text = arrays.upload(bytes_of(b"a" * 4096))
    text += 0  # Loading a kernel would wait for the device.
    assert scanner.count(text) == 0
    with arrays.side_stream():
        arrays.stall()
        text += 1
        assert int(arrays.take(scanner.find_all(text)["end"]).sum()) == 4096 * 4097 // 2


def test_a_result_is_not_reused_under_a_side_stream(gpu, arrays):
    scanner = vyre.Scanner("a", device=gpu)
    early, late = (arrays.upload(bytes_of(text)) for text in (b"aaaabbbb", b"bbbbaaaa"))
    for stalls in False, True:
        with arrays.side_stream():
            ends = arrays.take(scanner.find_all(early)["end"])
            if stalls:
                arrays.stall()
            doubled = ends * 2
            del ends
        assert [scanner.find_all(late)["end"].tolist() for _ in range(3)][2] == [5, 6, 7, 8]
        arrays.synchronize()
        assert doubled.tolist() == [2, 4, 6, 8]


def test_bad_tensors_are_refused(gpu, arrays):
    scanner = vyre.Scanner("a", device=gpu)
    text = arrays.upload(bytes_of(b"aaaa"))
    assert "strided" in str(refused(scanner.count, text[::2]))
    assert "float32" in str(refused(scanner.count, arrays.upload(numpy.zeros(4, "float32"))))
    assert refused(scanner.contains, (text, arrays.upload(numpy.array([0, 3, 2])))).item == 2
    assert refused(vyre.Scanner("a", device="cpu").count, text).code == "unreachable_memory"
    assert scanner.count(text) == scanner.count(text[1:]) + 1 == 4


def test_graphs_and_facts_from_tensors(gpu, arrays):
    edges = arrays.upload(numpy.array([[0, 1], [1, 2], [0, 2]]))
    graph = vyre.Graph(edges[:2, 0], edges[:2, 1], device=gpu)
    assert arrays.take(graph.search(edges[0, :1])["depth"]).tolist() == [0, 1, 2]
    facts = vyre.Facts({"edge": (edges[:2, 0], edges[:2, 1])}, device=gpu)
    best = facts.score((edges[2:, 0], edges[2:, 1]))
    assert (best["shape"][0], arrays.take(best["positives"]).tolist()) == ("chain", [1])


def test_arrow_on_the_device(gpu):
    scanner = vyre.Scanner(r"(?P<n>\d+)", device=gpu)
    numbers = scanner.extract(["a 12", "b", "345"])["n"]
    on_device = Offers(numbers, "__arrow_c_device_array__")
    assert scanner.count(on_device) == 5
    assert pyarrow.array(scanner.replace(on_device, "<$0>")).to_pylist() == ["<12>", None, "<345>"]
    assert refused(vyre.Scanner("a", device="cpu").count, on_device).code == "unreachable_memory"
    assert refused(vyre.Graph, numbers, numbers, device="cpu").code == "unreachable_memory"
    with pytest.raises(BufferError):
        numbers.offsets.__dlpack__(dl_device=(1, 0), copy=False)
