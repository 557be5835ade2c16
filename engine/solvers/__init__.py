"""Two solvers with one meaning: clingo, and the native compiler for stratified rules."""

from typing import Protocol

from irlog.clock import Clock
from irlog.errors import NotNativeError, UsageError
from irlog.facts.tables import Facts, Tables
from irlog.program.link import Program
from irlog.solvers.choice import favours_native
from irlog.solvers.limits import Limits

__all__ = ["SOLVERS", "Limits", "Solver", "choose"]

SOLVERS = ("auto", "clingo", "native")


class Solver(Protocol):
    @property
    def name(self) -> str: ...

    def solve(self, facts: Facts, limits: Limits, clock: Clock) -> Tables | None:
        """The rows of the program's outputs, in no set order, or None if it has no answer set."""


def choose(wanted: str, program: Program, facts: Facts) -> Solver:
    """Each solver is imported only when it is chosen, since start-up time counts on small graphs."""
    if wanted not in SOLVERS:
        raise UsageError(f"unknown solver {wanted!r}; the solvers are {', '.join(SOLVERS)}")
    if wanted == "native" or (wanted == "auto" and favours_native(program, facts.size)):
        from irlog.solvers.native import NativeSolver

        try:
            return NativeSolver(program)
        except NotNativeError:
            if wanted == "native":
                raise
        from irlog.solvers.hybrid import HybridSolver

        return HybridSolver(program)
    from irlog.solvers.clingo_solver import ClingoSolver

    return ClingoSolver(program)
