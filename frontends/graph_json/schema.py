"""The fields of graph JSON. Every optional field may also be null."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

VERSION = 1


class Op(Struct, gc=False):
    name: str
    kind: str
    operands: tuple[str | None, ...] | None = None
    results: tuple[str | None, ...] | None = None
    attrs: dict[str, Any] | None = None
    effect: str | None = None
    after: tuple[str, ...] | None = None
    regions: tuple[list[Block], ...] | None = None


class Block(Struct):
    name: str
    ops: list[Op] | None = None
    successors: list[str] | None = None
    arguments: list[str] | None = None
    yields: list[str] | None = None
    attrs: dict[str, Any] | None = None


class Function(Struct):
    name: str
    blocks: list[Block]
    incasts: list[str] | None = None
    outcasts: list[str] | None = None


class Type(Struct, forbid_unknown_fields=True):
    name: str
    shape: tuple[int | str | None, ...] | None = None


class Document(Struct):
    functions: list[Function]
    version: int | None = None
    dialect: str | None = None
    types: dict[str, str | Type] | None = None
