"""Many inputs: one after another, in worker processes, or on a Dask cluster. Results come in the inputs' order."""

import gc
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tqdm import tqdm

from irlog.cli.job import Console, Job
from irlog.cli.ledger import Ledger
from irlog.cli.worker import Outcome, in_this_process, in_worker


def run_corpus(jobs: Sequence[Job], arguments: Namespace, console: Console) -> int:
    ledger = Ledger(arguments, console.on_terminal)
    earlier = [ledger.recall(job) if arguments.skip_done else None for job in jobs]
    outcomes = _outcomes([job for job, done in zip(jobs, earlier) if not done], arguments, console.on_terminal)
    tally: Counter[str] = Counter(done=0, failed=0)
    status = 0
    with tqdm(total=len(jobs), unit="input", file=console.err, leave=False, disable=None) as bar:
        for job, done in zip(jobs, earlier):
            outcome = done or next(outcomes)
            if not done:
                ledger.record(job, outcome)
            tally["skipped" if done else "failed" if outcome.status else "done"] += 1
            status = max(status, outcome.status)
            with tqdm.external_write_mode(console.err):
                print(outcome.out, end="", file=console.out, flush=True)
                print(outcome.err, end="", file=console.err)
            bar.update()
    print(f"{len(jobs):,} inputs: " + ", ".join(f"{count:,} {what}" for what, count in tally.items()), file=console.err)
    return status


def _outcomes(jobs: Sequence[Job], arguments: Namespace, on_terminal: bool) -> Iterator[Outcome]:
    work = partial(in_worker, str(Path.cwd()), on_terminal)
    if arguments.scheduler:
        from irlog.cli.cluster import on_cluster

        yield from on_cluster(arguments.scheduler, work, jobs)
    elif arguments.jobs > 1:
        with ThreadPoolExecutor(arguments.jobs) as pool:
            try:
                yield from pool.map(work, jobs)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
    else:
        for job in jobs:
            yield in_this_process(job, on_terminal)
            gc.collect(1)
