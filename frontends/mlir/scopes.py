"""Binding the names of values and blocks. A name may be used before it is defined, in its region or one inside."""

from dataclasses import dataclass, field

from xdsl.ir import Attribute

from irlog.frontends.mlir.scanning import USE, fault
from irlog.frontends.mlir.tree import Block, Op, Value


@dataclass
class _Scope:
    values: dict[str, Value] = field(default_factory=dict)
    types: dict[str, Attribute] = field(default_factory=dict)
    uses: list[tuple[Op, int, str, int]] = field(default_factory=list)
    """An op, the index of an operand, its name, and where that stands."""
    inner_names: set[str] = field(default_factory=set)
    """Those of the values in the regions that have closed inside it."""
    blocks: dict[str, Block] = field(default_factory=dict)
    awaited: dict[str, int] = field(default_factory=dict)
    """The blocks that have been branched to, and not yet labelled."""


_UNBOUND = Value.__new__(Value)


class Scopes:
    def __init__(self, text: str) -> None:
        self._text = text
        self._open = [_Scope()]

    def enter(self) -> None:
        self._open.append(_Scope())

    def leave(self) -> None:
        scope = self._open.pop()
        for name, at in scope.awaited.items():
            raise fault(self._text, at, f"there is no block {name} in this region")
        if self._open:
            self._open[-1].inner_names.update(scope.values, scope.inner_names)
        for use in scope.uses:
            op, index, name, at = use
            if value := scope.values.get(name):
                op.operands[index] = value
            elif self._open:
                self._open[-1].uses.append(use)
            else:
                raise fault(self._text, at, f"{name} is not defined")

    def define(self, value: Value, type: Attribute) -> Value:
        scope, name = self._open[-1], value.name.removesuffix("#0")
        if name in scope.values:
            raise fault(self._text, value.at, f"{name} is defined twice")
        for outer in self._open:
            if name in outer.values:
                outer.values[name].ambiguous_until = len(self._text)
        if name in scope.inner_names:
            value.ambiguous_until = value.at
        scope.values[name], scope.types[name] = value, type
        return value

    def use(self, op: Op, places: list[int]) -> None:
        """Give the op the operands that are named at these places, once they are known."""
        op.operands = [_UNBOUND] * len(places)
        self._open[-1].uses += [(op, index, self._name_at(at), at) for index, at in enumerate(places)]

    def type_of(self, use: int) -> Attribute:
        name = self._name_at(use)
        for scope in reversed(self._open):
            if name in scope.types:
                return scope.types[name]
        raise fault(self._text, use, f"{name} is not defined yet")

    def successor(self, name: str, at: int) -> Block:
        scope = self._open[-1]
        if name not in scope.blocks:
            scope.blocks[name], scope.awaited[name] = Block(name), at
        return scope.blocks[name]

    def label(self, name: str, at: int) -> Block:
        block = self.successor(name, at)
        if self._open[-1].awaited.pop(name, None) is None:
            raise fault(self._text, at, f"{name} is defined twice")
        return block

    def _name_at(self, at: int) -> str:
        use = USE.match(self._text, at)
        assert use
        return f"{use[1]}#{int(use[2])}" if use[2] and int(use[2]) else use[1]
