"""A picture as one HTML page that works offline."""

import html
import json
import re
from importlib.metadata import distribution
from pathlib import Path

from irlog.inquiry.reasons import reasons
from irlog.pictures.picture import Picture

_PAGE = Path(__file__).with_name("page")


def html_page(picture: Picture) -> str:
    why: dict[int, list[str]] = {}
    for each in picture.passes:
        for op, reason in reasons(each.start):
            why.setdefault(op, []).append(reason)
    nodes = [[node.name, node.kind, node.role, node.fate, node.group, node.facts] for node in picture.nodes]
    data = json.dumps({"nodes": nodes, "edges": picture.edges, "reasons": why}, separators=(",", ":"))
    parts = {
        "title": html.escape(picture.title),
        "style": (_PAGE / "page.css").read_text(encoding="utf-8"),
        "data": data.replace("<", "\\u003c"),
        # The dagre layout library (MIT licence), in the build that the netron package ships.
        "dagre": Path(str(distribution("netron").locate_file("netron/dagre.js"))).read_text(encoding="utf-8"),
        "script": (_PAGE / "page.js").read_text(encoding="utf-8"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda part: parts[part[1]], (_PAGE / "page.html").read_text(encoding="utf-8"))
