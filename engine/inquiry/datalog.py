"""Querying a result in pyDatalog's syntax."""

import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from irlog.errors import UsageError
from irlog.extras import needing
from irlog.inquiry.evidence import Evidence
from irlog.passes import PassResult
from irlog.report.naming import Row

with needing("datalog"):
    from pyDatalog import Logic, pyDatalog

_T = TypeVar("_T")


class Datalog:
    """Has every fact of the graph and every relation of the passes, by name, and whatever rules are loaded."""

    def __init__(self, passes: Sequence[PassResult]) -> None:
        self._passes = passes
        self._loaded: set[str] = set()
        self._logic: Any = None
        self._lock = threading.Lock()

    def load(self, rules: str) -> None:
        """Add rules, such as `feeds(A, B) <= result(A, I, V) & operand(B, J, V)`. They run as Python code."""
        self._inside(rules, lambda: pyDatalog.load(rules))

    def ask(self, question: str) -> list[Row]:
        """The values of the question's variables, sorted."""
        answer = self._inside(question, lambda: pyDatalog.ask(question))
        return sorted(
            map(tuple, answer.answers if answer else ()),
            key=lambda row: [(isinstance(cell, int), cell) for cell in row],
        )

    def _inside(self, text: str, work: Callable[[], _T]) -> _T:
        """pyDatalog keeps its rules by thread, so a thread of our own leaves the caller's alone."""

        def in_own_logic() -> _T:
            Logic(self._logic)
            for name in set(re.findall(r"\b([a-z]\w*)\s*\(", text)) - self._loaded:
                self._assert(name)
            try:
                return work()
            except Exception as error:
                raise UsageError(f"pyDatalog cannot run {text.strip()!r}: {error}") from None
            finally:
                self._logic = Logic(True)

        with self._lock, ThreadPoolExecutor(1) as thread:
            return thread.submit(in_own_logic).result()

    def _assert(self, name: str) -> None:
        self._loaded.add(name)
        for each in self._passes:
            if predicates := [known for known in each.reported.program.known if known.name == name]:
                evidence = Evidence(each.reported, predicates)
                for predicate in predicates:
                    # A relation with no rows must still be known.
                    pyDatalog.assert_fact(name, *[None] * predicate.arity)
                    pyDatalog.retract_fact(name, *[None] * predicate.arity)
                    for row in evidence.naming.rows(predicate, evidence.tables[predicate]):
                        pyDatalog.assert_fact(name, *row)
                return
