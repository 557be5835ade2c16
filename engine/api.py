"""Loading a graph, and running passes on it."""

import gc
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from irlog import formats
from irlog.clock import Clock
from irlog.errors import InputError, RuleWarning, UsageError
from irlog.facts.plain import term_of
from irlog.facts.tables import FactSource
from irlog.facts.terms import Symbol, text
from irlog.graph.model import Graph
from irlog.graph.outputs import with_outcasts
from irlog.passes import Pass
from irlog.program import lint
from irlog.program.link import Options, link
from irlog.result import PathLike, Result
from irlog.subject import Subject

Given: TypeAlias = Mapping[str, Iterable[Sequence[object]]]


@contextmanager
def _without_collections() -> Iterator[None]:
    """Graphs are millions of objects with no cycles. Scanning them again and again would take more than linear time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collections()
def load(source: object) -> Graph:
    """Read a graph from a path, or from a frontend's own object, such as an `onnx.ModelProto`."""
    loaded = open_source(source)
    if isinstance(loaded, FactSource):
        raise InputError(f"{source} holds facts, not a graph; give its path to `analyze`")
    return loaded


@_without_collections()
def analyze(
    source: object,
    rules: PathLike | Sequence[PathLike],
    solver: str = "auto",
    *,
    show: str | Sequence[str] = (),
    constants: Mapping[str, object] | None = None,
    with_rules: PathLike | Sequence[PathLike] = (),
    outputs: str | Sequence[str] | None = None,
    given: Given | None = None,
    patience: float = 1,
    warn: Callable[[str], object] | None = None,
    clock: Clock | None = None,
) -> Result:
    """Run passes on a `Graph`, a path, or a frontend's own object. The source is left untouched.

    Each of `rules` is a shipped name or a rule file. `show` names more predicates to report, `constants` sets
    `#const`s, `with_rules` are joined to every pass, and `outputs` names the values to keep as outcasts.
    `given` adds facts: for each predicate's name, rows of integers, strings and tuples. `patience` scales the
    limits on recursions that might never end, and 0 lifts them. Warnings about the rules go to `warn`, or else
    become `RuleWarning`s.
    """
    clock = clock or Clock()
    values = tuple((name, str(value)) for name, value in (constants or {}).items())
    options = Options(tuple(map(Path, _several(with_rules))), values, tuple(_several(show)), _facts_text(given or {}))
    with clock.stage("read"):
        loaded = open_source(source)
    ops_before = loaded.op_count if isinstance(loaded, Graph) else 0
    if outputs is not None:
        if isinstance(loaded, FactSource):
            raise UsageError("a folder of facts has no outputs to choose")
        loaded = with_outcasts(loaded, _several(outputs))
    first = subject = Subject.of(loaded)
    with clock.stage("compile"):
        programs = [
            link(each if isinstance(each, str) else Path(each), first.schema, options) for each in _several(rules)
        ]
        kinds = first.graph.outline.kinds if first.graph else []
        for finding in lint.check(tuple(programs), options.show) + lint.miscased_kinds(programs, kinds):
            if warn:
                warn(str(finding))
            else:
                warnings.warn(str(finding), RuleWarning, stacklevel=3)
    passes = []
    for program in programs:
        clock.task = program.name
        try:
            found, subject = Pass(program, subject, solver, patience).run(clock)
        except RecursionError:
            raise InputError("an attribute or a term is nested too deeply") from None
        passes.append(found)
    clock.task = ""
    adopted = not isinstance(source, Graph | FactSource | str | os.PathLike)
    return Result(passes, ops_before, subject.graph, first.graph, clock, adopted)


def open_source(source: object) -> Graph | FactSource:
    if isinstance(source, Graph | FactSource):
        return source
    if not isinstance(source, str | os.PathLike):
        return formats.adopt(source)
    try:
        return formats.read(Path(source))
    except InputError as error:
        message = str(error)
        raise InputError(message if str(Path(source)) in message else f"{source}: {message}") from None


def _facts_text(given: Given) -> str:
    return "".join(f"{text(Symbol(name, tuple(map(term_of, row))))}.\n" for name, rows in given.items() for row in rows)


def _several(given: PathLike | Iterable[PathLike]) -> list[Any]:
    """One name or path stands for a list of it."""
    return [given] if isinstance(given, str | os.PathLike) else list(given)
