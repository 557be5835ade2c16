"""Running again whenever a rule file is saved, on the graph that was read once."""

import gc
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep

from irlog.api import open_source
from irlog.cli.job import Console, Job, complain
from irlog.clock import Clock
from irlog.errors import IrlogError
from irlog.program import library
from irlog.program.includes import gather
from irlog.report.printers import PRINTERS, print_changes

_POLL = 0.03


def watch(job: Job, console: Console) -> int:
    source, arguments, previous = open_source(job.name), job.arguments, None
    roots = [*map(library.find_pass, arguments.rules), *map(Path, arguments.extras)]
    files = set(roots)
    while True:
        start, seen = monotonic(), _contents(files)
        with suppress(IrlogError):  # The run reports it.
            files.update(gather(roots))
        seen = _contents(files) | seen
        try:
            sheet = job.finish(job.analyze(source, console, Clock(arguments.profile)))
            if previous and arguments.format == "table":
                print_changes(previous, sheet, console.out, console.on_terminal)
            else:
                PRINTERS[arguments.format](sheet, console.out, console.on_terminal)
            previous = sheet
        except IrlogError as error:
            complain(error, console)
        console.out.flush()
        print(f"-- {monotonic() - start:.2f} s; watching the rules; Ctrl-C stops", file=console.err, flush=True)
        gc.collect(1)
        _wait_for_a_save(seen)


def _wait_for_a_save(seen: dict[Path, bytes | None]) -> None:
    """An editor may empty a file before it writes it, so the change must last."""
    before = now = seen
    while now == seen or now != before:
        sleep(_POLL)
        before, now = now, _contents(seen)


def _contents(files: Iterable[Path]) -> dict[Path, bytes | None]:
    contents: dict[Path, bytes | None] = dict.fromkeys(files)
    for path in contents:
        with suppress(OSError):
            contents[path] = path.read_bytes()
    return contents
