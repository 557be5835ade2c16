"""Stopping rules that never end, and stopping at Ctrl-C.

Only a recursion that makes new numbers or terms can go on for ever. Those get a limit on rows and on time,
which grows with the input.
"""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from math import inf
from typing import TypeVar

from irlog.errors import LimitError
from irlog.facts.tables import Predicate
from irlog.program.syntax import Atom, Compound, Location, Rule, Term, Variable, variables

_T = TypeVar("_T")
_TICK = 0.05


@dataclass(frozen=True)
class Limits:
    rows: float
    seconds: float
    """Of CPU time, so that a busy machine stops nothing sooner."""

    @staticmethod
    def for_input(facts: int, patience: float) -> "Limits":
        return Limits((3e6 + 100 * facts) * (patience or inf), (6 + facts / 5000) * (patience or inf))


def can_run_away(rule: Rule, stratum: Collection[Predicate]) -> bool:
    """Whether the rule is recursive, and its head can hold a term that no atom has yet."""
    if not rule.head or not any(isinstance(each, Atom) and each.predicate in stratum for each in rule.body):
        return False
    copied = {name for each in rule.body if isinstance(each, Atom) for name in _matched(each.arguments)}
    return any(
        term.name not in copied if isinstance(term, Variable) else variables([term]) for term in rule.head.arguments
    )


def _matched(patterns: Iterable[Term]) -> Iterator[str]:
    """The variables that can only be parts of terms that exist already."""
    for term in patterns:
        if isinstance(term, Variable):
            yield term.name
        elif isinstance(term, Compound):
            yield from _matched(term.arguments)


def runaway(growing: Iterable[Predicate], location: Location, how_far: str) -> LimitError:
    return LimitError(
        f"{location}: {', '.join(map(str, growing))} was still growing after {how_far}. Give the recursion a bound; "
        "or if it does end, allow it more with --patience 10, or all it needs with --patience 0"
    )


def interruptibly(work: Callable[[], _T], stop: Callable[[], float], tick: Callable[[], None] = lambda: None) -> _T:
    """Run in another thread, since Python takes no Ctrl-C in one that is inside machine code.

    `stop` asks the work to end, and says how long to wait for that. `tick` is called every so often.
    """
    finished = threading.Event()
    results: list[_T] = []
    failures: list[BaseException] = []

    def guarded() -> None:
        try:
            results.append(work())
        except BaseException as error:
            failures.append(error)
        finally:
            finished.set()

    threading.Thread(target=guarded, daemon=True).start()
    try:
        while not finished.wait(_TICK):
            tick()
    except BaseException:
        finished.wait(stop())
        raise
    if failures:
        raise failures.pop()
    return results[0]
