"""The clingo solver, which defines what a rule file means."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from time import monotonic, process_time

import clingo
import numpy as np

from irlog.clock import Clock
from irlog.errors import RuleError
from irlog.facts.tables import Facts, Predicate, Tables, facts_text
from irlog.facts.terms import Terms
from irlog.graph.columns import Column
from irlog.program import library
from irlog.program.dependencies import Dependencies
from irlog.program.link import Program
from irlog.program.syntax import Atom, Rule, Statement, variables
from irlog.program.translate import ground
from irlog.solvers.limits import Limits, can_run_away, interruptibly, runaway


class ClingoSolver:
    name = "clingo"

    def __init__(self, program: Program) -> None:
        self._program = program
        self._dependencies = Dependencies(rule for statement in program.statements for rule in statement.rules)

    def solve(self, facts: Facts, limits: Limits, clock: Clock) -> Tables | None:
        messages: list[str] = []
        control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
        watch = _Watch(self._program.statements, limits)

        def stop() -> float:
            """Grounding cannot be interrupted, so it is left to finish by itself."""
            watch.stopped = True
            control.interrupt()
            return 0.1

        try:
            return interruptibly(partial(self._solve, control, facts, watch, clock), stop)
        except RuntimeError as error:
            raise RuleError(self._located(messages[0] if messages else str(error))) from None

    def _solve(self, control: clingo.Control, facts: Facts, watch: "_Watch", clock: Clock) -> Tables | None:
        program = self._program
        control.add(program.constants.text + "#show.")  # clingo writes out what is shown, and deep terms crash it.
        for predicate, table in facts.tables.items():
            control.add(facts_text(predicate, table, facts.terms))
        for number, (predicates, positions) in enumerate(self._steps(clock.profile is not None)):
            lines = [self._watched(position) if position in positions else "" for position in range(max(positions) + 1)]
            start = monotonic()
            control.add(f"step{number}", [], "\n".join(lines))
            control.ground([("base", [])] * (not number) + [(f"step{number}", [])], watch)
            if clock.profile is not None:
                rows = sum(1 for each in predicates for _ in _atoms(control, each))
                clock.record(predicates, program.statements[min(positions)].location, monotonic() - start, rows)
        if not program.statements:
            control.ground()
        answer = None
        with control.solve(yield_=True) as models:
            for model in models:  # There is more than one only on the way to an optimum.
                answer = {
                    predicate: [atom.symbol for atom in _atoms(control, predicate) if model.is_true(atom.literal)]
                    for predicate in program.outputs
                }
        cells: dict[clingo.Symbol, int] = {}
        if answer is None:
            return None
        return {each: _table(each, atoms, facts.terms, cells) for each, atoms in answer.items()}

    def _steps(self, profiled: bool) -> list[tuple[list[Predicate], Sequence[int]]]:
        """What to ground at a time: all of it, or one stratum after another where that is timed and is the same."""
        statements, strata = self._program.statements, self._dependencies.strata
        if not profiled or any(each.beyond or len(each.defines) != 1 for each in statements):
            defined = sorted(set[Predicate]().union(*(each.defines for each in statements)))
            return [(defined, range(len(statements)))] if statements else []
        steps = [(group, [at for at, each in enumerate(statements) if each.defines <= {*group}]) for group in strata]
        return [step for step in steps if step[1]]

    def _watched(self, position: int) -> str:
        """The statement's text. A rule of the user's that might never end reports each time that it applies."""
        statement = self._program.statements[position]
        for rule in statement.rules if not library.is_shipped_name(statement.location.file) else ():
            if rule.head and can_run_away(rule, stratum := self._dependencies.stratum(rule.head.predicate)):
                # The call takes the variables that every rule of a pool has, so that it waits until they are bound.
                names = set.intersection(*(_recursive_variables(each, stratum) for each in statement.rules))
                joint = ";" if " :- " in statement.text else " :-"
                call = f"@tick({','.join([str(position), *sorted(names)])})"
                return statement.text if statement.text.startswith("#") else f"{statement.text[:-1]}{joint} 0 = {call}."
        return statement.text

    def _located(self, message: str) -> str:
        """Each statement went to clingo on a line of its own."""
        if "Integer overflow" in message:
            return f"{self._program.name}: a sum adds up to more than clingo's 32-bit integers hold"
        found = re.match(r"<block>:(\d+):\S* error: (.*)", message)
        return f"{self._program.statements[int(found[1]) - 1].location}: {found[2]}" if found else message


class _Watch:
    """What clingo calls back for `@tick`."""

    def __init__(self, statements: Sequence[Statement], limits: Limits) -> None:
        self.stopped = False
        self._statements, self._limits = statements, limits
        self._first = 0.0
        self._zero = clingo.Number(0)

    def tick(self, position: clingo.Symbol, *_: clingo.Symbol) -> clingo.Symbol:
        self._first = self._first or process_time()
        if self.stopped or process_time() - self._first > self._limits.seconds:
            statement = self._statements[position.number]
            raise runaway(sorted(statement.defines), statement.location, f"{self._limits.seconds:.0f} s")
        return self._zero


def _recursive_variables(rule: Rule, stratum: list[Predicate]) -> set[str]:
    recursive = (atom for atom in rule.body if isinstance(atom, Atom) and atom.predicate in stratum)
    return {name for atom in recursive for name in variables(atom.arguments) if not name.startswith("?")}


def _atoms(control: clingo.Control, predicate: Predicate) -> Iterator[clingo.SymbolicAtom]:
    name = predicate.name.removeprefix("-")
    return control.symbolic_atoms.by_signature(name, predicate.arity, name == predicate.name)


def _table(predicate: Predicate, atoms: list[clingo.Symbol], terms: Terms, cells: dict[clingo.Symbol, int]) -> Column:
    found = [_cell(argument, terms, cells) for atom in atoms for argument in atom.arguments]
    return np.array(found, dtype=np.int32).reshape(len(atoms), predicate.arity)


def _cell(symbol: clingo.Symbol, terms: Terms, cells: dict[clingo.Symbol, int]) -> int:
    """Terms can be as deep as the graph, so this neither recurses nor visits a shared part twice."""
    if symbol.type == clingo.SymbolType.Number:
        return terms.encode(symbol.number)
    pending = [symbol]
    while pending:
        top = pending[-1]
        arguments = top.arguments if top not in cells and top.type == clingo.SymbolType.Function else []
        if missing := [argument for argument in arguments if argument not in cells]:
            pending += missing
        elif arguments:
            cells[pending.pop()] = terms.compound(top.name, [cells[each] for each in arguments], top.negative)
        elif pending.pop() not in cells:
            cells[top] = terms.encode(ground(top))
    return cells[symbol]
