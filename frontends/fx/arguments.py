"""A node's arguments, split into operands and attributes with no distinction lost."""

from collections.abc import Container
from enum import Enum
from types import EllipsisType

import torch
from torch.fx import Node

_PLAIN = {bool, int, float, str, type(None)}
_PRINTED = torch.dtype, torch.device, torch.layout, torch.memory_format, torch.qscheme, complex, EllipsisType, Enum


class Arguments:
    def __init__(self, regions: Container[Node]) -> None:
        """`regions` are the nodes that fetch subgraphs, which are no operands."""
        self._regions = regions
        self.operands: list[Node] = []
        """In the order of `torch.fx.map_arg`."""
        self.attrs: dict[str, object] = {}
        self.spelling: list[str] = []
        """The types that the attributes do not show: `x[0, 1]` is not `x[[0, 1]]`."""
        self.opaque = False
        """Whether there is an object, such as a tensor or a function, that could hold or do anything."""

    def add(self, name: str, value: object) -> range:
        """Returns the indexes of the operands in the argument."""
        first = len(self.operands)
        if isinstance(value, Node) and value not in self._regions:
            self.operands.append(value)
        else:
            self.attrs[name] = self._plain(value)
        return range(first, len(self.operands))

    def _plain(self, value: object) -> object:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, Node):
            if value in self._regions:
                return {"region": True}
            self.operands.append(value)
            return {"operand": len(self.operands) - 1}
        self.spelling.append(type(value).__name__)
        if isinstance(value, list | tuple):
            return list(map(self._plain, value))
        if isinstance(value, slice):
            return list(map(self._plain, (value.start, value.stop, value.step)))
        if isinstance(value, dict):
            return [[self._plain(key), self._plain(item)] for key, item in value.items()]
        if isinstance(value, _PRINTED):
            return str(value)
        if isinstance(value, float):
            return float(value)
        self.opaque = True
        return {"object": id(value)}
