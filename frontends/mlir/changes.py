"""What the passes did to a module, in terms of its tree. Changes that MLIR would reject are refused here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from irlog.errors import PlanError, UsageError
from irlog.frontends.mlir.reader import Reading
from irlog.frontends.mlir.symbols import Symbols, references, symbol_name
from irlog.frontends.mlir.tree import MODULE, Op, Value, blocks_of
from irlog.graph.columns import NONE
from irlog.graph.model import Graph


@dataclass(frozen=True)
class Changes:
    module: Op
    deleted: set[Op]
    operands: dict[Op, dict[int, Value]]
    """The new ones, by index."""
    clusters: dict[Op, str] | None
    """None unless the passes made clusters."""

    def survivors(self) -> Iterator[tuple[Op, Op]]:
        """Each op that stays, with the module that it is in."""
        pending = [(self.module, self.module)]
        while pending:
            op, module = pending.pop()
            yield op, module
            module = op if op.kind == MODULE else module
            pending += [(each, module) for block in blocks_of(op) for each in block.ops if each not in self.deleted]


def changes(reading: Reading, graph: Graph) -> Changes:
    if len(graph.outline.outcasts.items):
        raise UsageError(
            "outputs cannot be chosen for MLIR that is written back: a function's type says what it returns"
        )
    ops, values, names = reading.ops, reading.values, graph.outline.names
    new = graph.operands
    places = np.flatnonzero(graph.reads & (new.items != reading.graph.operands.items))
    operands: dict[Op, dict[int, Value]] = {}
    for op, index, value in zip(new.owners[places].tolist(), new.indexes[places].tolist(), new.items[places].tolist()):
        if values[value].type != ops[op].operands[index].type:
            raise PlanError(f"the rules make {names['op'][op]} read {names['value'][value]}, which has another type")
        operands.setdefault(ops[op], {})[index] = values[value]
    clusters = None
    if made := graph.clusters:
        clusters = {ops[op]: made.names[made.of_op[op]] for op in np.flatnonzero(made.of_op != NONE).tolist()}
    found = Changes(reading.module, {ops[op] for op in np.flatnonzero(~graph.alive).tolist()}, operands, clusters)
    if any(symbol_name(op) is not None for op in found.deleted):
        _check_symbols(found)
    return found


def _check_symbols(found: Changes) -> None:
    symbols = Symbols()
    for op, module in found.survivors():
        for reference in references(op.attrs):
            if symbols.find(module, reference) in found.deleted:
                raise PlanError(f"the rules delete {reference}, which a {op.kind} op still refers to")
