"""A picture in Graphviz's DOT language."""

from irlog.pictures.picture import Node, Picture
from irlog.report.printable import printable

_FILLS = {"kept": "white", "deleted": "#fbd5d5", "merged": "#fde7b8", "rewired": "#dbeafe"}
_SHAPES = {"op": "box", "input": "ellipse", "output": "ellipse", "block": "box3d"}
_STYLES = {"data": "solid", "flow": "bold", "order": "dashed", "holds": "dotted"}
_GROUP_COLOURS = 12


def dot(picture: Picture) -> str:
    groups: dict[tuple[str | None, bool], list[str]] = {}
    for number, node in enumerate(picture.nodes):
        if node.role in _SHAPES:
            groups.setdefault((node.group, node.role == "block"), []).append(_node(number, node))
    lines = ["digraph irlog {", f"label={_quoted(picture.title)};", 'node [style=filled, fontname="sans-serif"];']
    for number, ((group, _), nodes) in enumerate(groups.items()):
        if group is None:
            lines += nodes
        else:
            fill = f'style=filled; fillcolor="/set3{_GROUP_COLOURS}/{number % _GROUP_COLOURS + 1}";'
            lines += [f"subgraph cluster_{number} {{", f"label={_quoted(group)}; {fill}", *nodes, "}"]
    lines += [f"n{source} -> n{target} [style={_STYLES[kind]}];" for source, target, kind in picture.edges]
    return "\n".join([*lines, "}", ""])


def _node(number: int, node: Node) -> str:
    look = f'shape={_SHAPES[node.role]}, fillcolor="{_FILLS[node.fate]}"'
    return f"n{number} [label={_quoted(node.name, node.kind)}, {look}];"


def _quoted(*lines: str) -> str:
    """Graphviz reads backslash escapes and HTML entities in a label."""
    escaped = (printable(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
