"""Finding where things end in MLIR text, without saying what they mean."""

import re

from irlog.errors import InputError

STRING = r'"(?:[^"\\\n\v\f]++|\\["nt\\]|\\[0-9A-Fa-f]{2})*+"'
NAME = r"(?:[0-9]+|[A-Za-z$._-][\w$.-]*)"
USE = re.compile(rf"(%{NAME})(?:\s*#(\d+))?")
SPACE = re.compile(r"\s*")

_NOT_CODE = re.compile(rf'{STRING}|//.*|"|[#!]{NAME}<(?=.{{0,200}}//)')
_STRING_OR_SPACE = re.compile(rf"({STRING})|\s\s+|[\t\n]")
_BRACKET = re.compile(rf"{STRING}|->|>=|<=|[][<>(){{}}]")
_WORD = re.compile(rf"{STRING}|[#!]{NAME}|[\w.+-]+")
_TYPED = re.compile(r"\s*:\s*")
_BODY = re.compile(r" *<")
_AFTER_LOC = re.compile(r"\s*\(")
_OPENER = re.compile(r"[(<\[]")
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def fault(text: str, at: int, message: str) -> InputError:
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    return InputError(f"line {line}, column {column}: {message}")


def without_comments(text: str) -> str:
    """Comments become spaces, so every position stays what it was."""
    pieces, done, at = [], 0, 0
    while found := _NOT_CODE.search(text, at):
        start, at = found.span()
        if found[0] == '"':
            raise fault(text, start, "this string has a bad escape, or is not closed")
        if text[start] == "/":
            pieces += [text[done:start], " " * (at - start)]
            done = at
        elif text[start] != '"':  # Two slashes in a dialect's attribute or type begin no comment.
            at = group_end(text, at - 1)
    return "".join(pieces) + text[done:]


def next_start(text: str, at: int) -> int:
    found = SPACE.match(text, at)
    assert found
    return found.end()


def last_end(text: str, at: int) -> int:
    """Where the last thing before this position ends."""
    while at and text[at - 1].isspace():
        at -= 1
    return at


def group_end(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    awaited = []
    for found in _BRACKET.finditer(text, start):
        token = found[0]
        if token in _PAIRS:
            awaited.append(_PAIRS[token])
        elif token == awaited[-1] or (token == ">=" and awaited[-1] == ">"):
            awaited.pop()
            if not awaited:
                return found.start() + 1
        elif len(token) == 1:
            raise fault(text, found.start(), f"expected {awaited[-1]!r}, not {token!r}")
    raise fault(text, start, f"this {text[start]!r} is never closed")


def term_end(text: str, start: int, *, typed: bool = False) -> int:
    """The end of a word and the groups that follow it, as in `distinct[0]<>`, and of its `: type` if asked."""
    word = _WORD.match(text, start)
    if not word:
        raise fault(text, start, "expected an attribute or a type")
    end = word.end()
    if text[start] in "#!":
        body = _BODY.match(text, end)
        end = group_end(text, body.end() - 1) if body else end
    else:
        while opener := (_AFTER_LOC if word[0] == "loc" and end == word.end() else _OPENER).match(text, end):
            end = group_end(text, opener.end() - 1)
    colon = _TYPED.match(text, end) if typed else None
    return term_end(text, colon.end()) if colon else end


def squeezed(text: str) -> str:
    """The text with single spaces, so that layout does not tell equal things apart."""
    return _STRING_OR_SPACE.sub(lambda found: found[1] or " ", text)
