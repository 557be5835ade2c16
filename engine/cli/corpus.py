"""Many inputs: one after another, in worker processes, or on a Dask cluster. Results come in the inputs' order."""

import gc
import pickle
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tqdm import tqdm

from irlog import cache
from irlog.cli.job import Console, Job
from irlog.cli.worker import Outcome, in_this_process, in_worker
from irlog.program import library
from irlog.program.includes import gather
from irlog.program.source import code_version

_MOST_REMEMBERED = 1_000_000
"""Characters of output. An input with more to say is simply done again."""
_NO_BEARING = ("inputs", "jobs", "skip_done", "scheduler")


def run_corpus(jobs: Sequence[Job], arguments: Namespace, console: Console) -> int:
    recipe = _recipe(arguments, console)
    earlier = [cache.find(_key(job, recipe)) if arguments.skip_done else None for job in jobs]
    outcomes = _outcomes([job for job, done in zip(jobs, earlier) if not done], arguments, console.on_terminal)
    tally: Counter[str] = Counter(done=0, failed=0)
    status = 0
    with tqdm(total=len(jobs), unit="input", file=console.err, leave=False, disable=None) as bar:
        for job, done in zip(jobs, earlier):
            outcome: Outcome = pickle.loads(done) if done else next(outcomes)
            if not done and not outcome.status and len(outcome.out) < _MOST_REMEMBERED:
                cache.store(_key(job, recipe), pickle.dumps(outcome))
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


def _recipe(arguments: Namespace, console: Console) -> str:
    """All that a result depends on, besides the input."""
    files = [*map(library.find_pass, arguments.rules), *map(Path, arguments.extras)]
    options = {name: value for name, value in vars(arguments).items() if name not in _NO_BEARING}
    texts = [source.text for source in gather(files).values()]
    shipped = sorted(path for path in library.SHIPPED.rglob("*.lp"))
    return ascii(
        [code_version(), str(Path.cwd()), options, console.on_terminal, texts, _stamps(*shipped, arguments.feeds)]
    )


def _key(job: Job, recipe: str) -> str:
    return ascii([recipe, job.name, _stamps(job.name, job.target)])


def _stamps(*paths: str | Path | None) -> list[object]:
    files = [file for path in paths if path for file in (Path(path), *sorted(Path(path).rglob("*"))) if file.is_file()]
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
