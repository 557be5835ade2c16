"""Drawing a graph and what the passes did to it."""

from collections.abc import Sequence

from irlog.errors import UsageError
from irlog.graph.model import Graph
from irlog.passes import PassResult
from irlog.pictures.dot import dot
from irlog.pictures.html_page import html_page
from irlog.pictures.picture import picture


def drawing(suffix: str, passes: Sequence[PassResult], before: Graph, after: Graph) -> str:
    if suffix.lower() not in (".html", ".htm", ".dot", ".gv"):
        raise UsageError("the name of a report ends in .html or .dot")
    return (html_page if suffix.lower().startswith(".htm") else dot)(picture(passes, before, after))
