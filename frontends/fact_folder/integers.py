"""The quick way to read the commonest kind of `.facts` file: plain integers, and nothing else."""

import os
from pathlib import Path

import numpy as np

from irlog.facts.terms import SMALLEST
from irlog.graph.columns import Column

_BLOCK = 2**16


def plain_integers(path: Path) -> Column | None:
    """None unless the file is exactly as its numbers would be written, since `007` and `+7` must stay strings.

    Any other spelling of an integer is longer, so the file's size tells.
    """
    try:
        rows = np.loadtxt(path, np.int32, comments=None, delimiter="\t", ndmin=2, encoding="ascii")
    except ValueError:
        return None
    with path.open("rb") as stream:
        size = stream.seek(-1, os.SEEK_END) + 1 + (stream.read() != b"\n")
    written = sum(_written_size(rows[start : start + _BLOCK]) for start in range(0, len(rows), _BLOCK))
    return rows if written == size and rows.min() >= SMALLEST else None


def _written_size(cells: Column) -> int:
    """With a tab or a line feed after each."""
    size, magnitudes = 2 * cells.size + np.count_nonzero(cells < 0), np.abs(cells)
    for digits in range(1, len(str(magnitudes.max(initial=0)))):
        size += np.count_nonzero(magnitudes >= 10**digits)
    return int(size)
