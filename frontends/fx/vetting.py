"""The places in a serialized program where torch turns text into code, and what may stand in each."""

import ast
import json
import re
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

import torch
from torch._export.serde.serialize import GraphModuleDeserializer
from torch.utils._sympy import functions

from irlog.errors import InputError

_NAME = re.compile(r"[\w.]*")
_CONSTANT = re.compile(r"[a-z]+\d+|oo|zoo|nan|int_oo|true|false")
_WORD = re.compile(r"[a-z]\w*|[-+]?[\d.]+(e[-+]?\d+)?")
_SYMPY = "Abs Add And Eq Equality ExprCondPair Float Ge GreaterThan Gt ITE Integer Le LessThan Lt Max Min Mod Mul Ne"
_SYMPY += " Not Or Piecewise Pow Rational StrictGreaterThan StrictLessThan Symbol Unequality ceiling floor"
_FUNCTIONS = {*_SYMPY.split()} | {
    name
    for name, each in vars(functions).items()
    if getattr(each, "is_Function", False) is True and isinstance(each, type) and each.__module__ == functions.__name__
}
_OPERATIONS = ast.Expression, ast.BinOp, ast.UnaryOp, ast.Compare, ast.operator, ast.unaryop, ast.cmpop, ast.keyword


def refuse(why: str) -> NoReturn:
    raise InputError(
        f"loading it could run code, since {why}. If you trust it, pass `torch.export.load(path)` to irlog"
    )


def vet_program(document: object) -> None:
    expressions = set()
    for key, text in _strings(document):
        if key in ("name", "as_name") and not _NAME.fullmatch(text):  # It is pasted into the generated `forward`.
            refuse(f"{text[:80]!r} is not a name")
        elif key == "expr_str":
            expressions.add(text)
        elif key == "as_operator":  # A higher-order op would call it.
            if not isinstance(GraphModuleDeserializer().deserialize_operator(text), torch._ops.OperatorBase):
                refuse(f"{text[:80]!r} is not a registered operator")
        elif key in ("in_spec", "out_spec"):
            _vet_layout(text)
    for text in expressions:
        if not _is_arithmetic(text):
            refuse(f"the size {text[:80]!r} is not plain arithmetic")


def _strings(document: object) -> Iterator[tuple[str, str]]:
    """Each string with its key."""
    pending: list[Any] = [document]
    while pending:
        item = pending.pop()
        if type(item) is dict:
            for key, value in item.items():
                if type(value) is str:
                    yield key, value
                elif key in ("name", "as_name", "expr_str") and type(value) is list:
                    refuse(f"a {key} is not text")
                elif value:
                    pending.append(value)
        elif type(item) is list:
            pending += item


def _vet_layout(text: str) -> None:
    """The layout of the arguments or results can name enums and factories, whose modules torch would import."""
    for key, value in _strings(json.loads(text)):
        if key == "context" and value.lstrip().startswith(("[", "{")):
            _vet_layout(value)
        elif key in ("fqn", "default_factory_module") and value.partition(":")[0] not in sys.modules:
            refuse(f"it would import {value[:80]!r}")


def _is_arithmetic(text: str) -> bool:
    """sympy reads an expression with `eval`, and does the same to any string that it finds inside."""
    try:
        nodes = list(ast.walk(ast.parse(text, mode="eval")))
    except SyntaxError:
        return False
    allowed: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _FUNCTIONS:
            allowed |= {node, node.func}
            if node.func.id in ("Symbol", "Float") and node.args and isinstance(word := node.args[0], ast.Constant):
                allowed |= {word} if _WORD.fullmatch(str(word.value)) else set()
    return all(
        node in allowed
        or isinstance(node, (*_OPERATIONS, ast.Load, ast.Tuple))
        or (isinstance(node, ast.Name) and _CONSTANT.fullmatch(node.id))
        or (isinstance(node, ast.Constant) and isinstance(node.value, int | float))
        for node in nodes
    )
