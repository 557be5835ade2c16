"""The clingo solver, which defines what a rule file means."""

import re

import clingo
import numpy as np

from irlog.clock import Clock
from irlog.errors import RuleError
from irlog.facts.tables import Facts, Predicate, Tables
from irlog.facts.terms import SMALLEST, Terms, text
from irlog.graph.columns import Column, distinct
from irlog.program.link import Program
from irlog.program.translate import ground


class ClingoSolver:
    name = "clingo"

    def __init__(self, program: Program) -> None:
        self._program = program

    def solve(self, facts: Facts, clock: Clock) -> Tables | None:
        program = self._program
        messages: list[str] = []
        control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
        try:
            control.add("\n".join(statement.text for statement in program.statements))
            control.add(program.constants.text + "#show." + "".join(f"#show {each}." for each in program.outputs))
            for predicate, table in facts.tables.items():
                control.add(facts_text(predicate, table, facts.terms))
            control.ground()
        except RuntimeError as error:
            raise RuleError(self._located(messages[0] if messages else str(error))) from None
        answer = None
        with control.solve(yield_=True) as models:
            for model in models:  # There is more than one only on the way to an optimum.
                answer = model.symbols(shown=True)
        if answer is None:
            return None
        rows: dict[tuple[str, int], list[list[int]]] = {predicate: [] for predicate in program.outputs}
        for atom in answer:
            row = [facts.terms.encode(ground(argument)) for argument in atom.arguments]
            rows["-" * atom.negative + atom.name, len(row)].append(row)
        return {
            predicate: np.array(rows[predicate], dtype=np.int32).reshape(len(rows[predicate]), predicate.arity)
            for predicate in program.outputs
        }

    def _located(self, message: str) -> str:
        """Each statement went to clingo on a line of its own."""
        statements = self._program.statements
        found = re.match(r"<block>:(\d+):\S* error: (.*)", message)
        return f"{statements[int(found[1]) - 1].location}: {found[2]}" if found else message


def facts_text(predicate: Predicate, table: Column, terms: Terms) -> str:
    """A table as clingo facts. They load faster as one text than through clingo's API."""
    if not predicate.arity:
        return f"{predicate.name}.\n" * len(table)
    texts = {cell: text(terms.decode(cell)) for cell in distinct(table[table < SMALLEST]).tolist()}
    cells = table.ravel().tolist()
    template = f"{predicate.name}({','.join(['%s'] * predicate.arity)}).\n"
    return (template * len(table)) % tuple(map(texts.get, cells, cells) if texts else cells)
