"""Graph JSON that has fields of its own, `NaN`, or another encoding than plain UTF-8."""

import json
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from msgspec import Struct

from irlog.errors import InputError
from irlog.frontends.graph_json import schema

_OTHER_WORDS = {
    "inputs": ("incasts", "operands"),
    "outputs": ("outcasts", "results"),
    "attributes": ("attrs",),
    "side_effect": ("effect",),
}
_INSIDE: dict[type[Struct], tuple[str, type[Struct]]] = {
    schema.Document: ("functions", schema.Function),
    schema.Function: ("blocks", schema.Block),
    schema.Block: ("ops", schema.Op),
    schema.Op: ("regions", schema.Block),
}


def known_fields(text: bytes) -> object:
    """The document with only the schema's fields. What is not of the schema's shape is left for it to refuse."""
    document = json.loads(text)
    if isinstance(document, dict):
        schema.check_version(document.get("version"))
    _fold(document, schema.Document)
    return document


def _fold(entity: Any, type: type[Struct]) -> None:
    """Another field of an op or a block might matter, so it becomes an attribute, with a dot before its name."""
    if isinstance(entity, list):
        for item in entity:
            _fold(item, type)
    elif isinstance(entity, dict):
        unknown, slip = _unknown(type.__struct_fields__, tuple(entity))
        if slip:
            what = "the file" if type is schema.Document else f"{type.__name__.lower()} {entity.get('name')!r}"
            raise InputError(f"{what} has {slip}")
        others = {f".{field}": entity.pop(field) for field in unknown}
        if others and "attrs" in type.__struct_fields__ and isinstance(attrs := entity.get("attrs") or {}, dict):
            entity["attrs"] = others | attrs
        field, inner = _INSIDE[type]
        _fold(entity.get(field), inner)


@lru_cache(maxsize=256)
def _unknown(known: tuple[str, ...], given: tuple[str, ...]) -> tuple[list[str], str | None]:
    """The other fields, and any that looks like a slip: with `outcast` for `outcasts`, every op would be dead."""
    unknown = [field for field in given if field not in known]
    missing = [field for field in known if field not in given]
    for field in unknown:
        meant = [*get_close_matches(field.lower(), missing, 1, 0.8), *_OTHER_WORDS.get(field.lower(), ())]
        meant = ["attrs"] if field in schema.FLAGS else [word for word in meant if word in missing]
        if meant:
            return unknown, f"the unknown field {field!r}; that belongs in {meant[0]!r}"
    return unknown, None
