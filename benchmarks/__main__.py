import argparse
import compileall
import importlib
from pathlib import Path

import irlog
from benchmarks.measure import hardware

SUITES = [
    *("souffle", "planning", "solvers", "latency", "scaling", "frontends", "clustering"),
    *("onnx_models", "tensorflow_graphs", "llvm_programs", "fx_graphs", "mlir_programs"),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Print the figures as Markdown tables.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--ops", type=int, default=1_000_000, help="the size of the largest generated graphs")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"), help="where inputs are kept")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(irlog.__file__).parent, quiet=1)
    print(hardware())
    for suite in arguments.suites or SUITES:
        importlib.import_module(f"benchmarks.{suite}").run(arguments.work.resolve(), arguments.ops)


main()
