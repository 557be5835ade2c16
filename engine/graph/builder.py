"""Building a graph by name, in program order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

import numpy as np

from irlog.errors import InputError
from irlog.graph.attributes import EFFECTS, Attributes, ValueType
from irlog.graph.columns import NONE, Lists, column, ids
from irlog.graph.model import Graph, Origin, Outline

MAX_NESTING = 100
_EFFECT_IDS = {effect: index for index, effect in enumerate(EFFECTS)}


class _NameLists:
    """One list of names for each owner, until the names can be resolved."""

    def __init__(self) -> None:
        self.lengths: list[int] = []
        self.names: list[str | None] = []

    def add(self, names: Sequence[str | None]) -> None:
        self.lengths.append(len(names))
        self.names += names

    def resolve(self, known: Mapping[str | None, int], owners: list[str], complaint: str) -> Lists:
        lengths = column(self.lengths)
        try:
            return Lists(lengths, np.fromiter(map(known.__getitem__, self.names), np.int32, len(self.names)))
        except KeyError as error:
            name = error.args[0]
            owner = np.searchsorted(np.cumsum(lengths), self.names.index(name), side="right")
            raise InputError(complaint.format(repr(owners[owner]), repr(name))) from None


@dataclass
class _Region:
    id: int
    name: str
    block: int = NONE
    last_op: int = NONE
    blocks: list[int] = field(default_factory=list)


class Builder:
    """Builds a `Graph`. Names may be used before they are defined; `build` resolves them.

    >>> builder = Builder()
    >>> with builder.function("main", incasts=["x"], outcasts=["y"]):
    ...     builder.op("a", "neg", ["x"], ["y"])
    >>> builder.build().ops["a"].operands
    ['x']
    """

    def __init__(self, dialect: str | Path = "generic") -> None:
        self._dialect = dialect
        self._open: list[_Region] = []
        self._functions: list[str] = []
        self._incasts, self._outcasts = _NameLists(), _NameLists()
        self._region_owner: list[int] = []
        self._blocks: list[str] = []
        self._block_region: list[int] = []
        self._block_function: list[int] = []
        self._block_attrs: dict[int, Attributes] = {}
        self._block_span: list[list[int]] = []
        self._boundaries = 0
        self._successors, self._arguments, self._yields = _NameLists(), _NameLists(), _NameLists()
        self._ops: list[str] = []
        self._op_kind: list[str] = []
        self._op_effect: list[int] = []
        self._op_block: list[int] = []
        self._op_attrs: dict[int, Attributes] = {}
        self._op_callee: dict[int, str] = {}
        self._uncounted: list[int] = []
        self._phis: list[int] = []
        self._incoming = _NameLists()
        self._operands, self._results, self._after = _NameLists(), _NameLists(), _NameLists()

    @contextmanager
    def function(self, name: str, incasts: Sequence[str] = (), outcasts: Sequence[str] = ()) -> Iterator[None]:
        """Open a function. Add its blocks inside, or just its ops if it has one block."""
        if self._open:
            raise InputError(f"function {name!r} is inside another function")
        self._functions.append(name)
        self._incasts.add(incasts)
        self._outcasts.add(outcasts)
        with self._region(NONE, name) as body:
            yield
            if not body.blocks:
                self.block()

    @contextmanager
    def region(self) -> Iterator[None]:
        """Open a region of the op that was added last."""
        owner = self._innermost("a region").last_op
        if owner == NONE:
            raise InputError("a region must follow the op that holds it")
        if len(self._open) > MAX_NESTING:
            raise InputError(f"regions are nested more than {MAX_NESTING} deep")
        with self._region(owner, self._ops[owner]):
            yield

    def block(
        self,
        name: str | None = None,
        successors: Sequence[str] = (),
        *,
        arguments: Sequence[str] = (),
        yields: Sequence[str] = (),
        attrs: Attributes | None = None,
    ) -> None:
        """Start a block, which takes the ops that follow. `yields` go to the op that holds the region."""
        region = self._innermost("a block")
        if yields and len(self._open) == 1:
            raise InputError(f"block {name!r} yields values, but no op holds it; use the function's outcasts")
        self._close_block(region)
        region.block, region.last_op = len(self._blocks), NONE
        region.blocks.append(region.block)
        self._blocks.append(f"{region.name}/block{region.block}" if name is None else name)
        self._block_region.append(region.id)
        self._block_function.append(len(self._functions) - 1)
        self._block_span.append([self._boundary()])
        self._successors.add(successors)
        self._arguments.add(arguments)
        self._yields.add(yields)
        if attrs:
            self._block_attrs[region.block] = attrs

    def op(
        self,
        name: str,
        kind: str,
        operands: Sequence[str | None] = (),
        results: Sequence[str | None] = (),
        attrs: Attributes | None = None,
        effect: str = "none",
        after: Sequence[str] = (),
        *,
        callee: str | None = None,
        incoming: Sequence[str] = (),
        counted: bool = True,
    ) -> None:
        """Add an op. None stands for an absent operand or result.

        `callee` names a function that it calls. A phi's `incoming` names the block that each operand comes from.
        """
        region = self._innermost("an op")
        if effect not in _EFFECT_IDS:
            raise InputError(f"op {name!r} has the effect {effect!r}; the effects are none, read and write")
        if region.block == NONE:
            self.block()
        op = region.last_op = len(self._ops)
        self._ops.append(name)
        self._op_kind.append(kind)
        self._op_effect.append(_EFFECT_IDS[effect])
        self._op_block.append(region.block)
        self._operands.add(operands)
        self._results.add(results)
        self._after.add(after)
        if attrs:
            self._op_attrs[op] = attrs
        if callee is not None:
            self._op_callee[op] = callee
        if incoming:
            if len(incoming) != len(operands):
                raise InputError(f"op {name!r} must have one incoming block for each operand")
            self._phis.append(op)
            self._incoming.add(incoming)
        if not counted:
            self._uncounted.append(op)

    def build(
        self,
        types: Mapping[str, ValueType] | Callable[[], Mapping[str, ValueType]] = dict,
        *,
        types_are_hints: bool = False,
        annotations: Mapping[str, Mapping[str, Sequence[object]]] | None = None,
        origin: Origin | None = None,
    ) -> Graph:
        """Finish the graph. `types` maps value names to types, or returns such a map when one is needed."""
        ops, blocks, functions = self._ops, self._blocks, self._functions
        op_ids, block_ids = _unique("ops", ops), _unique("blocks", blocks)
        function_ids = _unique("functions", functions)
        defined = dict.fromkeys(chain(self._incasts.names, self._arguments.names, self._results.names))
        values = [name for name in defined if name is not None]
        value_ids = _numbered(values) | {None: NONE}
        kinds = list(dict.fromkeys(self._op_kind))
        counted = np.ones(len(ops), dtype=bool)
        counted[self._uncounted] = False
        for op, callee in self._op_callee.items():
            if callee not in function_ids:
                raise InputError(f"op {ops[op]!r} calls {callee!r}, which is not a function")

        def read_types() -> dict[int, ValueType]:
            named = types() if callable(types) else types
            return {value: named[name] for value, name in enumerate(values) if name in named} if named else {}

        undefined = " {}, which nothing defines"
        incoming = self._incoming.resolve(block_ids, [ops[phi] for phi in self._phis], "op {} comes from" + undefined)
        for name in (annotations or {}).keys() - value_ids.keys():
            raise InputError(f"there are annotations for {name!r}, which nothing defines")
        outline = Outline(
            dialect=self._dialect,
            names={"op": ops, "value": values, "block": blocks, "function": functions},
            kinds=kinds,
            op_kind=np.fromiter(map(_numbered(kinds).__getitem__, self._op_kind), np.int32, len(ops)),
            op_effect=column(self._op_effect),
            op_block=column(self._op_block),
            op_attrs=self._op_attrs,
            op_counted=counted,
            op_callee={op: function_ids[callee] for op, callee in self._op_callee.items()},
            op_incoming=Lists.of_pairs(len(ops), column(self._phis)[incoming.owners], incoming.items),
            region_owner=column(self._region_owner),
            block_region=column(self._block_region),
            block_function=column(self._block_function),
            block_attrs=self._block_attrs,
            block_span=column(list(chain.from_iterable(self._block_span))).reshape(-1, 2),
            successors=self._successors.resolve(block_ids, blocks, "block {} has the successor" + undefined),
            arguments=self._arguments.resolve(value_ids, blocks, ""),
            yields=self._yields.resolve(value_ids, blocks, "block {} yields" + undefined),
            incasts=self._incasts.resolve(value_ids, functions, ""),
            outcasts=self._outcasts.resolve(value_ids, functions, "function {} has the outcast" + undefined),
            read_types=read_types,
            types_are_hints=types_are_hints,
        )
        _check_successors(outline)
        return Graph(
            outline,
            alive=np.ones(len(ops), dtype=bool),
            operands=self._operands.resolve(value_ids, ops, "op {} reads" + undefined),
            results=self._results.resolve(value_ids, ops, ""),
            after=self._after.resolve(op_ids, ops, "op {} comes after" + undefined),
            replaced_by=ids(len(values)),
            merged_into=ids(len(ops)),
            groups=ids(len(ops)),
            annotations={
                (value_ids[name], key): items
                for name, lists in (annotations or {}).items()
                for key, items in lists.items()
            },
            origin=origin,
        )

    @contextmanager
    def _region(self, owner: int, name: str) -> Iterator[_Region]:
        region = _Region(len(self._region_owner), name)
        self._region_owner.append(owner)
        self._open.append(region)
        yield region
        self._close_block(self._open.pop())

    def _innermost(self, what: str) -> _Region:
        if not self._open:
            raise InputError(f"{what} must be inside a function")
        return self._open[-1]

    def _close_block(self, region: _Region) -> None:
        if region.block != NONE:
            self._block_span[region.block].append(self._boundary())

    def _boundary(self) -> int:
        self._boundaries += 1
        return len(self._ops) + self._boundaries - 1


def _numbered(names: list[str]) -> dict[str | None, int]:
    return dict(zip(names, count()))


def _unique(plural: str, names: list[str]) -> dict[str | None, int]:
    numbered = _numbered(names)
    if len(numbered) < len(names):
        raise InputError(f"several {plural} are named {Counter(names).most_common(1)[0][0]!r}")
    return numbered


def _check_successors(outline: Outline) -> None:
    edges, names = outline.successors, outline.names["block"]
    for edge in np.flatnonzero(outline.block_region[edges.owners] != outline.block_region[edges.items]):
        block, successor = names[edges.owners[edge]], names[edges.items[edge]]
        raise InputError(f"block {block!r} has the successor {successor!r}, which is in another region")
