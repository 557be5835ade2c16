"""The fields of graph JSON. Every optional field may also be null."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from irlog.errors import InputError

VERSION = 1
FLAGS = ("dont_touch", "unsupported", "static_operands", "osr_entry", "catch_begin")
"""The attributes that the generic dialect acts on."""


class _Object(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """It can be edited like the `dict` that it stands for."""

    def get(self, field: str) -> Any:
        return getattr(self, field)

    def __setitem__(self, field: str, content: object) -> None:
        setattr(self, field, content)


class Op(_Object, gc=False):
    name: str
    kind: str
    operands: tuple[str | None, ...] | None = None
    results: tuple[str | None, ...] | None = None
    attrs: dict[str, Any] | None = None
    effect: str | None = None
    after: tuple[str, ...] | None = None
    regions: tuple[list[Block], ...] | None = None


class Block(_Object):
    name: str
    ops: list[Op] | None = None
    successors: list[str] | None = None
    arguments: list[str] | None = None
    yields: list[str] | None = None
    attrs: dict[str, Any] | None = None


class Function(_Object):
    name: str
    blocks: list[Block]
    incasts: list[str] | None = None
    outcasts: list[str] | None = None


class Type(_Object):
    name: str
    shape: tuple[int | str | None, ...] | None = None


class Document(_Object):
    functions: list[Function]
    version: int | float | None = None
    dialect: str | None = None
    types: dict[str, str | Type] | None = None
    annotations: dict[str, dict[str, list[Any]]] | None = None


def check_version(version: object) -> None:
    if version not in (None, VERSION):
        raise InputError(f"graph JSON version {version!r} is unknown; irlog reads version {VERSION}")
