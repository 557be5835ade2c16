"""Which op a symbol such as `@library::@f` names."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import StringLiteral

from irlog.frontends.mlir.attributes import TYPE_SUFFIX
from irlog.frontends.mlir.scanning import STRING
from irlog.frontends.mlir.tree import Op, blocks_of

_PART = re.compile(rf"@({STRING}|[\w$.]+)")
_PATH_OR_STRING = re.compile(rf"{STRING}|({_PART.pattern}(?:::{_PART.pattern})*)")


def symbol_name(op: Op) -> str | None:
    name = op.attrs.get("sym_name")
    return (
        name.decode(errors="backslashreplace") if isinstance(name, bytes) else name if isinstance(name, str) else None
    )


class Symbols:
    def __init__(self) -> None:
        self._table = cache(_table)

    def find(self, module: Op, reference: str) -> Op | None:
        found = module
        for part in _PART.findall(reference):
            if not (inner := self._table(found).get(_unquoted(part))):
                return None
            found = inner
        return None if found is module else found


def references(value: object, type: object = "dictionary") -> Iterator[str]:
    """The symbols that attributes mention, at any depth."""
    if isinstance(value, Mapping):
        for name, item in value.items():
            yield from references(item, value.get(name + TYPE_SUFFIX))
    elif isinstance(value, list) and isinstance(type, list):
        for item, item_type in zip(value, type):
            yield from references(item, item_type)
    elif type == "attribute":
        yield from (found[1] for found in _PATH_OR_STRING.finditer(str(value)) if found[1])


def _unquoted(part: str) -> str:
    if not part.startswith('"'):
        return part
    return StringLiteral(0, len(part), Input(part, "")).bytes_contents.decode(errors="backslashreplace")


def _table(owner: Op) -> dict[str | None, Op]:
    return {symbol_name(op): op for block in blocks_of(owner) for op in block.ops}
