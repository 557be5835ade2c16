"""The outcomes of earlier runs, for `--skip-done`."""

import pickle
from argparse import Namespace
from pathlib import Path

from irlog import cache
from irlog.cli.job import Job
from irlog.cli.worker import Outcome
from irlog.program import library
from irlog.program.includes import gather
from irlog.program.source import code_version

_MOST_REMEMBERED = 1_000_000
"""Characters of output. An input with more to say is simply done again."""
_NO_BEARING = ("inputs", "jobs", "skip_done", "scheduler")


class Ledger:
    def __init__(self, arguments: Namespace, on_terminal: bool) -> None:
        files = [*map(library.find_pass, arguments.rules), *map(Path, arguments.extras)]
        options = {name: value for name, value in vars(arguments).items() if name not in _NO_BEARING}
        texts = [source.text for source in gather(files).values()]
        stamps = _stamps(*sorted(library.SHIPPED.rglob("*.lp")), arguments.feeds)
        self._recipe = ascii([code_version(), str(Path.cwd()), options, on_terminal, texts, stamps])

    def recall(self, job: Job) -> Outcome | None:
        """The job's outcome, if nothing that it depends on has changed."""
        if not (entry := cache.find(self._key(job))):
            return None
        outcome: Outcome
        outcome, stamps = pickle.loads(entry)
        return outcome if _stamps(*outcome.companions) == stamps else None

    def record(self, job: Job, outcome: Outcome) -> None:
        if not outcome.status and len(outcome.out) < _MOST_REMEMBERED:
            cache.store(self._key(job), pickle.dumps((outcome, _stamps(*outcome.companions))))

    def _key(self, job: Job) -> str:
        return ascii([self._recipe, job.name, _stamps(job.name, job.target)])


def _stamps(*paths: str | Path | None) -> list[object]:
    files = [file for path in paths if path for file in (Path(path), *sorted(Path(path).rglob("*"))) if file.is_file()]
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
