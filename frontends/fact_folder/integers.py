"""The quick way to read the commonest kind of `.facts` file: plain integers, and nothing else."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from irlog.facts.terms import SMALLEST
from irlog.graph.columns import Column


def plain_integers(path: Path, arity: int) -> Column | None:
    """None unless the file is exactly as its numbers would be written, since `007` and `0x7` must stay strings."""
    names = list(map(str, range(arity)))
    options = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.int32()), null_values=[])
    blocks, size = [], 0
    try:
        layout = csv.ParseOptions(delimiter="\t", quote_char=False)
        reader = csv.open_csv(path, csv.ReadOptions(column_names=names), layout, options, pa.system_memory_pool())
        for batch in reader:
            blocks.append(np.stack([np.from_dlpack(cells) for cells in batch.columns], axis=1))
            size += _written_size(blocks[-1])
    except pa.ArrowInvalid:
        return None
    with path.open("rb") as stream:
        hexadecimal = any(b"x" in block or b"X" in block for block in iter(lambda: stream.read(2**18), b""))
    rows = np.concatenate(blocks) if size == path.stat().st_size and blocks and not hexadecimal else None
    return rows if rows is not None and rows.min() >= SMALLEST else None


def _written_size(cells: Column) -> int:
    """With a tab or a line feed after each."""
    size, magnitudes = 2 * cells.size + np.count_nonzero(cells < 0), np.abs(cells)
    for digits in range(1, len(str(magnitudes.max(initial=0)))):
        size += np.count_nonzero(magnitudes >= 10**digits)
    return int(size)
