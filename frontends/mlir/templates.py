"""Most ops in custom syntax differ from an earlier one only in their operands' names, so xDSL need not read them."""

import re
from bisect import bisect
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from xdsl.ir import Attribute

from irlog.frontends.mlir.custom import CustomParser
from irlog.frontends.mlir.scanning import NAME, USE
from irlog.frontends.mlir.tree import Op, Place

_WHOLE_LINE = re.compile(
    r"(\w+\.[^\n]{1,300}?)( loc\([^()\n]*\))? *+\n"
    rf'(?=\s*+(?:[}}^]|%{NAME}(?::\d+)? =|\w+\.[\w.]+\s|"[\w.]+"\())'  # What comes next cannot be more of the op.
)


class _Template(NamedTuple):
    op: Op
    place: Place
    types: Sequence[Attribute]
    order: list[int]
    """For each operand, which of the line's names it is."""
    anchors: list[int]
    """Where the op starts and where each name ends. The text after each is the same in all such ops."""
    end: int


class Templates:
    def __init__(self, parser: CustomParser) -> None:
        self._parser = parser
        self._known: dict[Hashable, _Template] = {}

    def custom_op(self, start: int, name_at: int) -> tuple[Op, Sequence[Attribute]]:
        text = self._parser.text
        line = _WHOLE_LINE.match(text, name_at)
        if not line:
            return self._parser.custom_op(start, name_at)
        uses = list(USE.finditer(text, name_at, line.end(1)))
        names, starts = [use[0] for use in uses], [use.start() for use in uses]
        anchors, end = [name_at, *(use.end() for use in uses)], line.end(line.lastindex or 1)
        key = USE.sub("%", line[1]), *map(names.index, names)  # Which names repeat can shape an affine map.
        if known := self._known.get(key):
            slot = known.place.dictionary
            if slot is not None:
                before = bisect(known.anchors, slot) - 1
                slot = line.end(1) if slot >= known.end else slot + anchors[before] - known.anchors[before]
            operands = [starts[index] for index in known.order]
            place = Place(start, end, operands, slot, known.place.keyword)
            if generic := known.place.generic:
                place.generic = generic._replace(start=name_at, end=line.end(1))
            return Op(known.op.kind, known.op.attrs, place=place), known.types
        lookups = self._parser.type_lookups
        op, types = self._parser.custom_op(start, name_at)
        assert op.place
        stands_alone = not (op.regions or op.successors) and lookups == self._parser.type_lookups
        if stands_alone and op.place.end == end and sorted(op.place.operands) == starts:
            order = list(map(starts.index, op.place.operands))
            self._known[key] = _Template(op, op.place, types, order, anchors, line.end(1))
        return op, types
