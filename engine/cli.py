"""The `analyze` command."""

import argparse
import gc
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from irlog.api import analyze, load
from irlog.clock import Clock
from irlog.equivalence import QUESTIONS, Query, query_facts
from irlog.errors import InputError, IrlogError, UsageError
from irlog.program import library
from irlog.report.printers import PRINTERS, printable
from irlog.report.progress import progress
from irlog.solvers import SOLVERS

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def run() -> None:
    """The entry point of the process."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    gc.disable()  # Graphs are millions of objects with no cycles, and scanning them would double the time.
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _PIPE_CLOSED
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status: the worst over the inputs, each of which is tried."""
    arguments = _parser().parse_intermixed_args(argv)
    try:
        for rules in arguments.rules:
            library.find_pass(rules)
        targets = _targets(arguments.inputs, arguments.output)
    except IrlogError as error:
        return _complain(error)
    status = 0
    for number, (name, target) in enumerate(zip(arguments.inputs, targets), 1):
        several = len(targets) > 1
        try:
            _process(name, target, f"[{number}/{len(targets)}] " * several + printable(name), arguments)
        except IrlogError as error:
            status = max(status, _complain(error, name if several and not isinstance(error, InputError) else ""))
        except MemoryError:
            status = max(status, _complain(InputError("out of memory"), name))
        if several:
            gc.collect()
    return status


def _process(name: str, target: Path | None, label: str, arguments: argparse.Namespace) -> None:
    clock = Clock()
    with progress(label, clock):
        source: object = name
        given = None
        if arguments.compare:
            with clock.stage("read"):
                source = graph = load(name)
            id_map = dict(arguments.map) if arguments.map or arguments.deep else None
            given = query_facts(graph, [Query(a, b, id_map, each) for a, b in arguments.compare for each in QUESTIONS])
        result = analyze(
            source,
            arguments.rules,
            arguments.solver,
            show=arguments.show,
            constants=dict(arguments.constants),
            with_rules=arguments.with_rules,
            outputs=arguments.outputs,
            given=given,
            clock=clock,
        )
        if target:
            result.save(target)
    PRINTERS[arguments.format](name, result, sys.stdout)


def _targets(inputs: Sequence[str], output: str | None) -> list[Path | None]:
    """Where each input's graph goes."""
    if output is None:
        return [None] * len(inputs)
    if len(inputs) == 1 and not Path(output).is_dir() and not output.endswith(("/", os.sep)):
        folder, targets = Path(output).parent, [Path(output)]
    else:
        folder, targets = Path(output), [Path(output, Path(name).name) for name in inputs]
    for name, times in Counter(target.name.casefold() for target in targets).items():
        if times > 1:
            raise UsageError(f"several inputs are named {name}, and would overwrite each other in {output}")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"cannot write into {folder}: it is not a folder")
    return [*targets]


def _complain(error: IrlogError, about: str = "") -> int:
    message = "\n".join(map(printable, str(error).expandtabs().split("\n")))
    print(f"analyze: error: {printable(about)}{': ' * bool(about)}{message}", file=sys.stderr)
    return error.status


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="analyze",
        description="Run compiler passes that are written as logic rules.",
        epilog="Exit status: 0 done; 1 a rule reported an error, or a check failed; 2 bad usage, input or rule file.",
    )
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a graph, or a folder of .facts files")
    add(
        "--rules",
        action="append",
        required=True,
        metavar="NAME|FILE",
        help=f"a pass: your own .lp file, or one of {', '.join(library.passes())}; passes run in order",
    )
    add("-o", "--output", metavar="PATH", help="write the graph here; with several inputs, a folder")
    add("--show", action="append", default=[], metavar="PREDICATE", help="also report this relation")
    add(
        "-c",
        "--const",
        dest="constants",
        action="append",
        default=[],
        type=_pair,
        metavar="NAME=VALUE",
        help="set a #const",
    )
    add(
        "--with",
        dest="with_rules",
        action="append",
        default=[],
        metavar="FILE",
        help="join rules to every pass",
    )
    add("--outputs", action="extend", type=_names, metavar="NAME,...", help="the values to keep as outcasts")
    add("--format", type=str.lower, choices=PRINTERS, default="table", help="how to report (default: table)")
    add("--solver", type=str.lower, choices=SOLVERS, default="auto", help="default: auto, by the input's size")
    add = parser.add_argument_group("questions for --rules equivalence").add_argument
    add("--compare", nargs=2, action="append", metavar=("A", "B"), help="two ops or two blocks; may be repeated")
    add("--deep", action="store_true", help="compare operands by their producers")
    add(
        "--map", action="append", default=[], type=_pair, metavar="LEFT=RIGHT", help="pair two operands; implies --deep"
    )
    return parser
