"""Running a job in a process of its own, so that a crash costs only that job. A worker lasts for many jobs."""

from __future__ import annotations

import gc
import io
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from irlog.cli.job import Console, Job, run_job
from irlog.files import noted_companions
from irlog.report.printable import printable

_SERVE = "from irlog.cli.process import prepare; prepare(); from irlog.cli.worker import serve; serve()"
_workers = threading.local()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str
    companions: tuple[Path, ...] = ()

    @staticmethod
    def lost(job: Job, why: str) -> Outcome:
        return Outcome(2, "", f"analyze: error: {printable(job.name)}: {printable(why)}\n")


def in_this_process(job: Job, on_terminal: bool) -> Outcome:
    out, err = io.StringIO(), io.StringIO()
    try:
        with noted_companions() as companions:
            status = run_job(job, Console(out, err, on_terminal), among_others=True)
    except Exception as error:  # A fault in irlog or in a library must not cost the other inputs.
        return Outcome.lost(job, f"unexpected {type(error).__name__}: {error}")
    return Outcome(status, out.getvalue(), err.getvalue(), tuple(companions))


def in_worker(folder: str, on_terminal: bool, job: Job) -> Outcome:
    """Each calling thread has one worker, which ends with the thread."""
    if not hasattr(_workers, "worker") or _workers.worker.process.poll() is not None:
        _workers.worker = _Worker()
    process = _workers.worker.process
    try:
        pickle.dump((folder, on_terminal, job), process.stdin)
        process.stdin.flush()
        outcome: Outcome = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return Outcome.lost(job, f"its worker crashed, with the status {process.wait()}")
    return outcome


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _SERVE]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __del__(self) -> None:
        with suppress(OSError):
            self.process.communicate()  # Closing its input ends it.


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among the replies.
    try:
        while True:
            folder, on_terminal, job = pickle.load(sys.stdin.buffer)
            os.chdir(folder)
            pickle.dump(in_this_process(job, on_terminal), replies)
            replies.flush()
            gc.collect(1)
    except (EOFError, KeyboardInterrupt, BrokenPipeError):
        os._exit(0)
