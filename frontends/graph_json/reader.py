"""Reading graph JSON."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from irlog.errors import InputError
from irlog.frontends.graph_json import schema
from irlog.frontends.graph_json.writer import JsonOrigin
from irlog.graph.attributes import ValueType
from irlog.graph.builder import Builder
from irlog.graph.model import Graph

MAX_BYTES = 4 * 2**30


def read(path: Path) -> Graph:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"graph JSON is limited to {MAX_BYTES >> 30} GB")
    return _parse(path.read_bytes())


def adopt(document: dict[str, Any]) -> Graph:
    try:
        return _parse(json.dumps(document).encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"not graph JSON: {error}") from None


def _parse(text: bytes) -> Graph:
    document, strict = _document(text)
    schema.check_version(document.version)
    builder = Builder(document.dialect or "generic")
    for function in document.functions:
        with builder.function(function.name, function.incasts or (), function.outcasts or ()):
            _add_blocks(builder, function.blocks)
    types = {
        name: ValueType(type) if isinstance(type, str) else ValueType(type.name, type.shape)
        for name, type in (document.types or {}).items()
    }
    graph = builder.build(types, annotations=document.annotations)
    return replace(graph, origin=JsonOrigin(text, graph, strict))


def _document(text: bytes) -> tuple[schema.Document, bool]:
    with suppress(ValueError):  # Strict JSON of the schema's fields decodes in a third of the time and memory.
        return msgspec.json.decode(text, type=schema.Document), True
    from irlog.frontends.graph_json.leniency import known_fields

    try:
        return msgspec.convert(known_fields(text), schema.Document), False
    except msgspec.ValidationError as error:
        raise InputError(f"not graph JSON: {error}") from None
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None


def _add_blocks(builder: Builder, blocks: list[schema.Block]) -> None:
    for block in blocks:
        arguments, yields = block.arguments or (), block.yields or ()
        builder.block(block.name, block.successors or (), arguments=arguments, yields=yields, attrs=block.attrs)
        for op in block.ops or ():
            effect = op.effect.lower() if op.effect else "none"
            builder.op(op.name, op.kind, op.operands or (), op.results or (), op.attrs, effect, op.after or ())
            for region in op.regions or ():
                with builder.region():
                    _add_blocks(builder, region)
        block.ops = None
