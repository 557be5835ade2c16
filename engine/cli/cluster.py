"""Running jobs on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence

from irlog.cli.job import Job
from irlog.cli.worker import Outcome
from irlog.errors import UsageError
from irlog.extras import needing

with needing("dask"):
    from distributed import Client
    from distributed.utils import silence_logging_cmgr


def on_cluster(address: str, work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> Iterator[Outcome]:
    # Dask logs the faults that it recovers from. Those that it cannot reach us as errors.
    with silence_logging_cmgr(logging.CRITICAL), _connect(address) as client:
        for job, future in zip(jobs, client.map(work, jobs, pure=False)):
            try:
                outcome: Outcome = future.result()
            except Exception as fault:
                outcome = Outcome.lost(job, f"the cluster could not run it: {fault}")
            future.release()  # Or Dask would run the job again, should the worker that holds its outcome die.
            yield outcome


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot reach the scheduler {address}: {error}") from None
