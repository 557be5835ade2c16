"""What a run gives back."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from irlog import formats
from irlog.clock import Clock
from irlog.errors import OutputError, UsageError
from irlog.files import replacing
from irlog.graph.model import Graph
from irlog.passes import PassResult
from irlog.report.naming import Row

if TYPE_CHECKING:
    from irlog.inquiry.datalog import Datalog

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Result:
    """Its methods import what they need when they are called, so that ordinary runs start sooner."""

    passes: list[PassResult]
    ops_before: int
    graph: Graph | None
    """The graph after the last pass. A folder of facts has none."""
    original: Graph | None = field(repr=False)
    clock: Clock = field(repr=False)
    adopted: bool = field(repr=False)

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
        graph = self._graphs("write")[1]
        with self.clock.stage("write"), _writing(path):
            formats.check_output(graph, Path(path))
            formats.origin(graph).save(graph, Path(path))

    def check(self, inputs: Mapping[str, Any] | None = None, tolerance: float = 0) -> None:
        """Run the program before and after on the same inputs, and raise `CheckError` if an output differs.

        Inputs that are not given are generated. With no tolerance, outputs must be equal bit for bit.
        """
        from irlog.edits.behaviour import check_behaviour

        check_behaviour(*self._graphs("run"), inputs or {}, tolerance)

    def why(self, atom: str) -> str:
        """A proof of an atom such as `live("conv1")`, or where each rule for it fails."""
        from irlog.inquiry.why import why

        return why([each.reported for each in self.passes], atom)

    def query(self, body: str) -> list[Row]:
        """The values of the variables of a rule's body, such as `dead(Op), kind(Op, Kind)`."""
        from irlog.inquiry.queries import query

        return query([each.reported for each in self.passes], body).rows

    def datalog(self) -> Datalog:
        """A pyDatalog engine of its own, over the graph's facts and the passes' relations."""
        from irlog.inquiry.datalog import Datalog

        return Datalog(self.passes)

    def dump(self, path: PathLike) -> None:
        """Write the pass's facts and rules as one program for stock clingo."""
        from irlog.inquiry.exports import clingo_program

        with _writing(path), replacing(Path(path)) as stream:
            stream.writelines(part.encode() for part in clingo_program(self._only_pass().reported))

    def export_facts(self, folder: PathLike) -> None:
        """Write the facts that the pass reads, and the relations that it shows, as `.facts` files."""
        from irlog.inquiry.exports import export_facts

        with _writing(folder):
            export_facts(self._only_pass(), Path(folder))

    def report(self, path: PathLike) -> None:
        """Draw the graph and the edits, as an `.html` page or a `.dot` file."""
        from irlog.pictures import drawing

        text = drawing(Path(path).suffix, self.passes, *self._graphs("draw"))
        with _writing(path), replacing(Path(path)) as stream:
            stream.write(text.encode(errors="backslashreplace"))

    def _repr_html_(self) -> str:
        from irlog.pictures.notebook import notebook_html

        return notebook_html(self.passes, self.original, self.graph)

    def _graphs(self, verb: str) -> tuple[Graph, Graph]:
        if self.original is None or self.graph is None:
            raise UsageError(f"a folder of facts is not a graph, so there is nothing to {verb}")
        return self.original, self.graph

    def _only_pass(self) -> PassResult:
        if len(self.passes) != 1:
            raise UsageError("facts and rules are exported for one pass at a time")
        return self.passes[0]


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise OutputError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from None
