"""Reading one op in custom syntax with xDSL's parser for it, and noting where in the text its parts are.

xDSL sees stand-ins for operands and regions, so it never resolves a name nor holds more than one op.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from xdsl import ir
from xdsl.dialects.builtin import DictionaryAttr, FunctionType
from xdsl.parser import ForwardDeclaredValue, Parser, UnresolvedOperand

from irlog.frontends.mlir.attributes import plain_attributes
from irlog.frontends.mlir.literals import LiteralParser
from irlog.frontends.mlir.scanning import STRING, USE, fault, last_end
from irlog.frontends.mlir.tree import Block, GenericForm, Op, Place

ADVICE = "; if MLIR reads this file, `mlir-opt --mlir-print-op-generic` gives a form that irlog reads"
_MISPLACED_DICTIONARY = ("memref.dim", "tensor.reshape")
"""xDSL and MLIR look for the attributes of these in different places, so only the generic form suits both."""
_USE_OR_STRING = re.compile(f"{STRING}|{USE.pattern}")


class Surroundings(Protocol):
    def region(self, start: int, arguments: Sequence[Parser.Argument] | None) -> tuple[list[Block], int]:
        """The blocks of the region that opens here, and where it ends."""

    def type_of(self, use: int) -> ir.Attribute: ...

    def successor(self, name: str, at: int) -> Block: ...


@dataclass
class _Notes:
    uses: dict[ir.SSAValue, int] = field(default_factory=dict)
    definitions: set[int] = field(default_factory=set)
    successors: dict[ir.Block, Block] = field(default_factory=dict)
    regions: dict[ir.Region, list[Block]] = field(default_factory=dict)
    gaps: list[int] = field(default_factory=list)
    """Where each region starts and ends."""
    dictionary: int | None = None
    keyword: bool = False
    entries: dict[str, ir.Attribute] = field(default_factory=dict)
    written: dict[ir.Attribute, str] = field(default_factory=dict)
    """The text of each attribute that the syntax holds."""


class CustomParser(LiteralParser):
    def __init__(self, text: str, surroundings: Surroundings) -> None:
        super().__init__(text)
        self._surroundings = surroundings
        self.type_lookups = 0
        """How often an op has taken a type from the definition of its operand."""
        self._notes = _Notes()

    def custom_op(self, start: int, name_at: int) -> tuple[Op, Sequence[ir.Attribute]]:
        """The op without its operands and results, and its result types."""
        self.seek(name_at)
        name, dialects = self._consume_token().text, self._parser_state.dialect_stack
        definition = self.ctx.get_optional_op(name, dialect_stack=dialects)
        if definition is None:
            raise fault(self.text, name_at, f"xDSL does not know the op {name}{ADVICE}")
        notes = self._notes = _Notes()
        dialects.append(definition.dialect_name())
        native = definition.parse(self)
        dialects.pop()
        span = name_at, last_end(self.text, self.pos)
        self.parse_optional_location()

        end = last_end(self.text, self.pos)
        uses = [notes.uses[operand] for operand in native.operands if operand in notes.uses]
        uses += self._other_uses([name_at, *notes.gaps, end], notes.definitions.union(uses))
        overlooked = {name: each for name, each in notes.entries.items() if name not in native.properties}
        place = Place(start, end, uses, notes.dictionary, notes.keyword)
        op = Op(
            native.name,
            plain_attributes(native.properties, overlooked | native.attributes),
            regions=[_completed(notes.regions.pop(each, []), each) for each in native.regions]
            + [*notes.regions.values()],
            successors=[notes.successors[block] for block in native.successors],
            place=place,
        )
        lacks_place = notes.dictionary is None or (op.kind in _MISPLACED_DICTIONARY and not notes.entries)
        if lacks_place and len(uses) == len(native.operands) and not (op.regions or op.successors):
            place.generic = GenericForm(*span, partial(_generic_form, native, notes.written))
        return op, native.result_types

    def _other_uses(self, bounds: list[int], known: set[int]) -> list[int]:
        """Names that xDSL makes no operand of, such as a repeat in an affine map. They too must stay defined."""
        stretches = list(zip(bounds[::2], bounds[1::2]))
        if sum(self.text.count("%", *each) for each in stretches) == len(known):
            return []
        found = (use for each in stretches for use in _USE_OR_STRING.finditer(self.text, *each))
        return [use.start() for use in found if use[1] and use.start() not in known]

    def resolve_operand(self, operand: UnresolvedOperand, type: ir.AttributeInvT) -> ir.SSAValue[ir.AttributeInvT]:
        value = ForwardDeclaredValue(type)
        self._notes.uses[value] = operand.span.start
        return value

    def _parse_optional_operand_without_type(self) -> ir.SSAValue | None:
        self.type_lookups += 1
        operand = self.parse_optional_unresolved_operand()
        return self.resolve_operand(operand, self._surroundings.type_of(operand.span.start)) if operand else None

    def parse_optional_argument(self, expect_type: bool = True) -> Parser.UnresolvedArgument | Parser.Argument | None:  # type: ignore[override]
        if argument := super().parse_optional_argument(expect_type):
            self._notes.definitions.add(argument.name.start)
        return argument

    def parse_optional_attribute(self) -> ir.Attribute | None:
        start, found = self.pos, super().parse_optional_attribute()
        if found is not None and not self.in_literal:
            self._notes.written[found] = self.text[start : last_end(self.text, self.pos)]
        return found

    def parse_optional_successor(self) -> ir.Block | None:
        if not self.text.startswith("^", self.pos):
            return None
        block, label = ir.Block(), self._consume_token()
        self._notes.successors[block] = self._surroundings.successor(label.text, label.span.start)
        return block

    def parse_optional_region(self, arguments: Sequence[Parser.Argument] | None = None) -> ir.Region | None:
        start, notes = self.pos, self._notes
        if not self.text.startswith("{", start):
            return None
        self._notes = _Notes()
        blocks, end = self._surroundings.region(start, arguments)
        self._notes = notes
        self.seek(end)
        types = [argument.type for argument in arguments or ()]
        region = ir.Region([ir.Block(arg_types=types)] if blocks else [])
        notes.definitions.update(argument.name.start for argument in arguments or ())
        notes.regions[region] = blocks
        notes.gaps += start, end
        return region

    def parse_optional_dictionary_attr_dict(self) -> dict[str, ir.Attribute]:
        start, entries = self.pos, super().parse_optional_dictionary_attr_dict()
        self._note_dictionary(start, entries, keyword=False)
        return entries

    def parse_optional_attr_dict_with_reserved_attr_names(
        self, reserved_attr_names: Iterable[str] = ()
    ) -> DictionaryAttr | None:
        self._note_dictionary(self.pos, {}, keyword=False)
        return super().parse_optional_attr_dict_with_reserved_attr_names(reserved_attr_names)

    def parse_optional_attr_dict_with_keyword(self, reserved_attr_names: Iterable[str] = ()) -> DictionaryAttr | None:
        self._note_dictionary(self.pos, {}, keyword=True)
        return super().parse_optional_attr_dict_with_keyword(reserved_attr_names)

    def _note_dictionary(self, start: int, entries: dict[str, ir.Attribute], *, keyword: bool) -> None:
        """The last place counts: earlier ones belong to a function's arguments and results."""
        if not self.in_literal:
            self._notes.dictionary, self._notes.keyword, self._notes.entries = start, keyword, entries


def _generic_form(native: ir.Operation, written: dict[ir.Attribute, str], operands: list[str], entry: str) -> str:
    properties, attributes = (
        [f"{name} = {written.get(each, each)}" for name, each in held.items()]
        for held in (native.properties, native.attributes)
    )
    head = f'"{native.name}"({", ".join(operands)})' + (f" <{{{', '.join(properties)}}}>" if properties else "")
    type = FunctionType.from_lists(native.operand_types, native.result_types)
    return f"{head} {{{', '.join([*attributes, entry])}}} : {type}"


def _completed(blocks: list[Block], stand_in: ir.Region) -> list[Block]:
    """Add the terminator that the syntax may leave out. xDSL has put one in the stand-in, which looked empty."""
    last = stand_in.blocks.last
    if last is None or len(last.ops) != 1 or last.last_op is None or last.last_op.operands:
        return blocks
    blocks = blocks or [Block()]
    if [op.kind for op in blocks[-1].ops[-1:]] != [last.last_op.name]:
        blocks[-1].ops.append(Op(last.last_op.name, {}))
    return blocks
