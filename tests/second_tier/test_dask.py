"""A corpus on a real scheduler and two workers, on loopback."""

import json
import subprocess
import sys
import time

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
            yield client.scheduler.address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_killed_worker_changes_no_result(cluster, write, run, tmp_path):
    address, workers = cluster
    for seed in range(40):
        write(f"in/g{seed}.json", random_graph(seed, 300))
    write("in/bad.json", "{")
    arguments = ["in", "--rules", "simplify", "--rules", "deadness", "--format", "csv"]
    local = run(*arguments, "-o", "local", cwd=tmp_path)
    remote = subprocess.Popen(
        [ANALYZE, *arguments, "-o", "remote", "--scheduler", address],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    while len(list(tmp_path.glob("remote/*.json"))) < 6 and remote.poll() is None:
        time.sleep(0.01)
    workers[0].kill()
    assert len(list(tmp_path.glob("remote/*.json"))) < 40
    assert (*remote.communicate(timeout=120), remote.returncode) == (local.stdout, local.stderr, 2)
    outputs = [
        {path.name: json.loads(path.read_text()) for path in tmp_path.glob(f"{each}/*.json")}
        for each in ("local", "remote")
    ]
    assert len(outputs[0]) == 40
    assert outputs[0] == outputs[1]
