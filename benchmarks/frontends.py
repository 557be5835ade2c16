"""Every pass on every frontend, as one random DAG grows."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import irlog
from benchmarks.graphs import random_dag
from benchmarks.measure import ANALYZE, best, process, table
from irlog.program import library

Statement = tuple[str, str, list[str]]
"""A result, a kind and operands."""


def run(work: Path, ops: int) -> None:
    commands, calls = [], []
    sizes = [size for size in (100, ops // 100, ops // 10, ops) if size >= 100]
    for suffix, write in _WRITERS.items():
        runs, passes = [], []
        for size in sizes:
            path = work / f"dag_{size}.{suffix}"
            if not path.exists():
                write(_statements(size), path)
            options = "--rules", "simplify", "--format", "json", "-o", work / f"out.{suffix}"
            runs.append(process(ANALYZE, path, *options, times=1 if size > 50_000 else 2))
            passes.append(_every_pass(irlog.load(path)))
        commands.append((suffix, *(each.seconds for each in runs), *(each.megabytes for each in runs[-2:])))
        calls.append((suffix, *_summary(passes)))
    ends, passes = zip(*map(_on_fx, sizes))
    calls.append(("fx", *_summary(passes)))
    headers = [f"{size:,} ops (s)" for size in sizes]
    table("`simplify` with `-o`, whole process", ["Frontend", *headers, "Next largest (MB)", "Largest (MB)"], commands)
    table("All nine passes through the API, once loaded", ["Frontend", *headers, "Steepest last step"], calls)
    steps = ["`irlog.load`", "`result.output`, after `simplify`"]
    table("A `GraphModule` in and out", ["Step", *headers], list(zip(steps, *ends)))


def _summary(passes: Sequence[dict[str, float]]) -> list[object]:
    *_, smaller, larger = passes
    steepest = max(larger, key=lambda rules: larger[rules] / max(smaller[rules], 0.05))
    return [
        *(sum(each.values()) for each in passes),
        f"`{steepest}`: {smaller[steepest]:.2f} s to {larger[steepest]:.2f} s",
    ]


def _on_fx(size: int) -> tuple[tuple[float, float], dict[str, float]]:
    """In memory, since torch takes milliseconds for each node to export a program, and to load one."""
    import torch

    aten, native = torch.ops.aten, torch.fx.Graph()
    targets = {"neg": aten.neg.default, "identity": aten.alias.default}
    nodes = {"x": native.placeholder("x")}
    for name, kind, operands in _statements(size):
        target = targets.get(kind) or getattr(aten, kind).Tensor
        nodes[name] = native.create_node("call_function", target, tuple(map(nodes.get, operands)), name=name)
    native.output(nodes[name])
    times = 1 if size > 50_000 else 2
    reading, graph = best(partial(irlog.load, torch.fx.GraphModule(torch.nn.Module(), native)), times)
    simplified = irlog.analyze(graph, "simplify").graph
    writing, _ = best(partial(graph.origin.rewrite, simplified), times)
    return (reading, writing), _every_pass(graph)


def _every_pass(graph: irlog.Graph) -> dict[str, float]:
    times = 1 if graph.op_count > 50_000 else 2
    return {rules: best(partial(irlog.analyze, graph, rules), times)[0] for rules in library.passes()}


def _statements(size: int) -> list[Statement]:
    """Each 50th value is also summed into the last, so that most of the graph is live."""
    graph = random_dag(size - size // 50 + 1)
    found = [(str(op.results[0]), op.kind, list(map(str, op.operands))) for op in graph.ops.values()]
    total = found[-1][0]
    for name, _, _ in found[::50]:
        found.append((f"s{name}", "add", [total, name]))
        total = f"s{name}"
    return found


def _json(statements: list[Statement], path: Path) -> None:
    ops = [{"name": name, "kind": kind, "operands": operands, "results": [name]} for name, kind, operands in statements]
    main = {
        "name": "main",
        "incasts": ["x"],
        "outcasts": [statements[-1][0]],
        "blocks": [{"name": "entry", "ops": ops}],
    }
    path.write_text(json.dumps({"functions": [main]}))


def _onnx(statements: list[Statement], path: Path) -> None:
    import onnx

    model = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": 21]> g (float x) => (float {statements[-1][0]}) {{}}'
    )
    for name, kind, operands in statements:
        model.graph.node.add(op_type=kind.title(), input=operands, output=[name], name=name)
    path.write_bytes(model.SerializeToString())


def _tensorflow(statements: list[Statement], path: Path) -> None:
    from tensorflow.core.framework.graph_pb2 import GraphDef

    graph = GraphDef()
    graph.node.add(name="x", op="Placeholder").attr["dtype"].type = 1
    for name, kind, operands in statements:
        graph.node.add(name=name, op=kind.title(), input=operands).attr["T"].type = 1
    path.write_bytes(graph.SerializeToString())


def _llvm(statements: list[Statement], path: Path) -> None:
    body = _body(statements, "{kind} i32 %{0}, %{1}", neg="sub i32 0, %{0}", identity="freeze i32 %{0}")
    path.write_text(f"define i32 @main(i32 %x) {{\n{body}ret i32 %{statements[-1][0]}\n}}\n")


def _mlir(statements: list[Statement], path: Path) -> None:
    binary = "arith.{kind}f %{0}, %{1} : f32"
    body = _body(statements, binary, neg="arith.negf %{0} : f32", identity="math.absf %{0} : f32")
    path.write_text(f"func.func @main(%x: f32) -> f32 {{\n{body}return %{statements[-1][0]} : f32\n}}\n")


def _body(statements: list[Statement], binary: str, **unary: str) -> str:
    return "".join(
        f"%{name} = {unary.get(kind, binary).format(*operands, kind=kind)}\n" for name, kind, operands in statements
    )


_WRITERS: dict[str, Callable[[list[Statement], Path], None]] = {
    "json": _json,
    "onnx": _onnx,
    "pb": _tensorflow,
    "ll": _llvm,
    "mlir": _mlir,
}
