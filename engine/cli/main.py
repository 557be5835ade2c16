"""The choice of what to do. Each mode is imported only when it is asked for."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from irlog.cli.inputs import find_jobs
from irlog.cli.job import Console, complain, run_job
from irlog.cli.options import parser
from irlog.errors import IrlogError, UsageError
from irlog.program import library

_ONE_INPUT_ONLY = ("watch", "report", "dump", "export_facts")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_intermixed_args(argv)
    console = Console(sys.stdout, sys.stderr, sys.stdout.isatty())
    try:
        return _dispatch(arguments, console)
    except IrlogError as error:
        return complain(error, console)


def _dispatch(arguments: Namespace, console: Console) -> int:
    if arguments.list is not None or arguments.copy:
        from irlog.cli.catalogue import copy_out, print_catalogue

        if arguments.copy:
            copy_out(arguments.copy, arguments.output, console)
        else:
            print_catalogue(arguments.list, console)
        return 0
    if not arguments.inputs:
        raise UsageError("name an input; see --help")
    if arguments.test or arguments.update:
        from irlog.cli.rule_tests import run_tests

        return run_tests(arguments, console)
    if not (arguments.rules or arguments.query or arguments.why or arguments.report or arguments.show):
        raise UsageError(f"say what to run with --rules: your own file, or one of {', '.join(library.passes())}")
    for rules in arguments.rules:
        library.find_pass(rules)
    jobs = find_jobs(arguments)
    if len(jobs) > 1:
        for option in (option for option in _ONE_INPUT_ONLY if getattr(arguments, option)):
            raise UsageError(f"--{option.replace('_', '-')} takes one input")
    if arguments.watch:
        from irlog.cli.watch import watch

        return watch(jobs[0], console)
    if len(jobs) == 1 and not (arguments.scheduler or arguments.skip_done):
        return run_job(jobs[0], console)
    from irlog.cli.corpus import run_corpus

    return run_corpus(jobs, arguments, console)
