"""Both solvers on one program: the native one evaluates what it can, and clingo searches over the rest."""

from dataclasses import replace

from irlog.clock import Clock
from irlog.errors import ExtentError
from irlog.facts.tables import Facts, Predicate, Tables
from irlog.program.link import Program
from irlog.program.syntax import Statement, atoms
from irlog.solvers.clingo_solver import ClingoSolver
from irlog.solvers.limits import Limits
from irlog.solvers.native import NativeSolver
from irlog.solvers.native.strata import refusals


class HybridSolver:
    name = "clingo"

    def __init__(self, program: Program) -> None:
        self._program = program
        upper = _above(program.statements, [statement for statement, _ in refusals(program)])
        searched = set[Predicate]().union(*(each.defines for each in upper))
        wanted = [each for each in program.outputs if each in searched]
        # What the search defines may have facts of its own too.
        self._handed = sorted(set[Predicate]().union(*map(_reads, upper), searched) - (searched - program.inputs))
        lower = [each for each in program.statements if each not in upper]
        self._native = NativeSolver(
            replace(program, every=lower).showing([*self._handed, *{*program.outputs} - searched])
        )
        self._clingo = ClingoSolver(replace(program, every=upper).showing(wanted))

    def solve(self, facts: Facts, limits: Limits, clock: Clock) -> Tables | None:
        settled = self._native.solve(facts, limits, clock)
        if settled is None:
            return None
        try:
            found = self._clingo.solve(
                Facts({each: settled[each] for each in self._handed}, facts.terms), limits, clock
            )
        except ExtentError:  # A term too deep to hand over as text can only be built by clingo itself.
            return ClingoSolver(self._program).solve(facts, limits, clock)
        return None if found is None else settled | found


def _reads(statement: Statement) -> set[Predicate]:
    return {atom.predicate for rule in statement.rules for atom, _ in atoms(rule.body)}


def _above(statements: list[Statement], refused: list[Statement]) -> list[Statement]:
    """The refused statements, and all that read or add to what they define."""
    upper = refused
    while True:
        searched = {Predicate(name.removeprefix("-"), arity) for each in upper for name, arity in each.defines}
        searched.update(*(each.defines for each in upper))
        grown = [each for each in statements if each in refused or (each.defines | _reads(each)) & searched]
        if len(grown) == len(upper):
            return grown
        upper = grown
