"""What the reader notes for the writer: which node each op is, and which module it is in."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from torch.export import ExportedProgram
from torch.fx import GraphModule, Node, map_arg

Program: TypeAlias = GraphModule | ExportedProgram


@dataclass
class Body:
    """The top module, or a subgraph that a higher-order op holds as a region."""

    module: GraphModule
    prefix: str = ""
    """What stands before the names of its nodes, to make them unique."""
    ops: dict[int, Node] = field(default_factory=dict)
    regions: dict[Node, Body] = field(default_factory=dict)
    """By the `get_attr` node that fetches each. Those nodes are not ops: they go wherever their reader does."""

    @property
    def inputs(self) -> list[Node]:
        return list(self.module.graph.find_nodes(op="placeholder"))

    @property
    def returned(self) -> list[Node]:
        """The nodes that it returns, in order and with repeats."""
        found: list[Node] = []
        for output in self.module.graph.find_nodes(op="output"):
            map_arg(output.args, found.append)
        return found

    def names(self, nodes: list[Node]) -> list[str]:
        return [self.prefix + node.name for node in nodes]
