"""Making a graph's edits in the module's text. Lines that they do not touch stay as they are, names included."""

from collections.abc import Mapping
from itertools import compress

import numpy as np

from irlog.frontends.llvm.instructions import debug_operands
from irlog.frontends.llvm.listing import DEBUG_RECORD, SOFT_BREAK, Listing
from irlog.frontends.llvm.syntax import LOCAL, masked, slot_of, tagged, unmasked
from irlog.graph.columns import NONE, Column, flags, ids
from irlog.graph.model import Graph


def edited(first: Graph, graph: Graph, listing: Listing) -> str:
    lines, outline = listing.text.split("\n"), graph.outline
    values, functions = outline.names["value"], outline.names["function"]
    # Where the name of an output has moved, the text keeps the name that the producer had.
    written_as = np.append(ids(len(values)), NONE)
    written_as[graph.results.items] = first.results.items

    operands = graph.operands.holding(written_as[graph.operands.items])
    for op in operands.differ(first.operands):
        if graph.alive[op]:
            prefix = functions[outline.block_function[outline.op_block[op]]] + "/"
            slots = zip(listing.forms[listing.op_form[op]].operands, operands[op])
            names = {slot: values[value].removeprefix(prefix) for slot, value in slots if slot != NONE}
            lines[listing.op_line[op]] = _renamed(lines[listing.op_line[op]], names)

    if DEBUG_RECORD in listing.text:
        heirs = np.where(graph.definitions[graph.replaced_by] > 0, written_as[graph.replaced_by], NONE)
        _update_debug_records(lines, listing, values, heirs)

    instructions, spans = len(listing.op_line), [symbol.lines for symbol in listing.module.symbols.values()]
    gone = flags(len(lines), listing.op_line[~graph.alive[:instructions]])
    for symbol in np.flatnonzero(~graph.alive[instructions:]).tolist():
        gone[spans[symbol]] = True
    return "\n".join(compress(lines, (~gone).tolist())).replace(SOFT_BREAK, "\n")


def _update_debug_records(lines: list[str], listing: Listing, values: list[str], heirs: Column) -> None:
    """A debug record keeps no value alive. It follows one that is replaced, and has poison for one that is gone."""
    changed = np.flatnonzero(heirs != ids(len(values))).tolist()
    fates = {values[value]: "poison" if heirs[value] == NONE else values[heirs[value]] for value in changed}
    for function, symbol in listing.module.symbols.items():
        for number in symbol.lines:
            if lines[number].startswith(DEBUG_RECORD):
                lines[number] = _followed(lines[number], f"{function}/", fates)


def _followed(record: str, prefix: str, fates: Mapping[str, str]) -> str:
    parts = LOCAL.split(masked(record))
    names = [prefix + unmasked(name) for name in parts[1::2]]
    if fates.keys().isdisjoint(names):
        return record
    slots = [slot_of(words[-1]) for words in debug_operands(tagged(parts))]
    changed = [slot for slot in slots if slot != NONE and names[slot] in fates]
    return _renamed(record, {slot: fates[names[slot]].removeprefix(prefix) for slot in changed})


def _renamed(line: str, names: Mapping[int, str]) -> str:
    parts = LOCAL.split(masked(line))
    for slot, name in names.items():
        parts[2 * slot + 1] = name
    return unmasked("".join(parts))
