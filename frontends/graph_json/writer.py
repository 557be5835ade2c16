"""Writing graph JSON, by editing the document that was read."""

import json
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from irlog.errors import OutputError
from irlog.files import replacing
from irlog.frontends.graph_json.schema import VERSION, Document
from irlog.graph.columns import Lists
from irlog.graph.model import Graph
from irlog.graph.views import Block

_INDENT_UP_TO = 10_000
"""Ops. A larger graph is written on one line, and without its null fields, in a fraction of the time and memory."""


class JsonOrigin:
    suffixes = (".json",)
    records = ("annotations", "clusters")

    def __init__(self, text: bytes, first: Graph, strict: bool) -> None:
        """`strict` if the text decodes straight into the schema's classes."""
        self._text, self._first, self._strict = text, first, strict

    def rewrite(self, graph: Graph) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self._text)
        self._edit(document, graph)
        return document

    def save(self, graph: Graph, path: Path) -> None:
        small = len(graph.alive) <= _INDENT_UP_TO
        if self._strict and not small and not graph.annotations:
            self._edit(document := msgspec.json.decode(self._text, type=Document), graph)
            text = msgspec.json.encode(document)
        else:
            text = json.dumps(self.rewrite(graph), ensure_ascii=False, indent=2 if small else None).encode(
                errors="backslashreplace"
            )
        with replacing(path) as stream:
            stream.writelines([text, b"\n"])

    def _edit(self, document: Any, graph: Graph) -> None:
        editor = _Editor(self._first, graph)
        for function, edited in zip(document.get("functions"), graph.functions):
            _update(function, "outcasts", edited.outcasts)
            editor.edit(function.get("blocks"))
        if types := document.get("types"):
            gone = {name for name, times in zip(graph.outline.names["value"], graph.definitions.tolist()) if not times}
            document["types"] = {name: type for name, type in types.items() if name not in gone}
        _update(document, "annotations", graph.annotations_by_name())


class _Editor:
    """Meets the document's ops in program order, which is the order of their ids."""

    def __init__(self, first: Graph, graph: Graph) -> None:
        values, self._clusters = [*graph.outline.names["value"], None], graph.clusters
        reordered = np.flatnonzero(first.after.lengths | graph.after.lengths).tolist()
        self._changes = {
            "operands": _named(graph.operands, graph.operands.differ(first.operands), values),
            "results": _named(graph.results, graph.results.differ(first.results), values),
            "after": _named(graph.after, reordered, graph.outline.names["op"]),
        }
        self._changed = set[int]().union(*self._changes.values())
        self._ops = zip(count(), graph.alive.tolist(), graph.outline.op_regions.lengths.tolist())

    def edit(self, blocks: list[Any]) -> None:
        for block in blocks:
            kept = []
            for op, (number, alive, has_regions) in zip(block.get("ops") or (), self._ops):
                for region in op.get("regions") if has_regions else ():
                    self.edit(region)
                if not alive:
                    continue
                for field, changes in self._changes.items() if number in self._changed else ():
                    if number in changes:
                        _update(op, field, changes[number])
                if self._clusters:
                    _assign(op, self._clusters.name_of(number))
                kept.append(op)
            if block.get("ops"):
                block["ops"] = kept


def _named(lists: Lists, owners: list[int], names: list[Any]) -> dict[int, list[Any]]:
    items, starts, sizes = lists.items.tolist(), lists.starts[owners].tolist(), lists.lengths[owners].tolist()
    return {
        owner: [names[item] for item in items[start : start + size]]
        for owner, start, size in zip(owners, starts, sizes)
    }


def _assign(op: dict[str, Any], cluster: str | None) -> None:
    others = {name: value for name, value in (op.get("attrs") or {}).items() if name != "cluster"}
    _update(op, "attrs", others if cluster is None else others | {"cluster": cluster})


def _update(entity: dict[str, Any], field: str, content: object) -> None:
    if content or entity.get(field):
        entity[field] = content


def describe(graph: Graph) -> JsonOrigin:
    """A document for a graph that was not read from one."""
    outline = graph.outline
    whole = replace(graph, alive=np.ones_like(graph.alive))  # `rewrite` expects the deleted ops too.
    functions = [
        {
            "name": each.name,
            "incasts": each.incasts,
            "outcasts": each.outcasts,
            "blocks": _blocks(each.blocks),
        }
        for each in whole.functions
    ]
    types = {outline.names["value"][value]: type._asdict() for value, type in outline.types.items()}
    document = _present(version=VERSION, dialect=outline.dialect, types=types) | {"functions": functions}
    try:
        return JsonOrigin(json.dumps(document).encode(), graph, strict=False)
    except TypeError as error:
        raise OutputError(f"an attribute cannot be written as graph JSON: {error}") from None


def _blocks(blocks: list[Block]) -> list[dict[str, Any]]:
    return [
        {"name": block.name}
        | _present(successors=block.successors, arguments=block.arguments, yields=block.yields, attrs=block.attrs)
        | {
            "ops": [
                {"name": op.name, "kind": op.kind, "operands": op.operands, "results": op.results}
                | _present(attrs=op.attrs, effect=op.effect != "none" and op.effect, after=op.after)
                | _present(regions=[_blocks(region) for region in op.regions])
                for op in block.ops
            ]
        }
        for block in blocks
    ]


def _present(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
