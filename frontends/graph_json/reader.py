"""Reading graph JSON."""

import json
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from irlog.errors import InputError
from irlog.frontends.graph_json import schema
from irlog.frontends.graph_json.writer import JsonOrigin
from irlog.graph.attributes import ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph

_OTHER_WORDS = {
    "inputs": ("incasts", "operands"),
    "outputs": ("outcasts", "results"),
    "attributes": ("attrs",),
    "dont_touch": ("attrs",),
    "side_effect": ("effect",),
}


def read(path: Path) -> Graph:
    return _parse(path.read_bytes())


def adopt(document: dict[str, Any]) -> Graph:
    try:
        return _parse(json.dumps(document).encode())
    except (TypeError, ValueError) as error:
        raise InputError(f"not graph JSON: {error}") from None


def _parse(text: bytes) -> Graph:
    try:
        raw = json.loads(text)
        if isinstance(raw, dict) and raw.get("version") not in (None, schema.VERSION):
            raise InputError(f"graph JSON version {raw['version']!r} is unknown; irlog reads version {schema.VERSION}")
        document = msgspec.convert(raw, schema.Document)
    except msgspec.ValidationError as error:
        raise InputError(f"not graph JSON: {error}") from None
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    _attributes(document, raw)
    builder = Builder(document.dialect or "generic")
    for function, raw_function in zip(document.functions, raw["functions"]):
        _attributes(function, raw_function)
        with builder.function(function.name, function.incasts or (), function.outcasts or ()):
            _add_blocks(builder, function.blocks, raw_function["blocks"])
    types = {
        name: ValueType(type) if isinstance(type, str) else ValueType(type.name, type.shape)
        for name, type in (document.types or {}).items()
    }
    del raw, document
    return builder.build(types, origin=JsonOrigin(text))


def _add_blocks(builder: Builder, blocks: list[schema.Block], raw_blocks: list[Any]) -> None:
    for block, raw_block in zip(blocks, raw_blocks):
        builder.block(
            block.name,
            block.successors or (),
            arguments=block.arguments or (),
            yields=block.yields or (),
            attrs=_attributes(block, raw_block),
        )
        for op, raw in zip(block.ops or (), raw_block.get("ops") or ()):
            effect = op.effect.lower() if op.effect else "none"
            builder.op(
                op.name,
                op.kind,
                op.operands or (),
                op.results or (),
                _attributes(op, raw),
                effect,
                op.after or (),
            )
            if op.regions:
                for region, raw_region in zip(op.regions, raw["regions"]):
                    with builder.region():
                        _add_blocks(builder, region, raw_region)


def _attributes(entity: msgspec.Struct, raw: dict[str, Any]) -> dict[str, Any] | None:
    """The `attrs`. A field that irlog does not know might matter, so it joins them, with a dot before its name."""
    attrs: dict[str, Any] | None = raw.get("attrs")
    try:
        unknown = _unknown_fields(entity.__struct_fields__, tuple(raw))
    except InputError as error:
        what = f"{type(entity).__name__.lower()} {raw['name']!r}" if "name" in entity.__struct_fields__ else "the file"
        raise InputError(f"{what} has {error}") from None
    return {f".{field}": raw[field] for field in unknown} | dict(attrs or {}) if unknown else attrs


@lru_cache(maxsize=256)
def _unknown_fields(known: tuple[str, ...], given: tuple[str, ...]) -> list[str]:
    """Refuse any that looks like a slip: with `outcast` for `outcasts`, every op would be dead."""
    unknown = [field for field in given if field not in known]
    missing = [field for field in known if field not in given]
    for field in unknown:
        meant = [*get_close_matches(field.lower(), missing, 1, 0.8), *_OTHER_WORDS.get(field.lower(), ())]
        for intended in (word for word in meant if word in (known if field == "dont_touch" else missing)):
            raise InputError(f"the unknown field {field!r}; that belongs in {intended!r}")
    return unknown
