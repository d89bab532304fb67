"""What Python's users expect of any object: threads, signals, processes, memory and a repr."""

import concurrent.futures
import gc
import inspect
import multiprocessing
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy
import pyarrow
import pytest
from oracles import refused

import vyre

SUM = "(+ a (+ b (+ c (+ d (+ e (+ f (+ g (+ h (+ i (+ j (+ k (+ l (+ m (+ n (+ o p" + ")" * 15
REWRITES = ["swap: (+ ?a ?b) => (+ ?b ?a)", "group: (+ ?a (+ ?b ?c)) => (+ (+ ?a ?b) ?c)"]


def test_devices():
    one = vyre.Scanner("a", device="cpu")
    assert one.device is vyre.Scanner("b", device="cpu").device
    assert one.device == "cpu" and one.find_all(b"a")["end"].device == "cpu"
    assert refused(vyre.Scanner, "a", device="tpu").place == "device"
    assert refused(vyre.Scanner, "a", device="cuda:99").code == "no_device"


def test_an_object_works_after_an_error(device):
    scanner = vyre.Scanner("a", device=vyre.Device(device.name, memory_limit=24 << 20))
    assert refused(scanner.find_all, b"a" * 2_000_000).code == "out_of_budget"
    assert scanner.count(b"a" * 2_000_000) == 2_000_000


def test_threads_may_share_objects(device):
    scanner = vyre.Scanner([r"(?P<n>\d+)"], device=device)
    graph = vyre.Graph(range(200), range(1, 201), range(200), device=device)

    def work(size):
        assert scanner.find_all(b"1 " * size)["end"].tolist() == list(range(1, 2 * size, 2))
        assert scanner.extract([str(size)] * size)["n"].tolist() == [str(size)] * size
        return max(graph.search(0, kinds=range(size))["depth"])

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(1, 150))) == list(range(1, 150))


def test_other_threads_run_during_a_call():
    worker = threading.Thread(
        target=vyre.EGraph(SUM, device="cpu").saturate, args=[REWRITES], kwargs={"seconds": 0.5}
    )
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # The worker then gives the GIL back only by its own will.
    try:
        worker.start()
        assert worker.is_alive()
    finally:
        sys.setswitchinterval(interval)
        worker.join()


def long_calls():
    cpu = vyre.Device("cpu", threads=1, memory_limit=4 << 30)
    scanner = vyre.Scanner(
        [f"[a-m]{n % 10}?[ab]{{{n}}}[c-z]{{9}}\\d" for n in range(8, 40)], device=cpu
    )
    text = numpy.random.default_rng(0).integers(97, 100, 1 << 24, "uint8").tobytes() * 16
    scanner.count(text[:99])
    yield lambda: scanner.find_all(text)
    yield lambda: scanner.count(text)
    yield lambda: scanner.contains((text, numpy.arange(0, len(text), 100)))
    graph = vyre.EGraph(SUM, device=cpu)
    yield lambda: graph.saturate(REWRITES, seconds=20)
    assert graph.nodes == 31
    star = numpy.arange(100_000), numpy.zeros(100_000, int)
    ends = numpy.random.default_rng(0).integers(0, 3000, (20, 2, 50_000))
    facts = vyre.Facts({"hub": star} | {f"r{n}": tuple(ends[n]) for n in range(20)}, device=cpu)
    yield lambda: facts.mine(min_head_coverage=0)


def test_ctrl_c_ends_a_long_call():
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for number, call in enumerate(long_calls()):
            start = time.process_time()
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.02)
                call()
            assert time.process_time() - start < 3, number
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_a_signal_handler_cannot_use_the_busy_object():
    graph = vyre.EGraph(SUM, device="cpu")
    before = signal.signal(signal.SIGALRM, lambda *_: repr(graph))
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        assert refused(graph.saturate, REWRITES, seconds=20).place == "a signal's handler"
    finally:
        signal.signal(signal.SIGALRM, before)


def test_the_interpreter_may_end_during_a_daemon_threads_call():
    program = """
import threading, time, vyre
def scan(scanner=vyre.Scanner("a", device="cpu")):
    while True:
        scanner.count(b"ab" * 1000)
threading.Thread(target=scan, daemon=True).start()
time.sleep(0.05)
"""
    for _ in range(5):
        subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_results_can_be_pickled(device):
    scanner = vyre.Scanner("(?P<n>a)", device=device)
    mined = vyre.Facts({"p": [(1, 2)], "q": [(1, 2)]}, device=device).mine()
    for table in scanner.extract(["a", None, ""]), scanner.find_all(b""), mined:
        again = pickle.loads(pickle.dumps(table))
        assert (again.todict(), again.device) == (table.todict(), "cpu")


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_ten_thousand_calls_leak_nothing(device):
    own = vyre.Device(device.name)
    scanner = vyre.Scanner([r"(?P<n>\d+)"], device=own)
    block, records = numpy.frombuffer(b"1 2 " * 50, "uint8"), ["1", None, "x"]

    def calls(scanner, count):
        for _ in range(count // 5):
            found = scanner.find_all(block)
            numpy.from_dlpack(found["end"]), found["id"].__dlpack__(), found.__arrow_c_array__()
            pyarrow.table(scanner.extract(pyarrow.chunked_array([records])))
            pyarrow.array(scanner.contains(pyarrow.array(records)))
            scanner.matches(records).rows()
            refused(scanner.find_all, (block, [0, 999]))
        arrow = pyarrow.total_allocated_bytes()
        return resident_bytes(), sys.getallocatedblocks(), arrow, sys.getrefcount(block)

    before, after = calls(scanner, 1000), calls(scanner, 10_000)
    assert after[0] - before[0] < 500_000
    assert after[1] - before[1] < 1000  # Python's caches take some, and a leak one a round.
    assert after[2:] == before[2:]
    del scanner
    gc.collect()
    assert own.telemetry()["bytes_in_use"] == 0


def count_in_child(scanner, results):
    results.put(scanner.count(b"ab" * 500_000))


def test_scanners_go_to_other_processes():
    scanner = vyre.Scanner({7: "a"}, device=vyre.Device("cpu", threads=4))
    assert scanner.count(b"ab" * 500_000) == 500_000
    assert pickle.loads(pickle.dumps(scanner)).find_all(b"a").rows() == [(1, 7)]
    fault = pickle.loads(pickle.dumps(refused(vyre.Scanner, ["a", "("])))
    assert (fault.code, fault.item, len(fault.refusals)) == ("syntax", 1, 1)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=count_in_child, args=(scanner, results), daemon=True)
    child.start()
    assert results.get(timeout=60) == 500_000
    child.join()


def test_reprs():
    scanner = vyre.Scanner("(?P<n>a)", device="cpu")
    assert repr(scanner) == "<vyre.Scanner of 1 pattern on cpu>"
    assert repr(scanner.find_all(b"a" * 7)) == (
        "<vyre.Table of 7 rows on cpu\n"
        "  end: int64 [1, 2, 3, 4, 5, 6, ...]\n"
        "  id: int64 [0, 0, 0, 0, 0, 0, ...]>"
    )
    assert repr(scanner.extract(["a", ""])["n"]) == "<vyre.Array of 2 string on cpu: ['a', None]>"
    others = scanner.stream(), vyre.Graph([0], [1]), vyre.EGraph("x"), vyre.Facts({"r": []})
    assert all(re.fullmatch(r"<vyre\.\w+.* on (cpu|cuda:\d+)>", repr(each)) for each in others)


def test_public_calls_have_docstrings():
    for name in vyre.__all__:
        if inspect.isclass(each := getattr(vyre, name)):
            methods = inspect.getmembers(each, inspect.isfunction)
            assert each.__doc__ and all(f.__doc__ for own, f in methods if own[0] != "_"), name


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_runs(page):
    """A line that ends in a comment of a Python literal is checked against it."""
    text = (Path(__file__).parents[2] / page).read_text()
    blocks = re.findall(r"```python\n(.*?)```", text, re.S)
    names, checked = {}, 0
    for block in blocks:
        source, count = re.subn(
            r"(?m)^(\S.*?) +# ((?:[\[({\d]|b?'|True).*)$", r"assert (\1) == \2", block
        )
        exec(source, names)
        checked += count
    assert checked > 0
