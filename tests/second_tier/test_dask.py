"""A corpus on a real scheduler and two workers, on loopback."""

import json
import re
import signal
import subprocess
import sys
import time
from threading import Timer

import pytest
from distributed import Client
from support.processes import ANALYZE
from support.random_graphs import random_graph


@pytest.fixture
def cluster(tmp_path):
    def start(role, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen(
            [*command, "--scheduler-file", tmp_path / "scheduler", *arguments], stderr=subprocess.DEVNULL, cwd="/"
        )

    processes = [start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")]
    processes += [
        start("worker", "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0") for _ in range(2)
    ]
    try:
        with Client(scheduler_file=tmp_path / "scheduler", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


ARGUMENTS = ["in", "--rules", "simplify", "--rules", "deadness", "--format", "csv"]


@pytest.fixture
def remote(cluster, write, tmp_path):
    """A run that cannot end before the test reads its output, since that is more than a pipe holds."""
    for seed in range(40):
        write(f"in/g{seed}.json", random_graph(seed, 300))
    write("in/bad.json", "{")
    command = [ANALYZE, *ARGUMENTS, "-o", "remote", "--scheduler", cluster[0]]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "pipesize": 4096}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        yield process
        process.kill()


def wait_for_outputs(count, remote, folder):
    while len(list(folder.glob("remote/*.json"))) < count:
        assert remote.poll() is None
        time.sleep(0.01)


def assert_same_as_local(remote, run, folder):
    out, err = remote.communicate(timeout=120)
    local = run(*ARGUMENTS, "-o", "local", cwd=folder)
    assert (remote.returncode, err) == (2, local.stderr)
    assert out == local.stdout
    here, there = (
        {path.name: json.loads(path.read_text()) for path in folder.glob(f"{each}/*.json")}
        for each in ("local", "remote")
    )
    assert len(here) == 40
    assert here == there


def test_a_worker_killed_at_its_work_changes_no_result(cluster, remote, run, tmp_path):
    _, (_, worker, _) = cluster
    wait_for_outputs(6, remote, tmp_path)
    worker.kill()
    assert_same_as_local(remote, run, tmp_path)


def test_a_worker_killed_while_it_hands_over_an_outcome_changes_no_result(cluster, remote, run, tmp_path):
    _, (_, worker, _) = cluster
    wait_for_outputs(40, remote, tmp_path)
    worker.send_signal(signal.SIGSTOP)
    Timer(2, worker.kill).start()  # By then the command is waiting on this worker.
    assert_same_as_local(remote, run, tmp_path)


def test_a_killed_scheduler_fails_the_inputs_that_are_left(cluster, remote, tmp_path):
    _, (scheduler, *_) = cluster
    wait_for_outputs(6, remote, tmp_path)
    scheduler.kill()
    bad, *lost, summary = remote.communicate(timeout=120)[1].splitlines()
    assert remote.returncode == 2
    assert bad.startswith("analyze: error: in/bad.json: ")
    assert lost
    assert all(re.match(r"analyze: error: in/g\d+\.json: the cluster could not run it: .", line) for line in lost)
    assert summary == f"41 inputs: {40 - len(lost)} done, {1 + len(lost)} failed"
