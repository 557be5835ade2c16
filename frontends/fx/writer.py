"""Giving a graph back as a `GraphModule`, an `ExportedProgram` or a `.pt2` file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from torch.export import ExportedProgram

from irlog.errors import OutputError
from irlog.frontends.fx import archive, exported, running
from irlog.frontends.fx.bodies import Body, Program
from irlog.frontends.fx.copies import Copier
from irlog.frontends.fx.editor import Editor
from irlog.graph.columns import Column
from irlog.graph.model import Graph


@dataclass(frozen=True, eq=False)
class FxOrigin:
    source: Program
    top: Body
    packaging: archive.Archive | None
    shares_state: bool

    suffixes = (".pt2",)
    records = ("clusters",)

    def rewrite(self, graph: Graph) -> Program:
        return self._rewritten(graph, Copier(self.shares_state))

    def save(self, graph: Graph, path: Path) -> None:
        program = self._rewritten(graph, Copier(shares_state=True))
        if not isinstance(program, ExportedProgram):
            raise OutputError("only an ExportedProgram can be saved; pass `result.output` to torch.export.export first")
        archive.save(program, self.packaging or archive.Archive(), path)

    def outputs(self, graph: Graph, inputs: Mapping[str, Column]) -> dict[str, Column]:
        """All that a run of the graph gives or changes, for `--check`."""
        return running.observe(self._rewritten(graph, Copier(shares_state=False)), inputs)

    def _rewritten(self, graph: Graph, copier: Copier) -> Program:
        source, outcasts = self.source, graph.functions[0].outcasts
        chosen = None if outcasts == self.top.names(self.top.returned) else outcasts
        if isinstance(source, ExportedProgram):
            returned = None if chosen is None else [*exported.update_names(source), *chosen]
            root, body = Editor(graph, copier, exported=True).build(self.top, returned)
            return exported.rebuilt(source, root, body, copier, chosen is not None)
        module, body = Editor(graph, copier, exported=False).build(self.top, chosen)
        module.graph = body
        return module
