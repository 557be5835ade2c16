"""A module's text, scanned into rows. Each row has a form, and a name in each slot of that form.

A function's rows are one for its parameters, then its lines. Whole functions are split at once, so that no Python runs
for each instruction.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count, filterfalse, repeat

import numpy as np

from irlog.frontends.llvm.forms import Form, form_of
from irlog.frontends.llvm.symbols import Module, Symbol, scan_module
from irlog.frontends.llvm.syntax import LOCAL, masked, unmasked
from irlog.graph.columns import NONE, Column, Lists, column

SOFT_BREAK = "\r"
"""Stands for a line break inside an instruction. LLVM never prints one."""
DEBUG_RECORD = "    #dbg_"

_CONTINUATION = re.compile(r"\n(?=  (?: {8}|  (?!#)|\]))")
_DEBUG_INFORMATION = re.compile(r", !(?:dbg|DIAssignID) !\d+|    #dbg_.*")


@dataclass
class Listing:
    """What it takes to edit the text."""

    text: str
    module: Module
    forms: list[Form]
    op_form: Column
    op_line: Column
    """For each instruction. The ops of the symbols follow those."""


class Rows:
    def __init__(self, printed: str) -> None:
        self.text = _CONTINUATION.sub(SOFT_BREAK, printed)
        lines = self.text.split("\n")
        self.module = scan_module(lines)
        self.functions = {name: symbol for name, symbol in self.module.symbols.items() if symbol.kind == "define"}
        self.forms: list[Form] = []
        self.names: list[str] = []
        """The local names of one function after another. A name's number is its index here."""
        self._known: dict[str, int] = {}
        self._type_names = {name: name for name in self.module.types}
        scanned = [self._scan(symbol, lines) for symbol in self.functions.values()]
        self.form, self.line, self._named = (
            np.concatenate([column([]), *(each[i] for each in scanned)]) for i in range(3)
        )
        self.function = np.repeat(np.arange(len(scanned)), [len(each[0]) for each in scanned])
        slots = column([form.slots for form in self.forms])[self.form]
        self._start = np.cumsum(slots) - slots

    def named(self, rows: Column, slots_of: Callable[[Form], Sequence[int]]) -> Lists:
        """The numbers of the names in the chosen slots of each row."""
        slots = list(map(slots_of, self.forms))
        table, forms = Lists(column(list(map(len, slots))), column(list(chain.from_iterable(slots)))), self.form[rows]
        found = Lists(table.lengths[forms], column([]))
        owners = found.owners
        chosen = table.items[(table.starts[forms] - found.starts)[owners] + np.arange(len(owners))]
        numbers = self._named[self._start[rows][owners] + chosen]
        return found.holding(np.where(chosen == NONE, NONE, numbers))

    def _scan(self, function: Symbol, lines: list[str]) -> tuple[Column, Column, Column]:
        """The form and line of each row, and the number of the name in each slot."""
        body, parameters = "\n".join(lines[function.lines.start + 1 : function.lines.stop - 1]), function.parameters
        if body.startswith(" "):  # An entry with no label takes the number after those of the parameters.
            body = f"{sum(name[1:].isdigit() for name in parameters)}:\n{body}"
        body = "%" + masked(body).replace("\n\n", "\n\n%")
        if "!dbg" in body or "#dbg_" in body or "!DIAssignID" in body:
            body = _DEBUG_INFORMATION.sub("", body)
        parts = LOCAL.split(body)
        names = [*parameters, *parts[1::2]]
        parts[1::2] = map(self._type_names.get, parts[1::2], repeat("%"))
        keys, known = "".join(parts).split("\n"), self._known
        for key in filterfalse(known.__contains__, keys):
            known[key] = len(self.forms)
            self.forms.append(form_of(key, self.module))
        forms = column([len(self.forms), *map(known.__getitem__, keys)])
        self.forms.append(Form(len(parameters), defines=range(len(parameters)), types=list(parameters.values())))
        numbers = dict(zip(dict.fromkeys(names), count(len(self.names))))
        self.names += numbers if "".join(numbers).isascii() else map(unmasked, numbers)
        named = np.fromiter(map(numbers.__getitem__, names), np.int32, len(names))
        end = function.lines.stop - 1
        return forms, np.arange(end - len(forms), end, dtype=np.int32), named
