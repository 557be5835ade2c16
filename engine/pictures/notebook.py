"""A result as a notebook shows it."""

import html
from collections.abc import Sequence

from tabulate import tabulate

from irlog.graph.model import Graph
from irlog.passes import PassResult
from irlog.pictures import drawing
from irlog.report.naming import cell_text
from irlog.report.printable import printable

_ROWS, _OPS_DRAWN = 20, 2000


def notebook_html(passes: Sequence[PassResult], before: Graph | None, after: Graph | None) -> str:
    parts = [f"<p><b>{before.op_count:,} ops &rarr; {after.op_count:,}</b></p>"] if before and after else []
    for each in passes:
        for name, rows in each.relations.items():
            cells = [[printable(cell_text(cell)) for cell in row] for row in rows[:_ROWS]]
            title = f"{name} ({each.rules}): {len(rows):,} rows" + f", of which the first {_ROWS}" * (len(rows) > _ROWS)
            table = tabulate(cells, each.headings[name], "html", disable_numparse=True) if any(cells) else ""
            parts.append(f"<details open><summary>{html.escape(title)}</summary>{table}</details>")
    if before and after and len(before.alive) <= _OPS_DRAWN:
        page = html.escape(drawing(".html", passes, before, after))
        parts.append(
            f'<iframe sandbox="allow-scripts" style="width:100%;height:32em;border:0" srcdoc="{page}"></iframe>'
        )
    return "".join(parts)
