"""Why an atom holds, or why it does not, as a short tree."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from irlog.errors import UsageError
from irlog.graph.columns import distinct_rows
from irlog.inquiry.evidence import Evidence, parse_question
from irlog.inquiry.failures import Failure, failures
from irlog.inquiry.proofs import Claim, Proofs, Schema, Step
from irlog.passes import Pass
from irlog.program import library
from irlog.program.dependencies import Dependencies
from irlog.program.printing import literal_text
from irlog.program.syntax import (
    Atom,
    Comparison,
    Constant,
    Literal,
    Location,
    Negation,
    Rule,
    Term,
    Variable,
    variables,
)

_LINES = 20
_FAILURE_DEPTH = 3


@dataclass
class Node:
    text: str
    unfold: Callable[[], list[Node]] | None = None
    spine: bool = False
    """On the longest path through the recursion that derives the root, which is always followed to its end."""
    children: list[Node] = field(default_factory=list)


def why(solved: Sequence[Pass], question: str) -> str:
    """Asks the first of the passes that knows the predicate."""
    match parse_question(question):
        case [Atom() as atom] | [Negation([Atom() as atom])]:
            knowing = (each for each in solved if atom.predicate in each.program.known)
            evidence = Evidence(next(knowing, solved[0]), [atom.predicate])
        case _:
            raise UsageError(f'--why takes one atom, such as live("conv1"), not {question!r}')
    return drawn(Explainer(evidence).about(atom))


class Explainer:
    def __init__(self, evidence: Evidence, explains_absence: bool = True) -> None:
        self._evidence = evidence
        self._depth = _FAILURE_DEPTH if explains_absence else 0
        self._dependencies = Dependencies(rule for each in evidence.program.statements for rule in each.rules)
        self._told: set[Claim] = set()

    def about(self, question: Atom) -> Node:
        evidence = self._evidence
        (atom,) = evidence.with_ids([question])
        assert isinstance(atom, Atom)
        cells = tuple(Variable(f"?cell{index}") for index in range(len(atom.arguments)))
        matches = [Comparison("=", cell, term) for cell, term in zip(cells, atom.arguments)]
        (rows,) = evidence.ask([Rule(Atom("?found", cells), (Atom(atom.name, cells), *matches))]).values()
        if len(rows):
            return self._holds(Claim(atom.predicate, tuple(distinct_rows(rows)[0].tolist())))
        known = [None if variables([term]) else self._cell(term) for term in atom.arguments]
        claim = Claim(atom.predicate, tuple(known))
        return Node(self._absence(claim, literal_text(question, {})), self._reasons(claim, self._depth))

    def proved(self, proofs: Proofs, claim: Claim, above: tuple[Schema, ...] = (), spine: bool = False) -> Node:
        """`above` has the rules on the way down from the root."""
        step = proofs.steps.get(claim)
        if step and not step.schema.location:
            return self.proved(proofs, step.premises[0], above, spine)
        text = self._text(claim)
        if not step or not step.schema.location:
            return Node(f"{text}  (a fact)" if proofs.is_given(claim) else text)
        if step.schema in above and (skipped := _repeats(proofs, claim)) and len(skipped) > 3:
            rest = partial(self.proved, proofs, skipped[-1], (), spine)
            return Node(f"... {len(skipped) - 1:,} more steps by the same rules", lambda: [rest()], spine)
        if claim in self._told and self._depth:
            return Node(f"{text}  (as above)")
        self._told.add(claim)
        unfold = partial(self._grounds, proofs, step, (*above, step.schema), spine)
        return Node(f"{text}  {_place(step.schema.location)}", unfold, spine)

    def _holds(self, claim: Claim) -> Node:
        return self.proved(Proofs(self._evidence, [claim]), claim, spine=True)

    def _grounds(self, proofs: Proofs, step: Step, above: tuple[Schema, ...], spine: bool) -> list[Node]:
        premises, tallest, nodes = iter(step.premises), _tallest(proofs, step), []
        for literal in step.schema.body:
            if isinstance(literal, Atom):
                premise = next(premises)
                nodes.append(
                    self.proved(proofs, premise, above, spine and premise == tallest and self._recurs(step, premise))
                )
            elif not _is_bookkeeping(literal):
                text = literal_text(literal, self._evidence.texts(step.schema.body, step.values))
                absent = self._claim(literal.body[0], step.values) if isinstance(literal, Negation) else None
                nodes.append(Node(text, absent and self._reasons(absent, max(self._depth - 1, 0))))
        return nodes

    def _recurs(self, step: Step, premise: Claim) -> bool:
        return premise.predicate in self._dependencies.stratum(step.schema.shape[0])

    def _reasons(self, claim: Claim, depth: int) -> Callable[[], list[Node]] | None:
        """Where each rule for an absent atom fails."""
        if (
            not depth
            or claim in self._told
            or not any(rule.body for rule, _ in self._evidence.rules.get(claim.predicate, ()))
        ):
            return None
        self._told.add(claim)
        return lambda: [self._failed(failure, depth - 1) for failure in failures(self._evidence, claim)]

    def _failed(self, failure: Failure, depth: int) -> Node:
        place, literal = _place(failure.statement.location), failure.literal
        if literal is None:
            return Node(f"{place} allows it, but it was not chosen")
        text = literal_text(literal, self._evidence.texts(failure.body, failure.values))
        others = f" (and so for {failure.ways - 1:,} other cases)" if failure.ways > 1 else ""
        if claim := self._claim(literal, failure.values):
            return Node(f"{place}: {self._absence(claim, text)}{others}", self._reasons(claim, depth))
        if isinstance(literal, Negation) and (present := self._claim(literal.body[0], failure.values)):
            return Node(f"{place}: {text} fails{others}", lambda: [self._holds(present)])
        return Node(f"{place}: {text} fails{others}")

    def _absence(self, claim: Claim, text: str) -> str:
        derived = any(rule.body for rule, _ in self._evidence.rules.get(claim.predicate, ()))
        return f"{text} does not hold" if derived else f"{text} is not a fact"

    def _claim(self, literal: Literal, values: Mapping[str, int]) -> Claim | None:
        if not isinstance(literal, Atom) or not all(
            isinstance(term, Variable | Constant) for term in literal.arguments
        ):
            return None
        cells = (
            values.get(term.name) if isinstance(term, Variable) else self._cell(term) for term in literal.arguments
        )
        return Claim(literal.predicate, tuple(cells))

    def _cell(self, term: Term) -> int | None:
        """Of a term with no variables, if it is defined."""
        if isinstance(term, Constant):
            return self._evidence.terms.encode(term.value)
        (rows,) = self._evidence.ask([Rule(Atom("?value", (term,)), ())]).values()
        return int(rows[0, 0]) if len(rows) else None

    def _text(self, claim: Claim) -> str:
        naming, predicate = self._evidence.naming, claim.predicate
        cells = (
            "_" if cell is None else naming.brief(cell, naming.sorts.column(predicate, index))
            for index, cell in enumerate(claim.cells)
        )
        return f"{predicate.name}({','.join(cells)})" if claim.cells else predicate.name


def drawn(root: Node) -> str:
    """Unfolds the tree from the top until it is long enough."""
    lines, pending = 1, deque([root])
    while pending:
        node = pending.popleft()
        if node.unfold and (node.spine or lines < _LINES):
            node.children = node.unfold()
            lines += len(node.children)
            pending.extendleft(child for child in node.children if child.spine)
            pending.extend(child for child in node.children if not child.spine)
        elif node.unfold:
            node.text += " ..."
    return "\n".join(_lines(root, "", ""))


def _lines(node: Node, first: str, rest: str) -> Iterator[str]:
    yield first + node.text
    for child in node.children:
        last = child is node.children[-1]
        yield from _lines(child, rest + ("└─ " if last else "├─ "), rest + ("   " if last else "│  "))


def _tallest(proofs: Proofs, step: Step) -> Claim | None:
    return max(step.premises, key=proofs.heights.__getitem__, default=None)


def _repeats(proofs: Proofs, claim: Claim) -> list[Claim]:
    """The longest path down from a claim, as far as the last use of the claim's rule."""
    path: list[Claim] = []
    current: Claim | None = claim
    while current in proofs.steps and current:
        path.append(current)
        current = _tallest(proofs, proofs.steps[current])
    last = max(index for index, each in enumerate(path) if proofs.steps[each].schema is proofs.steps[claim].schema)
    return path[: last + 1]


def _is_bookkeeping(literal: Literal) -> bool:
    return isinstance(literal, Comparison) and isinstance(literal.left, Variable) and literal.left.name.startswith("?")


def _place(location: Location) -> str:
    return f"{library.short_name(location.file)}:{location.line}"
