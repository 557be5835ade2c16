"""A column of the sort `formula` as text: `and`, `or` and `neg` terms over names, written infix."""

import re

from irlog.facts.terms import Ground, Symbol, text

_OPERATORS = {"or": (0, " | "), "and": (1, " & ")}
_PLAIN_NAME = re.compile(r"[\w./:%@#-]+")


def formula_text(term: Ground, binding: int = 0) -> str:
    match term:
        case Symbol("and" | "or" as name, (left, right)):
            strength, sign = _OPERATORS[name]
            joined = formula_text(left, strength) + sign + formula_text(right, strength)
            return f"({joined})" if strength < binding else joined
        case Symbol("neg", (inner,)):
            return "!" + formula_text(inner, 2)
        case Symbol("more", ()):
            return "..."
        case Symbol(name, arguments) if arguments:
            return f"{name}({', '.join(map(formula_text, arguments))})"
        case str() if _PLAIN_NAME.fullmatch(term) and term not in ("true", "false"):
            return term
        case _:
            return text(term)
