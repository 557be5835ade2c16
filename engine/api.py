"""The Python API."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from irlog import formats
from irlog.clock import Clock
from irlog.errors import InputError, OutputError, UsageError
from irlog.facts.plain import term_of
from irlog.facts.tables import FactSource
from irlog.facts.terms import Symbol, text
from irlog.graph.model import Graph
from irlog.graph.outputs import with_outcasts
from irlog.lowering import Lowering
from irlog.passes import PassResult, run_on_facts, run_on_graph
from irlog.program.link import Options, check_options, link
from irlog.report.naming import Row

PathLike: TypeAlias = "str | os.PathLike[str]"
Given: TypeAlias = Mapping[str, Iterable[Sequence[object]]]


@dataclass(frozen=True)
class Result:
    passes: list[PassResult]
    ops_before: int
    graph: Graph | None
    """The graph after the last pass. A folder of facts has none."""
    clock: Clock = field(repr=False)
    adopted: bool = field(repr=False, default=False)

    @property
    def ops_after(self) -> int:
        return self.graph.op_count if self.graph else 0

    @property
    def seconds(self) -> dict[str, float]:
        return dict(self.clock.seconds)

    @cached_property
    def relations(self) -> dict[str, list[Row]]:
        """The rows that the passes show, over all of them."""
        merged: dict[str, list[Row]] = {}
        for each in self.passes:
            for name, rows in each.relations.items():
                merged[name] = list(dict.fromkeys(merged[name] + rows)) if name in merged else rows
        return merged

    @cached_property
    def output(self) -> Any:
        """The rewritten program: a frontend's own object if the source was one, and otherwise the `Graph`."""
        return formats.origin(self.graph).rewrite(self.graph) if self.graph and self.adopted else self.graph

    def save(self, path: PathLike) -> None:
        """Write the graph in the format that it came in. A failure leaves an existing file as it was."""
        if self.graph is None:
            raise UsageError("a folder of facts is not a graph, so there is nothing to write")
        with self.clock.stage("write"):
            formats.check_output(self.graph, Path(path))
            try:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                formats.origin(self.graph).save(self.graph, Path(path))
            except OSError as error:
                raise OutputError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from None


def load(source: object) -> Graph:
    """Read a graph from a path, or from a frontend's own object, such as an `onnx.ModelProto`."""
    loaded = _open(source)
    if isinstance(loaded, FactSource):
        raise InputError(f"{source} holds facts, not a graph; give its path to `analyze`")
    return loaded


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
    clock: Clock | None = None,
) -> Result:
    """Run passes on a `Graph`, a path, or a frontend's own object. The source is left untouched.

    Each of `rules` is a shipped name or a rule file. `show` names more predicates to report, `constants` sets
    `#const`s, `with_rules` are joined to every pass, and `outputs` names the values to keep as outcasts.
    `given` adds facts: for each predicate's name, rows of integers, strings and tuples.
    """
    clock = clock or Clock()
    values = tuple((name, str(value)) for name, value in (constants or {}).items())
    options = Options(tuple(map(Path, _several(with_rules))), values, tuple(_several(show)), _facts_text(given or {}))
    with clock.stage("read"):
        loaded = _open(source)
    with clock.stage("compile"):
        schema = loaded.outline.dialect if isinstance(loaded, Graph) else loaded.arities
        programs = [link(each if isinstance(each, str) else Path(each), schema, options) for each in _several(rules)]
        check_options(programs, options)
    if isinstance(loaded, FactSource):
        if outputs is not None:
            raise UsageError("a folder of facts has no outputs to choose")
        return Result([run_on_facts(program, loaded, solver, clock) for program in programs], 0, None, clock)

    graph = loaded if outputs is None else with_outcasts(loaded, _several(outputs))
    lowering, passes = Lowering(graph), []
    for program in programs:
        clock.task = program.name
        found, graph = run_on_graph(program, graph, lowering, solver, clock)
        passes.append(found)
    clock.task = ""
    return Result(passes, loaded.op_count, graph, clock, not isinstance(source, Graph | str | os.PathLike))


def _facts_text(given: Given) -> str:
    return "".join(f"{text(Symbol(name, tuple(map(term_of, row))))}.\n" for name, rows in given.items() for row in rows)


def _open(source: object) -> Graph | FactSource:
    if isinstance(source, Graph):
        return source
    if not isinstance(source, str | os.PathLike):
        return formats.adopt(source)
    try:
        return formats.read(Path(source))
    except InputError as error:
        message = str(error)
        raise InputError(message if str(Path(source)) in message else f"{source}: {message}") from None


def _several(given: PathLike | Iterable[PathLike]) -> list[Any]:
    """One name or path stands for a list of it."""
    return [given] if isinstance(given, str | os.PathLike) else list(given)
