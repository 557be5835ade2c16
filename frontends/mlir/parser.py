"""Reading the structure of a file: its regions, its blocks, and its ops in the generic form."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from xdsl.ir import Attribute
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError

from irlog.errors import InputError
from irlog.frontends.mlir.attributes import plain_attributes, value_type
from irlog.frontends.mlir.custom import ADVICE, CustomParser
from irlog.frontends.mlir.scanning import NAME, STRING, USE, fault, group_end, last_end, next_start, without_comments
from irlog.frontends.mlir.scopes import Scopes
from irlog.frontends.mlir.templates import Templates
from irlog.frontends.mlir.tree import MODULE, Block, Op, Place, Value
from irlog.graph.attributes import Attributes, ValueType

_RESULT = re.compile(rf"(%{NAME})(?:\s*:\s*(\d+))?")
_LABEL = re.compile(rf"\^{NAME}")
_USE = rf"%{NAME}(?:\s*#\d+)?"
_BOUND = rf"%{NAME}(?:\s*:\s*\d+)?"
_HEAD = re.compile(
    rf"(?P<results>{_BOUND}(?:\s*,\s*{_BOUND})*\s*=\s*)?(?:(?P<custom>[A-Za-z_])|(?P<name>{STRING})\s*"
    rf"\(\s*(?P<operands>{_USE}(?:\s*,\s*{_USE})*)?\s*\)\s*"
    rf"(?:\[\s*(?P<successors>\^{NAME}(?:\s*,\s*\^{NAME})*)\s*\]\s*)?)"
)
_LOCATION = re.compile(r"\s*loc\s*\(")
_METADATA = re.compile(rf'\{{-#(?:{STRING}|[^"#]++)*+#-\}}')
_LONGEST_SHARED_TAIL = 1000
_ENCODABLE = {0xDC00 + byte: 0x10FE00 + byte for byte in range(128, 256)}
"""A string may hold bytes that are not UTF-8. xDSL sees characters for private use in their place."""


class _Tail(NamedTuple):
    """What follows the operands of a generic op. Most ops share theirs with many others."""

    attrs: Attributes
    operand_count: int
    result_types: Sequence[Attribute]
    dictionary: int
    length: int


class FileParser:
    def __init__(self, text: str) -> None:
        self._text = text = without_comments(text if text.isascii() else text.translate(_ENCODABLE))
        self._scopes = Scopes(text)
        self._tails: dict[str, _Tail] = {}
        self._types: dict[int, tuple[Attribute, ValueType]] = {}
        self._value_type = cache(value_type)
        self.type_of, self.successor = self._scopes.type_of, self._scopes.successor

    def module(self) -> Op:
        """The file's one module, or else one that holds all its ops."""
        text, body, at = self._text, Block(), 0
        try:
            self._xdsl = CustomParser(text, self)
            self._templates = Templates(self._xdsl)
            while (at := next_start(text, at)) < len(text):
                if text[at] in "#!":
                    at = self._xdsl.alias(at)
                elif metadata := _METADATA.match(text, at):
                    at = metadata.end()
                else:
                    at = self._op(at, body)
        except ParseError as error:
            raise fault(text, error.span.start, error.msg) from None
        self._scopes.leave()
        if not body.ops:
            raise InputError("it holds no ops")
        return body.ops[0] if [op.kind for op in body.ops] == [MODULE] else Op(MODULE, {}, regions=[[body]])

    def region(self, start: int, arguments: Sequence[Parser.Argument] | None = None) -> tuple[list[Block], int]:
        text, blocks, at = self._text, [], start + 1
        self._scopes.enter()
        if arguments:
            blocks.append(Block(None, [self._define(each.name.text, each.type, each.name.start) for each in arguments]))
        while not text.startswith("}", at := next_start(text, at)):
            if at == len(text):
                raise fault(text, start, "this region is never closed")
            if label := _LABEL.match(text, at):
                blocks.append(self._scopes.label(label[0], at))
                at = self._arguments(label.end(), blocks[-1])
            else:
                blocks = blocks or [Block()]
                at = self._op(at, blocks[-1])
        self._scopes.leave()
        return blocks, at + 1

    def _arguments(self, at: int, block: Block) -> int:
        if self._text.startswith(":", at):
            return at + 1
        xdsl = self._xdsl

        def argument() -> Value:
            found = xdsl.parse_argument()
            xdsl.parse_optional_location()
            return self._define(found.name.text, found.type, found.name.start)

        xdsl.seek(at)
        block.arguments = xdsl.parse_optional_comma_separated_list(xdsl.Delimiter.PAREN, argument) or ()
        xdsl.parse_punctuation(":", " after a block's label")
        return xdsl.pos

    def _op(self, start: int, block: Block) -> int:
        head = _HEAD.match(self._text, start)
        if not head:
            raise fault(self._text, start, "expected an op")
        op, types = self._custom(head) if head["custom"] else self._generic(head)
        assert op.place
        self._scopes.use(op, op.place.operands)
        if types or head["results"]:
            op.results = self._results(head, types)
        block.ops.append(op)
        return op.place.end

    def _results(self, head: re.Match[str], types: Sequence[Attribute]) -> list[Value]:
        if not head["results"]:
            return [Value("", self._value_type(type)) for type in types]
        groups = list(_RESULT.finditer(self._text, *head.span("results")))
        if sum(int(group[2] or 1) for group in groups) != len(types):
            raise fault(self._text, head.start(), f"the names do not match the op's {len(types)} results")
        names = [
            (f"{group[1]}#{index}" if group[2] else group[1], group.start())
            for group in groups
            for index in range(int(group[2] or 1))
        ]
        return [self._define(name, type, at) for (name, at), type in zip(names, types)]

    def _define(self, name: str, type: Attribute, at: int) -> Value:
        if id(type) not in self._types:  # Hashing an xDSL type is slow.
            self._types[id(type)] = type, self._value_type(type)
        return self._scopes.define(Value(name, self._types[id(type)][1], at), type)

    def _custom(self, head: re.Match[str]) -> tuple[Op, Sequence[Attribute]]:
        try:
            return self._templates.custom_op(head.start(), head.start("custom"))
        except (InputError, RecursionError):
            raise
        except ParseError as error:
            raise fault(self._text, error.span.start, error.msg.partition("\n")[0] + ADVICE) from None
        except Exception as error:  # Each op's parser fails in ways of its own.
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise fault(self._text, head.start(), f"xDSL cannot read this op ({reason}){ADVICE}") from None

    def _generic(self, head: re.Match[str]) -> tuple[Op, Sequence[Attribute]]:
        text, at = self._text, head.end()
        line_end = text.find("\n", at, at + _LONGEST_SHARED_TAIL)
        line = text[at:line_end].partition(" loc(")[0] if line_end > 0 else ""
        regions: list[list[Block]] = []
        if not (tail := self._tails.get(line)):
            tail = self._tail(at, regions)
            if not regions and tail.length == len(line):
                self._tails[line] = tail
        end = at + tail.length
        if location := _LOCATION.match(text, end):
            end = group_end(text, location.end() - 1)
        uses = [use.start() for use in USE.finditer(text, *head.span("operands"))] if head["operands"] else []
        if len(uses) != tail.operand_count:
            raise fault(text, head.start(), f"the op has {len(uses)} operands, and its type has {tail.operand_count}")
        op = Op(
            head["name"][1:-1], tail.attrs, regions=regions, place=Place(head.start(), end, uses, at + tail.dictionary)
        )
        if head["successors"]:
            op.successors = [
                self.successor(each[0], each.start()) for each in _LABEL.finditer(text, *head.span("successors"))
            ]
        return op, tail.result_types

    def _tail(self, start: int, regions: list[list[Block]]) -> _Tail:
        xdsl = self._xdsl

        def region() -> list[Block]:
            opening = xdsl.pos
            xdsl.parse_punctuation("{", " to open a region")
            blocks, end = self.region(opening)
            xdsl.seek(end)
            return blocks

        xdsl.seek(start)
        properties = xdsl.parse_optional_properties_dict()
        regions += xdsl.parse_optional_comma_separated_list(xdsl.Delimiter.PAREN, region) or ()
        dictionary, attributes = xdsl.pos, xdsl.parse_optional_attr_dict()
        xdsl.parse_punctuation(":", " before the op's type")
        type, end = xdsl.parse_function_type(), last_end(self._text, xdsl.pos)
        attrs = plain_attributes(properties, attributes)
        return _Tail(attrs, len(type.inputs), type.outputs.data, dictionary - start, end - start)
