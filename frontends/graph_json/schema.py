"""The fields of graph JSON. Every optional field may also be null."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from irlog.errors import InputError

VERSION = 1
FLAGS = ("dont_touch", "unsupported", "static_operands", "osr_entry", "catch_begin")
"""The attributes that the generic dialect acts on."""


class Op(Struct, forbid_unknown_fields=True, gc=False):
    name: str
    kind: str
    operands: tuple[str | None, ...] | None = None
    results: tuple[str | None, ...] | None = None
    attrs: dict[str, Any] | None = None
    effect: str | None = None
    after: tuple[str, ...] | None = None
    regions: tuple[list[Block], ...] | None = None


class Block(Struct, forbid_unknown_fields=True):
    name: str
    ops: list[Op] | None = None
    successors: list[str] | None = None
    arguments: list[str] | None = None
    yields: list[str] | None = None
    attrs: dict[str, Any] | None = None


class Function(Struct, forbid_unknown_fields=True):
    name: str
    blocks: list[Block]
    incasts: list[str] | None = None
    outcasts: list[str] | None = None


class Type(Struct, forbid_unknown_fields=True):
    name: str
    shape: tuple[int | str | None, ...] | None = None


class Document(Struct, forbid_unknown_fields=True):
    functions: list[Function]
    version: int | float | None = None
    dialect: str | None = None
    types: dict[str, str | Type] | None = None
    annotations: dict[str, dict[str, list[Any]]] | None = None


def check_version(version: object) -> None:
    if version not in (None, VERSION):
        raise InputError(f"graph JSON version {version!r} is unknown; irlog reads version {VERSION}")
