"""What rules run on: a graph, or an input that is relations already."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from irlog.clock import Clock
from irlog.facts.entities import Entities
from irlog.facts.tables import Facts, FactSource
from irlog.graph.model import Graph
from irlog.lowering import Lowering
from irlog.program.link import Program


@dataclass(frozen=True, eq=False)
class Subject:
    source: Graph | FactSource
    lowering: Lowering | None

    @staticmethod
    def of(source: Graph | FactSource) -> Subject:
        return Subject(source, Lowering(source) if isinstance(source, Graph) else None)

    @property
    def graph(self) -> Graph | None:
        return self.source if isinstance(self.source, Graph) else None

    @property
    def entities(self) -> Entities | None:
        return self.lowering.entities if self.lowering else None

    @property
    def schema(self) -> str | Path | Mapping[str, int | None]:
        return self.source.outline.dialect if isinstance(self.source, Graph) else self.source.arities

    def facts(self, program: Program, clock: Clock) -> Facts:
        if isinstance(self.source, FactSource):
            with clock.stage("read"):
                return self.source.facts(program.demand)
        assert self.lowering
        with clock.stage("lower"):
            return self.lowering.facts(self.source, program)
