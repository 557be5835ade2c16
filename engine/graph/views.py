"""A graph's functions, blocks and ops as objects, for people to look at."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from irlog.graph.attributes import EFFECTS, Attributes
from irlog.graph.columns import NONE, Lists

if TYPE_CHECKING:
    from irlog.graph.model import Graph


@dataclass(frozen=True, repr=False)
class _View:
    sort: ClassVar[str]
    graph: Graph
    id: int

    def __repr__(self) -> str:
        return f"<{self.sort} {self.name}>"

    @property
    def name(self) -> str:
        return self.graph.outline.names[self.sort][self.id]

    def _names(self, sort: str, lists: Lists) -> list[str]:
        return [self.graph.outline.names[sort][item] for item in lists[self.id]]

    def _optional_values(self, lists: Lists) -> list[str | None]:
        return [None if item == NONE else self.graph.outline.names["value"][item] for item in lists[self.id]]

    def _blocks(self, region: int) -> list[Block]:
        return [Block(self.graph, block) for block in self.graph.outline.region_blocks[region]]


class Op(_View):
    sort = "op"

    @property
    def kind(self) -> str:
        return self.graph.outline.kinds[int(self.graph.outline.op_kind[self.id])]

    @property
    def operands(self) -> list[str | None]:
        return self._optional_values(self.graph.operands)

    @property
    def results(self) -> list[str | None]:
        return self._optional_values(self.graph.results)

    @property
    def attrs(self) -> Attributes:
        return dict(self.graph.outline.op_attrs.get(self.id, {}))

    @property
    def effect(self) -> str:
        return EFFECTS[int(self.graph.outline.op_effect[self.id])]

    @property
    def after(self) -> list[str]:
        return self._names("op", self.graph.after)

    @property
    def cluster(self) -> str | None:
        return self.graph.clusters.name_of(self.id) if self.graph.clusters else None

    @property
    def regions(self) -> list[list[Block]]:
        return [self._blocks(region) for region in self.graph.outline.op_regions[self.id]]


class Block(_View):
    sort = "block"

    @property
    def ops(self) -> list[Op]:
        return [Op(self.graph, op) for op in self.graph.outline.block_ops[self.id] if self.graph.alive[op]]

    @property
    def arguments(self) -> list[str]:
        return self._names("value", self.graph.outline.arguments)

    @property
    def yields(self) -> list[str]:
        return self._names("value", self.graph.outline.yields)

    @property
    def successors(self) -> list[str]:
        return self._names("block", self.graph.outline.successors)

    @property
    def attrs(self) -> Attributes:
        return dict(self.graph.outline.block_attrs.get(self.id, {}))


class Function(_View):
    sort = "function"

    @property
    def incasts(self) -> list[str]:
        return self._names("value", self.graph.outline.incasts)

    @property
    def outcasts(self) -> list[str]:
        return self._names("value", self.graph.outline.outcasts)

    @property
    def blocks(self) -> list[Block]:
        outline = self.graph.outline
        return self._blocks(int(outline.block_region[outline.function_entry[self.id]]))
