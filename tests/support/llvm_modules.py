"""Helpers for LLVM tests, and two oracles that share no code with the frontend: llvmlite's walk, and its JIT."""

import ctypes
import weakref

import llvmlite.binding as llvm

import irlog


def module(content):
    """Each has a context of its own, so that its types keep their names. The context must outlive it."""
    context = llvm.create_context()
    parsed = (llvm.parse_assembly if isinstance(content, str) else llvm.parse_bitcode)(content, context)
    weakref.finalize(parsed, id, context)
    return parsed


def after(text, rules="simplify", solver="auto", **options):
    return str(irlog.analyze(module(text), rules, solver, **options).output)


def check_against_walk(source, graph=None):
    """The graph has the opcodes, operand indexes, types, edges and phis that LLVM itself reports."""
    graph = graph or irlog.load(source)
    values = graph.outline.names["value"]
    types = {values[value]: type.name for value, type in graph.outline.types.items()}
    defined = [function for function in source.functions if not function.is_declaration]
    for function, ours in zip(defined, graph.functions[:-1], strict=True):
        blocks = list(zip(function.blocks, ours.blocks, strict=True))
        ops = [pair for block, our in blocks for pair in zip(block.instructions, our.ops, strict=True)]
        names = dict(zip(function.arguments, ours.incasts, strict=True))
        names |= {instruction: op.results[0] for instruction, op in ops if op.results}
        labels = {block: our.name for block, our in blocks}
        for value, name in names.items():
            type = str(value.type).partition(" = type ")[0]
            assert types[name] == type or '%"type 0x' in type, name  # On its own, a numbered type prints as an address.
        for instruction, op in ops:
            assert (op.kind, bool(op.results)) == (instruction.opcode, str(instruction.type) != "void"), op.name
            theirs = {index: names[each] for index, each in enumerate(instruction.operands) if each in names}
            if "metadata " not in op.attrs["text"]:  # The walk does not look inside a metadata operand.
                assert {index: name for index, name in enumerate(op.operands) if name} == theirs, op.name
            if op.kind == "phi":
                incoming = [graph.outline.names["block"][block] for block in graph.outline.op_incoming[op.id]]
                assert incoming == [labels[block] for block in instruction.incoming_blocks], op.name
        for block, our in blocks:
            *_, terminator = block.instructions
            successors = [labels[each] for each in terminator.operands if each in labels]
            assert our.successors == (successors[::-1] if terminator.opcode == "br" else successors), our.name


def behaviour(source, inputs=((0, 0), (3, 5), (-7, 2**40 + 1), (2**63 - 1, -1))):
    """What each generated function returns, and leaves in memory."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0)
    names = [function.name for function in source.functions if function.name.startswith("case")]
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p)
    seen = {}
    with llvm.create_mcjit_compiler(source.clone(), machine) as engine:
        engine.finalize_object()
        for name in names:
            for pair in inputs:
                memory = (ctypes.c_int64 * 8)(*range(8))
                seen[name, pair] = signature(engine.get_function_address(name))(*pair, memory), list(memory)
    return seen
