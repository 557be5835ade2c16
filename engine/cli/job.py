"""All that the command does for one input."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from irlog.api import analyze, load, open_source
from irlog.clock import Clock
from irlog.equivalence import QUESTIONS, Query, query_facts
from irlog.errors import InputError, IrlogError, StoppedError
from irlog.passes import Pass
from irlog.program.library import NO_RULES
from irlog.report.printable import printable, printable_lines
from irlog.report.printers import PRINTERS, Sheet
from irlog.report.progress import progress
from irlog.result import Result


class Console(NamedTuple):
    out: TextIO
    err: TextIO
    on_terminal: bool


@dataclass(frozen=True)
class Job:
    name: str
    target: Path | None
    arguments: Namespace

    def analyze(self, source: object, console: Console, clock: Clock) -> Result:
        arguments, given = self.arguments, None
        if arguments.compare:
            source = load(source)
            id_map = dict(arguments.map) if arguments.map or arguments.deep else None
            given = query_facts(source, [Query(a, b, id_map, each) for a, b in arguments.compare for each in QUESTIONS])
        return analyze(
            source,
            arguments.rules or NO_RULES,
            arguments.solver,
            show=arguments.show,
            constants=dict(arguments.const),
            with_rules=arguments.extras,
            outputs=arguments.outputs,
            given=given,
            patience=arguments.patience,
            warn=lambda warning: print(f"analyze: warning: {printable_lines(warning)}", file=console.err),
            clock=clock,
        )

    def finish(self, result: Result) -> Sheet:
        """Check, write and inquire."""
        arguments = self.arguments
        sheet = self.inquire([each.reported for each in result.passes], result)
        if arguments.report:  # Before the check, since a picture helps most when that fails.
            result.report(arguments.report)
        if arguments.check or arguments.feeds:
            result.check(_feeds(arguments.feeds), arguments.tolerance)
        if arguments.dump:
            result.dump(arguments.dump)
        if arguments.export_facts:
            result.export_facts(arguments.export_facts)
        if self.target:
            result.save(self.target)
        return sheet

    def inquire(self, solved: Sequence[Pass], result: Result | None) -> Sheet:
        sheet = Sheet(self.name, result)
        if self.arguments.why or self.arguments.query:
            from irlog.inquiry.queries import query
            from irlog.inquiry.why import why

            sheet.proofs = {atom: why(solved, atom) for atom in self.arguments.why}
            sheet.answers = {body: query(solved, body) for body in self.arguments.query}
        return sheet


def run_job(job: Job, console: Console, among_others: bool = False) -> int:
    """Returns the exit status."""
    clock, show = Clock(job.arguments.profile), PRINTERS[job.arguments.format]
    try:
        try:
            with progress(printable(job.name), clock, enabled=not among_others):
                with clock.stage("read"):
                    source = open_source(job.name)
                sheet = job.finish(job.analyze(source, console, clock))
        except StoppedError as error:
            if error.stopped and (job.arguments.why or job.arguments.query):  # That is when they are needed most.
                show(job.inquire([error.stopped], None), console.out, console.on_terminal)
            raise
        show(sheet, console.out, console.on_terminal)
    except IrlogError as error:
        return complain(error, console, job.name if among_others and not isinstance(error, InputError) else "")
    except MemoryError as error:
        detail = str(error) if str(error).startswith("while") else f"in the stage {clock.last!r}"
        return complain(InputError(f"out of memory, {detail}"), console, job.name)
    return 0


def complain(error: IrlogError, console: Console, about: str = "") -> int:
    print(f"analyze: error: {printable(about)}{': ' * bool(about)}{printable_lines(str(error))}", file=console.err)
    return error.status


def _feeds(path: str | None) -> dict[str, Any]:
    if path is None:
        return {}
    from zipfile import BadZipFile

    try:
        with np.load(path, allow_pickle=False) as archive:
            return dict(archive)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"cannot read {path} as named arrays, as numpy.savez writes them: {error}") from None
