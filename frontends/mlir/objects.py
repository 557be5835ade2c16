"""Reading and rewriting xDSL's `ModuleOp`."""

from dataclasses import dataclass, replace
from functools import cache
from io import StringIO
from itertools import count
from pathlib import Path

from xdsl import ir
from xdsl.dialects.builtin import Builtin, ModuleOp, StringAttr, UnknownLoc, UnregisteredOp
from xdsl.printer import Printer

from irlog.errors import InputError, UsageError
from irlog.files import replacing
from irlog.frontends.mlir.attributes import plain_attributes, value_type
from irlog.frontends.mlir.changes import changes
from irlog.frontends.mlir.reader import Reader, Reading
from irlog.frontends.mlir.tree import CLUSTER, Block, Op, Value
from irlog.graph.model import Graph


class _Mirror:
    """The tree of a module, and the object that each of its ops and values stands for."""

    def __init__(self, module: ModuleOp) -> None:
        self.module = module
        self.ops: dict[Op, ir.Operation] = {}
        self._values: dict[ir.SSAValue, Value] = {}
        self._numbers, self._type = count(), cache(value_type)
        self.root = self._op(module, {})
        try:
            for op, native in self.ops.items():
                op.operands = [self._values[operand] for operand in native.operands]
        except KeyError:
            raise InputError(f"a {op.kind} op uses a value that the module does not define") from None
        self.values = {value: native for native, value in self._values.items()}

    def _op(self, native: ir.Operation, blocks: dict[ir.Block, Block]) -> Op:
        kind, attributes = native.name, dict(native.attributes)
        if isinstance(native, UnregisteredOp):
            kind = native.op_name.data
            del attributes["op_name__"]
        op = Op(kind, plain_attributes(native.properties, attributes), results=list(map(self._value, native.results)))
        if not blocks.keys() >= set(native.successors):
            raise InputError(f"a {kind} op branches to a block outside its region")
        op.successors = [blocks[successor] for successor in native.successors]
        op.regions = list(map(self._region, native.regions))
        self.ops[op] = native
        return op

    def _region(self, region: ir.Region) -> list[Block]:
        blocks = {each: Block(f"^{each.name_hint or f'bb{index}'}") for index, each in enumerate(region.blocks)}
        for native, block in blocks.items():
            block.arguments = list(map(self._value, native.args))
            block.ops = [self._op(op, blocks) for op in native.ops]
        return list(blocks.values())

    def _value(self, native: ir.SSAValue) -> Value:
        self._values[native] = Value(f"%{native.name_hint or next(self._numbers)}", self._type(native.type))
        return self._values[native]


@dataclass(frozen=True)
class ObjectOrigin:
    mirror: _Mirror
    reading: Reading
    suffixes = (".mlir",)
    records = ("clusters",)

    def rewrite(self, graph: Graph) -> ModuleOp:
        made, mirror = changes(self.reading, graph), self.mirror
        module, values = _copy(mirror.module)
        copies = dict(zip(mirror.module.walk(), module.walk()))
        doomed = []
        for op, _ in made.survivors():
            copy = copies[mirror.ops[op]]
            for index, value in made.operands.get(op, {}).items():
                copy.operands[index] = values[mirror.values[value]]
            if made.clusters is not None:
                copy.attributes.pop(CLUSTER, None)
                if op in made.clusters:
                    copy.attributes[CLUSTER] = StringAttr(made.clusters[op])
            doomed += [each for region in op.regions for block in region for each in block.ops if each in made.deleted]
        for op in doomed:
            copy = copies[mirror.ops[op]]
            copy.detach()  # type: ignore[no-untyped-call]
            copy.drop_all_references()
        return module

    def save(self, graph: Graph, path: Path) -> None:
        module, text = self.rewrite(graph), StringIO()
        arguments = (
            each for op in module.walk() for region in op.regions for block in region.blocks for each in block.args
        )
        located = any(not isinstance(each.location, UnknownLoc) for each in (*module.walk(), *arguments))
        printer = Printer(text, print_generic_format=True, print_debuginfo=located)
        printer.print_op(module)
        printer.print_metadata([Builtin])
        with replacing(path) as stream:
            stream.write(f"{text.getvalue()}\n".encode())


def adopt(module: object) -> Graph:
    if not isinstance(module, ModuleOp):
        raise UsageError(f"irlog reads xDSL's ModuleOp, not that of {type(module).__module__}; save it as a .mlir file")
    mirror = _Mirror(_copy(module)[0])
    reading = Reader(mirror.root).read()
    return replace(reading.graph, origin=ObjectOrigin(mirror, reading))


def _copy(module: ModuleOp) -> tuple[ModuleOp, dict[ir.SSAValue, ir.SSAValue]]:
    """`clone` alone would drop the names of blocks."""
    values: dict[ir.SSAValue, ir.SSAValue] = {}
    blocks: dict[ir.Block, ir.Block] = {}
    copy = module.clone(values, blocks)
    for old, new in blocks.items():
        new.name_hint = old.name_hint
    return copy, values
