"""Python values as terms, with nothing lost to the limits of clingo's integers and strings."""

import json
import re
from contextlib import suppress

from irlog.facts.terms import FIRST_NODE, LARGEST, Ground, Symbol, text
from irlog.graph.attributes import Blob

_BEYOND_CLINGO = re.compile("[\0\ud800-\udfff]")


def term_of(value: object) -> Ground:
    match value:
        case Symbol():
            return value
        case str():
            return Symbol("escaped", (json.dumps(value),)) if _BEYOND_CLINGO.search(value) else value
        case bool() | None:
            return Symbol(json.dumps(value))
        case int():
            return value if FIRST_NODE <= value <= LARGEST else Symbol("big", (str(value),))
        case float():
            return Symbol("float", (repr(value),))
        case bytes():
            return Symbol("bytes", (value.hex(),))
        case list() | tuple():
            return Symbol("", tuple(map(term_of, value)))
        case dict():
            return Symbol("object", tuple(term_of(entry) for entry in sorted(value.items())))
        case Blob():
            return Symbol("tensor", (term_of(value.type.name), term_of(value.type.shape)))
        case _:
            return Symbol("opaque")


def value_of(term: Ground) -> object:
    """The JSON value that has this term, or else the term's text."""
    with suppress(ValueError, TypeError):  # Rules can also build look-alikes, such as `float("x")`.
        match term:
            case int() | str():
                return term
            case Symbol("true" | "false" | "null" as word, (), False) | Symbol("escaped" | "big", (str(word),), False):
                return json.loads(word)
            case Symbol("float", (str(number),), False):
                return float(number)
            case Symbol("", items, False):
                return list(map(value_of, items))
            case Symbol("object", entries, False):
                return dict(map(value_of, entries))  # type: ignore[arg-type]
    return text(term)
