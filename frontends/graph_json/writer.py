"""Writing graph JSON, by editing the document that was read."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from irlog.errors import OutputError
from irlog.files import replacing
from irlog.frontends.graph_json.schema import VERSION
from irlog.graph.columns import Lists
from irlog.graph.model import Graph
from irlog.graph.views import Block

_INDENT_UP_TO = 10_000
"""Ops. Larger graphs are written on one line, which is ten times faster."""


class JsonOrigin:
    suffixes = (".json",)
    records = ("annotations", "clusters")

    def __init__(self, text: bytes) -> None:
        self._text = text

    def rewrite(self, graph: Graph) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self._text)
        editor = _Editor(graph)
        for function, edited in zip(document["functions"], graph.functions):
            _update(function, "outcasts", edited.outcasts)
            editor.edit(function["blocks"])
        if document.get("types"):
            gone = {name for name, times in zip(graph.outline.names["value"], graph.definitions.tolist()) if not times}
            document["types"] = {name: type for name, type in document["types"].items() if name not in gone}
        _update(document, "annotations", graph.annotations_by_name())
        return document

    def save(self, graph: Graph, path: Path) -> None:
        indent = 2 if graph.op_count <= _INDENT_UP_TO else None
        text = json.dumps(self.rewrite(graph), ensure_ascii=False, indent=indent, check_circular=False)
        with replacing(path) as stream:
            stream.write(text.encode(errors="backslashreplace"))
            stream.write(b"\n")


class _Editor:
    """Meets the document's ops in program order, which is the order of their ids."""

    def __init__(self, graph: Graph) -> None:
        values, ops = [*graph.outline.names["value"], None], graph.outline.names["op"]
        self._clusters = graph.clusters
        self._ops = zip(
            count(),
            graph.alive.tolist(),
            _named(graph.operands, values),
            _named(graph.results, values),
            _named(graph.after, ops),
        )

    def edit(self, blocks: list[Any]) -> None:
        for block in blocks:
            kept = []
            for op, (number, alive, operands, results, after) in zip(block.get("ops") or (), self._ops):
                for region in op.get("regions") or ():
                    self.edit(region)
                if alive:
                    _update(op, "operands", operands)
                    _update(op, "results", results)
                    _update(op, "after", after)
                    if self._clusters:
                        _assign(op, self._clusters.name_of(number))
                    kept.append(op)
            if block.get("ops"):
                block["ops"] = kept


def _named(lists: Lists, names: list[Any]) -> Iterator[list[Any]]:
    items = [names[item] for item in lists.items.tolist()]
    return (items[start : start + size] for start, size in zip(lists.starts.tolist(), lists.lengths.tolist()))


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
        return JsonOrigin(json.dumps(document).encode())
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
