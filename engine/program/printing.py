"""The syntax tree as text, for people to read."""

from collections.abc import Iterable, Mapping

from irlog.facts.terms import text
from irlog.program.syntax import Atom, Comparison, Compound, Constant, Literal, Negation, Term, Variable

_UNARY = {"neg": "-{}", "~": "~{}", "abs": "|{}|"}


def term_text(term: Term, values: Mapping[str, str], nested: bool = False) -> str:
    """`values` has the text to put for some of the variables."""
    if isinstance(term, Variable):
        return values.get(term.name, "_" if term.name.startswith("?") else term.name)
    if isinstance(term, Constant):
        return text(term.value)
    if isinstance(term, Compound):
        return f"{term.name}({_terms(term.arguments, values)}{',' * (len(term.arguments) == 1 and not term.name)})"
    parts = [term_text(inner, values, True) for inner in term.arguments]
    if term.operator in _UNARY:
        return _UNARY[term.operator].format(*parts)
    return ("({})" if nested else "{}").format(term.operator.join(parts))


def literal_text(literal: Literal, values: Mapping[str, str]) -> str:
    if isinstance(literal, Atom):
        return f"{literal.name}({_terms(literal.arguments, values)})" if literal.arguments else literal.name
    if isinstance(literal, Comparison):
        return f"{term_text(literal.left, values)} {literal.operator} {term_text(literal.right, values)}"
    if isinstance(literal, Negation):
        return ("not ({})" if len(literal.body) != 1 else "not {}").format(_body(literal.body, values))
    elements = "; ".join(f"{_terms(terms, values)} : {_body(body, values)}".strip() for terms, body in literal.elements)
    guards = " and".join(f" {operator} {term_text(bound, values)}" for operator, bound in literal.guards)
    return f"{'not ' * literal.negated}#{literal.function} {{ {elements} }}{guards}"


def _terms(terms: Iterable[Term], values: Mapping[str, str]) -> str:
    return ",".join(term_text(term, values) for term in terms)


def _body(body: Iterable[Literal], values: Mapping[str, str]) -> str:
    return ", ".join(literal_text(literal, values) for literal in body)
