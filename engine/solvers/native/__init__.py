"""The native solver: a compiler from stratified rules to machine code. It knows no pass by name.

    rules -> clauses -> strata -> join plans -> LLVM IR -> machine code, over `storage`

Each stratum is planned just before it runs, when the relations that it reads can be measured.
"""

from irlog.solvers.native.solver import NativeSolver

__all__ = ["NativeSolver"]
