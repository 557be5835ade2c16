"""Every pass on every frontend but fx, as one random DAG grows."""

import json
from collections.abc import Callable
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
        for size in sizes[: 3 if suffix == "mlir" else None]:  # xDSL needs minutes for a million ops.
            path = work / f"dag_{size}.{suffix}"
            if not path.exists():
                write(_statements(size), path)
            options = "--rules", "simplify", "--format", "json", "-o", work / f"out.{suffix}"
            runs.append(process(ANALYZE, path, *options, times=1 if size > 50_000 else 2))
            passes.append(_every_pass(path))
        blank = [""] * (len(sizes) - len(runs))
        commands.append((suffix, *(each.seconds for each in runs), *blank, *(each.megabytes for each in runs[-2:])))
        growth = max(passes[-1], key=lambda rules: passes[-1][rules] / max(passes[-2][rules], 0.05))
        worst = f"`{growth}`: {passes[-2][growth]:.2f} s to {passes[-1][growth]:.2f} s"
        calls.append((suffix, *(sum(each.values()) for each in passes), *blank, worst))
    headers = [f"{size:,} ops (s)" for size in sizes]
    table("`simplify` with `-o`, whole process", ["Frontend", *headers, "Next largest (MB)", "Largest (MB)"], commands)
    table("All nine passes through the API, once loaded", ["Frontend", *headers, "Steepest last step"], calls)


def _every_pass(path: Path) -> dict[str, float]:
    graph = irlog.load(path)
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
