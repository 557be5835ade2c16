"""xDSL's parser of attributes and types, made exact: what it would refuse, round or expand is kept as text."""

import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar, cast

from xdsl.context import Context
from xdsl.dialects import builtin, get_all_dialects
from xdsl.ir import Attribute, BuiltinAttribute, Data, TypeAttribute
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.utils.mlir_lexer import MLIRTokenKind, StringLiteral

from irlog.errors import InputError
from irlog.frontends.mlir.attributes import FEW_ELEMENTS
from irlog.frontends.mlir.scanning import NAME, STRING, fault, group_end, next_start, squeezed, term_end

_T = TypeVar("_T")
_A = TypeVar("_A", bound=Attribute)
_ELEMENTS = ("dense", "dense_resource", "sparse")
_COMPOSITE = ("[", "{", "(")
_ALIAS = re.compile(rf"([#!]{NAME})\s*=\s*")
_TOKEN = re.compile(rf"{STRING}|[\w.]+|\S")
_HEX = re.compile(r"\b0[xX]")
_QUIET_NAN = 0x7FF8 << 48


@dataclass(frozen=True)
class Verbatim(Data[str], BuiltinAttribute, TypeAttribute):
    """An attribute or a type, as its text."""

    name = "irlog.verbatim"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        return parser.parse_str_literal()

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data)

    def print_builtin(self, printer: Printer) -> None:
        self.print_parameter(printer)


def _is_narrow_nan(number: builtin.FloatAttr) -> bool:
    return math.isnan(number.value.data) and number.type.bitwidth < 64


class LiteralParser(Parser):
    def __init__(self, text: str) -> None:
        context = Context()
        for name, dialect in get_all_dialects().items():
            context.register_dialect(name, dialect)
        super().__init__(context, text)
        self.text = text
        self.in_literal = False
        self._dialect_literals: dict[str, Attribute] = {}

    def seek(self, position: int) -> None:
        self._resume_from(position)

    def parse_optional_location(self) -> builtin.LocationAttr | None:
        """A location is passed over, since it never tells two ops apart and is never rewritten."""
        if self._current_token.text != "loc":
            return None
        self.seek(term_end(self.text, self.pos))
        return builtin.UnknownLoc()

    def parse_optional_str_literal(self) -> str | None:
        """To xDSL, a string with an escaped character beyond ASCII is bytes, which cannot name anything."""
        if self._current_token.kind is MLIRTokenKind.BYTES_LIT:
            with suppress(UnicodeDecodeError):
                text = StringLiteral.from_span(self._current_token.span).string_contents
                self._consume_token()
                return str(text)
        return super().parse_optional_str_literal()

    def parse_optional_type(self) -> TypeAttribute | None:
        if self.text.startswith("!", self.pos):
            return cast(TypeAttribute, self._of_dialect())
        return self._leniently(super().parse_optional_type, typed=False)

    def parse_optional_attribute(self) -> Attribute | None:
        word, start = self._current_token.text, self.pos
        if word.startswith(("#", "!")):
            return self._of_dialect()
        if word in ("loc", "distinct"):
            return self._verbatim(start, typed=False)
        if word in _ELEMENTS:
            return self._elements()
        found = self._leniently(super().parse_optional_attribute, typed=True)
        if isinstance(found, builtin.StringAttr | builtin.BytesAttr) and self.text.startswith(":", self.pos):
            return self._verbatim(start, typed=True) if self.in_literal else found
        if isinstance(found, builtin.FloatAttr) and _HEX.match(word) and _is_narrow_nan(found):
            # Widening would lose whether a NaN signals, so its bits become the payload of another.
            (number,) = struct.unpack("d", struct.pack("Q", _QUIET_NAN | int(word, 16)))
            return builtin.FloatAttr.new([builtin.FloatData(number), found.type])
        return found

    def parse_optional_dictionary_attr_dict(self) -> dict[str, Attribute]:
        return self._inside(super().parse_optional_dictionary_attr_dict)

    def parse_optional_properties_dict(self) -> dict[str, Attribute]:
        return self._inside(super().parse_optional_properties_dict)

    def alias(self, start: int) -> int:
        """Read the definition of an alias, and say where it ends."""
        head = _ALIAS.match(self.text, start)
        if not head or head[1] in self.attribute_aliases:
            raise fault(self.text, start, f"{head[1]} is defined twice" if head else "expected an alias and '='")
        if self.text.startswith("loc(", head.end()):  # A file can have as many of these as it has ops.
            end = group_end(self.text, head.end() + len("loc"))
            self.attribute_aliases[head[1]] = Verbatim(self.text[head.end() : end])
            return end
        self.seek(head.end())
        self.attribute_aliases[head[1]] = self._inside(self.parse_attribute)
        return self.pos

    def _inside(self, parse: Callable[[], _T]) -> _T:
        was, self.in_literal = self.in_literal, True
        try:
            return parse()
        finally:
            self.in_literal = was

    def _leniently(self, parse: Callable[[], _A | None], *, typed: bool) -> _A | None:
        start = self.pos
        try:
            return self._inside(parse)
        except (InputError, RecursionError):
            raise
        except Exception:  # xDSL says in many ways that it lacks something.
            if self.text.startswith(_COMPOSITE, start):
                raise
            return cast(_A, self._verbatim(start, typed=typed))

    def _verbatim(self, start: int, *, typed: bool) -> Verbatim:
        end = term_end(self.text, start, typed=typed)
        self.seek(end)
        return Verbatim(squeezed(self.text[start:end]))

    def _of_dialect(self) -> Attribute:
        """An alias, or a dialect's attribute or type. Custom syntax needs xDSL's own class for it, if there is one."""
        start, word = self.pos, self._current_token.text
        is_type = word[0] == "!"
        end = term_end(self.text, start, typed=self.in_literal and not is_type)
        text = self.text[start:end]
        parse = super().parse_optional_type if is_type else super().parse_optional_attribute
        if "." not in text and "<" not in text:
            if word not in self.attribute_aliases:
                raise fault(self.text, start, f"the alias {word} is not defined")
            self._consume_token()
            return self.attribute_aliases[word]
        if not (is_type or self.in_literal or _HEX.search(text)):  # The syntax around decides where it ends.
            return cast(Attribute, self._leniently(parse, typed=False))
        if text not in self._dialect_literals:
            parsed = cast(Attribute, self._leniently(parse, typed=False))
            whole = self.pos == next_start(self.text, end)
            exact = whole and (is_type or sorted(_TOKEN.findall(str(parsed))) == sorted(_TOKEN.findall(text)))
            self._dialect_literals[text] = parsed if exact else Verbatim(squeezed(text))
        self.seek(end)
        return self._dialect_literals[text]

    def _elements(self) -> Attribute:
        """xDSL reads hexadecimal elements as numbers, not bits, and spells out a splat of any size."""
        start, word = self.pos, self._consume_token().text
        if not self.text.startswith("<", self.pos):
            self.raise_error(f"'<' expected after {word}")
        end = group_end(self.text, self.pos)
        self.seek(end)
        self.parse_punctuation(":", f" after {word}<...>")
        type, after = self.parse_type(), self.pos
        if not isinstance(type, builtin.ShapedType):
            return self._verbatim(start, typed=True)
        if word == "dense" and 0 <= type.element_count() <= FEW_ELEMENTS and not _HEX.search(self.text, start, end):
            self.seek(start)
            if isinstance(
                found := self._leniently(super().parse_optional_attribute, typed=True), builtin.DenseIntOrFPElementsAttr
            ):
                return found
        self.seek(after)
        # Ops that take elements also take a resource, so the text stands in as the name of one.
        return builtin.DenseResourceAttr.from_params(squeezed(self.text[start:end]), type)
