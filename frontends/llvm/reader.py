"""Building a graph from LLVM's print of a valid module. Real modules are large, so it fills the columns directly."""

from dataclasses import replace

import numpy as np

from irlog.frontends.llvm.forms import Form
from irlog.frontends.llvm.listing import Listing, Rows
from irlog.graph.attributes import ValueType
from irlog.graph.builder import Builder
from irlog.graph.columns import NONE, Column, Lists, column, ids
from irlog.graph.model import Graph

SYMBOLS = "@"
"""The last function, which holds an op for each of the module's symbols. No function of LLVM's is spelled so."""


def build(printed: str) -> tuple[Graph, Listing]:
    rows = Rows(printed)
    symbols, functions = rows.module.symbols, [*rows.functions, SYMBOLS]
    every_row, prefixes = ids(len(rows.form)), np.array([f"{name}/" for name in functions], dtype=object)
    defined = rows.named(every_row, lambda form: form.defines)
    labels = rows.named(every_row, lambda form: form.starts)
    op_rows = np.flatnonzero(np.array([bool(form.kind) for form in rows.forms], dtype=bool)[rows.form])

    # Values and blocks share one name space, so one table gives the id of either.
    id_of = np.full(len(rows.names) + 1, NONE, dtype=np.int32)
    id_of[defined.items], id_of[labels.items] = ids(len(defined.items)), ids(len(labels.items))
    local_names = np.array(rows.names, dtype=object)
    value_names, block_names = (
        prefixes[rows.function[each.owners]] + local_names[each.items] for each in (defined, labels)
    )
    block_function = column(np.append(rows.function[labels.owners], len(functions) - 1))
    op_block = column(np.append(np.cumsum(labels.lengths)[op_rows] - 1, [len(block_names)] * len(symbols)))
    ops, blocks = len(op_block), len(block_function)
    bounds = np.searchsorted(op_block, np.arange(blocks + 1))

    def resolved(names: Lists, owners: int) -> Lists:
        """The ops and the block of the symbols come last, and have empty lists."""
        return Lists(np.pad(names.lengths, (0, owners - len(names.lengths))), id_of[names.items])

    results = resolved(rows.named(op_rows, lambda form: form.defines), ops)
    parameters = np.flatnonzero(np.diff(rows.function, prepend=NONE))
    forms = rows.forms + [Form(kind=symbol.kind, attrs=symbol.attrs) for symbol in symbols.values()]
    op_form = np.append(rows.form[op_rows], len(rows.forms) + ids(len(symbols)))
    kinds = list(dict.fromkeys(form.kind for form in forms if form.kind))
    function_ids = {name: function for function, name in enumerate(functions)}
    op_callee = column([function_ids.get(form.callee or "", NONE) for form in forms])[op_form]
    calls = np.flatnonzero(op_callee != NONE)
    entries = np.searchsorted(block_function, ids(len(rows.functions))).tolist()
    defining_forms = rows.form[defined.lengths > 0]

    def read_types() -> dict[int, ValueType]:
        return dict(enumerate(ValueType(type) for form in defining_forms.tolist() for type in forms[form].types))

    empty = Builder("llvm").build()
    outline = replace(
        empty.outline,
        names={
            "op": _op_names(results, value_names, op_block[: len(op_rows)], block_names, bounds)
            + [f"@{name}" for name in symbols],
            "value": value_names.tolist(),
            "block": [*block_names, SYMBOLS],
            "function": functions,
        },
        kinds=kinds,
        op_kind=column([kinds.index(form.kind) if form.kind else NONE for form in forms])[op_form],
        op_effect=np.zeros(ops, dtype=np.int32),
        op_block=op_block,
        op_attrs=dict(enumerate(np.array([form.attrs for form in forms], dtype=object)[op_form].tolist())),
        op_counted=ids(ops) < len(op_rows),
        op_callee=dict(zip(calls.tolist(), op_callee[calls].tolist())),
        op_incoming=resolved(rows.named(op_rows, lambda form: form.incoming), ops),
        region_owner=np.full(len(functions), NONE, dtype=np.int32),
        block_region=block_function,
        block_function=block_function,
        block_attrs={entry: each.traits for entry, each in zip(entries, rows.functions.values()) if each.traits},
        block_span=column(np.stack([bounds[:-1], bounds[1:] + 1], axis=1) + 2 * ids(blocks)[:, np.newaxis]),
        successors=resolved(rows.named(op_rows[bounds[1:-1] - 1], lambda form: form.successors), blocks),
        arguments=_empty_lists(blocks),
        yields=_empty_lists(blocks),
        incasts=resolved(rows.named(parameters, lambda form: form.defines), len(functions)),
        outcasts=_empty_lists(len(functions)),
        read_types=read_types,
        types_are_hints=True,
    )
    graph = replace(
        empty,
        outline=outline,
        alive=np.ones(ops, dtype=bool),
        operands=resolved(rows.named(op_rows, lambda form: form.operands), ops),
        results=results,
        after=_empty_lists(ops),
        replaced_by=ids(len(value_names)),
        merged_into=ids(ops),
        groups=ids(ops),
    )
    return graph, Listing(rows.text, rows.module, forms, op_form, rows.line[op_rows])


def _op_names(results: Lists, value_names: Column, op_block: Column, block_names: Column, bounds: Column) -> list[str]:
    """An instruction is named after its result, or else by its place in its block, as in `main/%entry#3`."""
    names = np.empty(len(op_block), dtype=object)
    names[results.owners] = value_names[results.items]
    void = np.flatnonzero(results.lengths[: len(names)] == 0)
    positions = (void - bounds[op_block[void]]).tolist()
    names[void] = [f"{block}#{position}" for block, position in zip(block_names[op_block[void]].tolist(), positions)]
    return list(names)


def _empty_lists(count: int) -> Lists:
    return Lists(np.zeros(count, dtype=np.int32), column([]))
