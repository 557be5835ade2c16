"""Join planning: the order in which a clause's goals run.

The plan is greedy. Tests and assignments run as soon as their variables are bound. Otherwise the goal that
is expected to give the fewest rows runs next.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Set
from itertools import count
from typing import TypeAlias

from irlog.facts.tables import Predicate
from irlog.program.syntax import Atom, Comparison, Compound, Constant, Operation, Rule, Term, Variable, variables
from irlog.solvers.native.clauses import Clause, Goal, Interval, Not, Reduce, flatten
from irlog.solvers.native.steps import Absent, Assign, Count, Fold, Plan, Scan, Step, Test, Unpack

Fanout: TypeAlias = Callable[[Predicate, dict[int, Term]], float]
"""How many rows to expect of a relation, given these columns."""

_ZERO = Constant(0)
_UNKNOWN_INTERVAL = 1000


class Unbound(Exception):
    """No order of the goals binds every variable before it is needed."""


def plan(clause: Clause, fanout: Fanout, newest: int | None = None) -> Plan:
    """`newest` is the position in the body of the atom that a recursive stratum has a new row for."""
    return _Planner(clause, fanout).plan(clause.head.arguments, clause.body, frozenset(), newest)


def is_plannable(rule: Rule) -> bool:
    """Whether there is a plan does not depend on the data."""
    try:
        plan(flatten(rule), lambda predicate, key: 1)
    except Unbound:
        return False
    return True


class _Planner:
    def __init__(self, clause: Clause, fanout: Fanout) -> None:
        self._unused = clause.unused
        self._fanout = fanout
        self._numbers = count()

    def plan(self, terms: tuple[Term, ...], body: Sequence[Goal], given: Set[str], newest: int | None = None) -> Plan:
        pending, bound = list(body), set(given)
        steps: list[Step] = []
        if newest is not None:
            atom = pending.pop(newest)
            assert isinstance(atom, Atom)
            steps.append(self._scan(atom, bound, pending, newest=True))
        while pending:
            position = self._next(pending, bound)
            steps += self._steps(pending.pop(position), bound, pending)
        if not bound.issuperset(variables(terms)):
            raise Unbound
        return Plan(steps, terms, _determines(terms, steps))

    def _next(self, pending: Sequence[Goal], bound: Set[str]) -> int:
        generators = []
        for position, goal in enumerate(pending):
            if not self._is_ready(goal, bound):
                continue
            if not self._multiplies(goal, bound):
                return position
            generators.append(position)
        if not generators:
            raise Unbound
        if len(generators) == 1:
            return generators[0]
        return min(generators, key=lambda position: self._rows(pending[position], bound))

    def _is_ready(self, goal: Goal, bound: Set[str]) -> bool:
        if isinstance(goal, Comparison):
            left, right = _is_bound(goal.left, bound), _is_bound(goal.right, bound)
            if goal.operator == "=" and left != right:
                return _is_pattern(goal.right if left else goal.left, bound)
            return left and right
        if isinstance(goal, Interval):
            return _is_bound(goal.low, bound) and _is_bound(goal.high, bound)
        return isinstance(goal, Atom) or goal.inputs <= bound

    def _multiplies(self, goal: Goal, bound: Set[str]) -> bool:
        if isinstance(goal, Atom):
            return any(name not in bound and name not in self._unused for name in variables(goal.arguments))
        return isinstance(goal, Interval) and goal.variable.name not in bound

    def _rows(self, goal: Goal, bound: Set[str]) -> float:
        if isinstance(goal, Atom):
            return self._fanout(goal.predicate, _key(goal, bound))
        match goal:
            case Interval(_, Constant(int(low)), Constant(int(high))):
                return high - low + 1
        return _UNKNOWN_INTERVAL

    def _steps(self, goal: Goal, bound: set[str], pending: list[Goal]) -> list[Step]:
        """The steps for one goal. They may leave smaller goals in `pending`."""
        if isinstance(goal, Atom):
            return [self._scan(goal, bound, pending)]
        if isinstance(goal, Not):
            return [Absent(self.plan((), goal.body, goal.inputs).steps)]
        if isinstance(goal, Reduce):
            elements = [self.plan(terms, body, goal.inputs) for terms, body in goal.elements]
            value, exact = self._fresh(), self._fresh()  # An equation may have bound the goal's own already.
            bound |= {value.name, exact.name}
            pending[:0] = [Comparison("=", goal.value, value), Comparison("=", goal.exact, exact)]
            return [Fold(goal.function, sorted(goal.inputs), elements, value.name, exact.name)]
        if isinstance(goal, Interval):
            if goal.variable.name in bound:
                low, variable, high = (Operation("+", (end, _ZERO)) for end in (goal.low, goal.variable, goal.high))
                return [Test("<=", low, variable), Test("<=", variable, high)]
            bound.add(goal.variable.name)
            return [Count(goal.variable.name, goal.low, goal.high)]
        if not _is_bound(goal.left, bound):
            return self._match(goal.left, goal.right, bound, pending)
        if not _is_bound(goal.right, bound):
            return self._match(goal.right, goal.left, bound, pending)
        return [Test(goal.operator, goal.left, goal.right)]

    def _scan(self, atom: Atom, bound: set[str], pending: list[Goal], newest: bool = False) -> Scan:
        key, binds = _key(atom, bound), {}
        for index, term in enumerate(atom.arguments):
            if index not in key and isinstance(term, Variable) and term.name not in self._unused:
                if term.name in bound:  # It stands twice in this atom.
                    pending.insert(0, Comparison("=", term, term := self._fresh()))
                binds[index] = term.name
                bound.add(term.name)
        return Scan(atom.predicate, key, binds, newest)

    def _match(self, pattern: Term, value: Term, bound: set[str], pending: list[Goal]) -> list[Step]:
        """Solve `pattern = value` by one level."""
        if isinstance(pattern, Variable):
            bound.add(pattern.name)
            return [Assign(pattern.name, value)]
        if isinstance(pattern, Compound):
            parts = [self._fresh() for _ in pattern.arguments]
            bound.update(variables(parts))
            pending[:0] = [Comparison("=", *pair) for pair in zip(pattern.arguments, parts)]
            return [Unpack(value, pattern.name, variables(parts))]
        assert isinstance(pattern, Operation)
        if pattern.operator == "neg":
            pending.insert(0, Comparison("=", pattern.arguments[0], Operation("neg", (value,))))
            return []
        left, right = pattern.arguments
        unknown, known = (right, left) if _is_bound(left, bound) else (left, right)
        if pattern.operator == "-" and unknown is right:
            solution = Operation("-", (known, value))
        else:
            solution = Operation({"+": "-", "-": "+", "*": "/"}[pattern.operator], (value, known))
        pending.insert(0, Comparison("=", unknown, solution))
        return [Test("=", Operation("\\", (value, known)), _ZERO)] if pattern.operator == "*" else []

    def _fresh(self) -> Variable:
        return Variable(f"${next(self._numbers)}'")


def _is_bound(term: Term, bound: Set[str]) -> bool:
    if isinstance(term, Variable):
        return term.name in bound
    return isinstance(term, Constant) or all(_is_bound(inner, bound) for inner in term.arguments)


def _is_pattern(term: Term, bound: Set[str]) -> bool:
    """Whether a term with unbound variables can be matched against a value."""
    if not isinstance(term, Operation):
        return True
    unknown = [inner for inner in term.arguments if not _is_bound(inner, bound)]
    scaled = term.operator == "*" and any(isinstance(each, Constant) and each != _ZERO for each in term.arguments)
    return len(unknown) == 1 and (scaled or term.operator in ("+", "-", "neg")) and _is_pattern(unknown[0], bound)


def _key(atom: Atom, bound: Set[str]) -> dict[int, Term]:
    return {index: term for index, term in enumerate(atom.arguments) if _is_bound(term, bound)}


def _determines(terms: Iterable[Term], steps: Iterable[Step]) -> bool:
    """Whether the terms tell which row each scan was at, and which integer each count."""
    shown = {term.name for term in terms if isinstance(term, Variable)}
    for step in steps:
        if isinstance(step, Count) and step.variable not in shown:
            return False
        if isinstance(step, Scan) and (step.binds or step.newest):
            whole = len(step.key) + len(step.binds) == step.predicate.arity
            if not (whole and shown.issuperset(step.binds.values())):
                return False
    return True
