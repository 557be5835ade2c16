"""Timing calls and whole processes, and printing the figures."""

import os
import platform
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, TypeVar

from tabulate import tabulate

ANALYZE = shutil.which("analyze", path=sysconfig.get_path("scripts")) or "analyze"
_T = TypeVar("_T")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def best(work: Callable[[], _T], times: int = 3, clock: Callable[[], float] = perf_counter) -> tuple[float, _T]:
    """The least time of several calls, and the result."""
    timings = []
    for _ in range(times):
        start = clock()
        result = work()
        timings.append(clock() - start)
    return min(timings), result


def in_turns(measures: Sequence[Callable[[], _T]], rounds: int) -> list[_T]:
    """The least result of each. They take turns, so that a slow spell of the machine falls on all."""
    return list(map(min, zip(*([measure() for measure in measures] for _ in range(rounds)))))


def process(*command: object, times: int = 3) -> Run:
    """The fastest of several runs. The first also fills the caches, Python's bytecode included."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    runs = []
    for _ in range(times):
        with tempfile.NamedTemporaryFile("r") as peak:
            # GNU time, because a child's own accounting starts from the peak of this process.
            timed = ["time", "-f", "%M", "-o", peak.name, *map(str, command)]
            start = perf_counter()
            done = subprocess.run(timed, env=environment, capture_output=True, text=True)
            seconds = perf_counter() - start
            if done.returncode:
                raise SystemExit(f"{' '.join(timed[5:])} failed:\n{done.stderr}")
            runs.append(Run(seconds, int(peak.read()) / 1024, done.stdout))
    return min(runs)


def agree(what: str, ours: object, theirs: object) -> None:
    """Answers are compared before times are."""
    if ours != theirs:
        raise SystemExit(f"{what}: the answers differ")


def table(title: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [[_figure(cell) for cell in row] for row in rows]
    print(f"\n### {title}\n\n{tabulate(cells, headers, tablefmt='github', disable_numparse=True)}", flush=True)


def plot(path: Path, title: str, bars: Mapping[str, Sequence[float]], series: Sequence[str]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((8, 0.5 * len(bars) + 1), layout="constrained")
    axes = figure.subplots()
    for index, name in enumerate(series):
        places = [row + 0.4 * index - 0.2 for row in range(len(bars))]
        axes.bar_label(axes.barh(places, [each[index] for each in bars.values()], 0.38, label=name), fmt=" %.1f")
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(range(len(bars)), list(bars))
    axes.invert_yaxis()
    axes.margins(x=0.08)
    axes.set_title(title)
    axes.legend(loc="best")
    figure.savefig(path, dpi=90)


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine()
    )
    return f"{model}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def _figure(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
