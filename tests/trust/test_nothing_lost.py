"""Interrupted writes, the cache, threads and memory."""

import gc
import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from support.graphs import graph, op
from support.onnx_models import X, model
from support.onnx_models import run as run_model
from support.random_graphs import random_graph

import irlog
from irlog import cache

INTERRUPTED = """
import os, sys, irlog
result, calls = irlog.analyze(sys.argv[1], "simplify"), iter(range(int(sys.argv[2])))

def interrupt(event, arguments):
    if event in ("open", "os.rename", "os.remove", "os.chmod") and next(calls, None) is None and not done:
        done.append(True)
        os._exit(9) if sys.argv[3] == "kill" else exec("raise KeyboardInterrupt")

done = []
sys.addaudithook(interrupt)
result.save(sys.argv[1])
done.append(True)
"""


def save_external(path):
    source = model("g (float[2,2] x) => (float[2,2] y) { dead = Neg(u) m = ReduceSum(w) y = Mul(x, m) }")
    source.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.full(9000, value, np.float32), name) for name, value in [("u", 1), ("w", 2)]
    )
    onnx.save(source, path, save_as_external_data=True, location=f"{path.name}.data")


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_an_interrupt_at_each_file_operation_leaves_a_whole_model(how, tmp_path):
    sizes = set()
    for moment in range(40):
        path = tmp_path / str(moment) / "m.onnx"
        path.parent.mkdir()
        save_external(path)
        expected = run_model(path, {"x": X})
        status = subprocess.run(
            [sys.executable, "-c", INTERRUPTED, path, str(moment), how], capture_output=True
        ).returncode
        assert run_model(path, {"x": X}) == expected
        sizes.add(len(onnx.load(path).graph.node))
        if not status:
            break
    assert (status, sizes) == (0, {2, 3})


def test_a_full_disk_leaves_the_old_output(tmp_path, run, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep bytecode that the limit cut short.
    save_external(tmp_path / "m.onnx")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run(
        tmp_path / "m.onnx",
        "--rules",
        "simplify",
        "-o",
        tmp_path / "m.onnx",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_link_and_permissions_survive(write, tmp_path):
    real = write("real.json", "old")
    real.chmod(0o640)
    (tmp_path / "link.json").symlink_to(real)
    irlog.analyze(graph(), "cse").save(tmp_path / "link.json")
    assert ((tmp_path / "link.json").is_symlink(), real.stat().st_mode & 0o777, "functions" in real.read_text()) == (
        True,
        0o640,
        True,
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("IRLOG_CACHE", str(tmp_path / "cache"))
    cache.store("key", b"content")
    return tmp_path / "cache"


def test_the_cache_is_private(folder):
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, 0o600]
    assert cache.find("key") == b"content"
    folder.chmod(0o777)
    assert cache.cached("key", lambda: b"made again") == b"made again"


def test_an_entry_under_another_name_is_not_used(folder):
    (entry,) = folder.iterdir()
    cache.store("other", b"else")
    entry.replace(next(path for path in folder.iterdir() if path != entry))
    assert cache.find("other") is None


def test_the_cache_is_bounded_and_trims_only_its_own(folder):
    (folder / "notes").write_bytes(bytes(50_000))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    cache.store("new", bytes(5000))
    cache.trim(8000)
    assert (cache.find("key"), cache.find("new"), (folder / "notes").exists()) == (None, bytes(5000), True)


def test_processes_that_fill_one_cache_at_once_agree(write, run, folder):
    arguments = write("g.json", random_graph(1)), "--rules", "cse", "--solver", "native", "--format", "csv"
    with ThreadPoolExecutor(3) as pool:
        outputs = {(done.returncode, done.stdout) for done in pool.map(lambda _: run(*arguments), range(3))}
    assert outputs == {(0, run(*arguments[:3], *arguments[5:]).stdout)}


def test_threads(solver):
    graphs = [irlog.load(random_graph(seed % 4)) for seed in range(4)] * 5

    def work(source):
        result = irlog.analyze(source, ["cse", "simplify", "clusters"], solver)
        return result.relations, list(result.output.ops)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, graphs)) == list(map(work, graphs[:4])) * 5


def test_memory_stays_flat_over_a_thousand_calls(solver):
    def resident():
        gc.collect()
        with open("/proc/self/statm") as status:  # noqa: PTH123
            return int(status.read().split()[1]) * resource.getpagesize()

    for call in range(1100):
        if call == 100:
            start = resident()
        irlog.analyze(graph(op(f"a{call}", "neg", "x"), op("b", f"kind{call}", "x")), "liveness", solver)
    assert resident() - start < 8 * 2**20
