"""Building the graph of a module. The module's body is one function, and the body of each function in it another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from irlog.errors import InputError
from irlog.frontends.mlir.symbols import Symbols, symbol_name
from irlog.frontends.mlir.tree import MODULE, Block, Op, Value, blocks_of
from irlog.graph.builder import Builder
from irlog.graph.model import Graph
from irlog.graph.names import UniqueNames

_T = TypeVar("_T")
_FUNCTIONS = ("func.func", "llvm.func")


@dataclass(frozen=True)
class Reading:
    """A module, its graph, and what the graph's ids stand for."""

    module: Op
    graph: Graph
    ops: list[Op]
    values: list[Value]


@dataclass
class _Function:
    name: str
    module: Op
    """The module in which its symbols are looked up."""
    blocks: list[Block]


class Reader:
    def __init__(self, module: Op) -> None:
        if [len(region) for region in module.regions] not in ([0], [1]):
            raise InputError("a module must have one region of one block")
        self._module, self._builder, self._symbols = module, Builder("mlir"), Symbols()
        self._ops: list[Op] = []
        found = list(_functions(module, ""))
        names = UniqueNames(name for name, _, _ in found)
        self._functions = {module: _Function(names.claim_spare("module", "top"), module, module.regions[0])}
        self._functions |= {op: _Function(names.claim(name, "module"), home, op.regions[0]) for name, home, op in found}

    def read(self) -> Reading:
        blocks = {function.name: list(self._blocks(function.blocks)) for function in self._functions.values()}
        ops = {name: [op for block in found for op in block.ops] for name, found in blocks.items()}
        values = {
            name: [value for block in found for value in block.arguments]
            + [value for op in ops[name] for value in op.results]
            for name, found in blocks.items()
        }
        self._value_names = _named({name: [(each, each.name) for each in found] for name, found in values.items()}, "%")
        self._block_names = _named(
            {name: [(each, each.name) for each in found] for name, found in blocks.items()}, "^entry"
        )
        self._op_names: Counter[str] = Counter()
        for function in self._functions.values():
            self._function = function
            self._own = {value: self._value_names[value] for value in values[function.name]}
            incasts = [self._own[value] for entry in function.blocks[:1] for value in entry.arguments]
            with self._builder.function(function.name, incasts):
                self._region(function.blocks, function.module, is_body=True)
        by_name = {name: value for value, name in self._value_names.items()}
        graph = self._builder.build(lambda: {name: value.type for name, value in by_name.items()})
        return Reading(self._module, graph, self._ops, [by_name[name] for name in graph.outline.names["value"]])

    def _blocks(self, blocks: list[Block]) -> Iterator[Block]:
        """Those of one function, at any depth."""
        for block in blocks:
            yield block
            for op in block.ops:
                if op.regions and op not in self._functions:
                    yield from self._blocks(list(blocks_of(op)))

    def _region(self, blocks: list[Block], module: Op, *, is_body: bool = False) -> None:
        for block in blocks:
            self._builder.block(
                self._block_names[block],
                [self._block_names[successor] for op in block.ops for successor in op.successors],
                arguments=[] if is_body and block is blocks[0] else [self._own[value] for value in block.arguments],
            )
            for op in block.ops:
                self._op(op, module)

    def _op(self, op: Op, module: Op) -> None:
        own, attrs, body = self._own, op.attrs, self._functions.get(op)
        results = [own[value] for value in op.results]
        name = results[0].removesuffix("#0") if results else self._name_of(op)
        try:
            operands = [own[value] for value in op.operands]
        except KeyError as error:
            raise InputError(f"{name} uses {error.args[0].name}, which is defined outside its function") from None
        callee = self._symbols.find(module, symbol) if isinstance(symbol := attrs.get("callee"), str) else None
        self._ops.append(op)
        self._builder.op(
            name,
            op.kind,
            operands,
            results,
            {**attrs, "body:function": body.name} if body else attrs,
            callee=self._functions[callee].name if callee in self._functions else None,
        )
        for region in () if body else op.regions:
            with self._builder.region():
                self._region(region, op if op.kind == MODULE else module)

    def _name_of(self, op: Op) -> str:
        """For an op with no result to be named after."""
        symbol = symbol_name(op)
        return _numbered(f"{self._function.name}/{op.kind}" if symbol is None else f"@{symbol}", self._op_names)


def _functions(module: Op, prefix: str) -> Iterator[tuple[str, Op, Op]]:
    """The name and module of each function with a body. One inside any other op stays a region of that op."""
    for op in (op for block in blocks_of(module) for op in block.ops):
        name = symbol_name(op)
        if op.kind == MODULE:
            yield from _functions(op, prefix if name is None else f"{prefix}{name}::")
        elif op.kind in _FUNCTIONS and name is not None and len(op.regions) == 1 and op.regions[0]:
            yield prefix + name, module, op


def _named(things: dict[str, list[tuple[_T, str | None]]], nameless: str) -> dict[_T, str]:
    """A name that occurs once stays as it is. Any other is qualified by its function."""
    counts = Counter(name for found in things.values() for _, name in found)
    taken: Counter[str] = Counter()
    return {
        thing: name if name and counts[name] == 1 else _numbered(f"{function}/{name or nameless}", taken)
        for function, found in things.items()
        for thing, name in found
    }


def _numbered(name: str, taken: Counter[str]) -> str:
    """`#` already picks a result from a group, so a repeat is marked with `~`."""
    taken[name] += 1
    return name if taken[name] == 1 else f"{name}~{taken[name]}"
