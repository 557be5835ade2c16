"""The reason for each edit of a pass."""

from collections.abc import Iterator

from irlog.clock import Clock
from irlog.graph.columns import NONE
from irlog.inquiry.evidence import Evidence
from irlog.inquiry.proofs import Claim, Proofs
from irlog.inquiry.why import Explainer, drawn
from irlog.passes import ASSIGN_CLUSTER, Pass

_EXPLAINED = ("delete", "merge", "replace", "rewire", "assign_cluster")
_LEVELS = 2


def reasons(start: Pass) -> Iterator[tuple[int, str]]:
    """Runs the pass again. Yields an op, and the top of the proof of an edit to it."""
    edits = [edit for edit in start.program.edits if edit.name in _EXPLAINED]
    for each in start.rounds(Clock()) if edits else ():
        graph, entities = each.examined.subject.graph, each.examined.subject.entities
        assert graph and entities and each.edited
        applied = [edit for edit in edits if (edit == ASSIGN_CLUSTER) == (each.edited.clusters is not graph.clusters)]
        claims = [Claim(edit, tuple(row)) for edit in applied for row in each.answer[edit].tolist()]
        if claims:
            evidence = Evidence(each.examined, applied)
            proofs, explainer = Proofs(evidence, claims, _LEVELS), Explainer(evidence, explains_absence=False)
            for claim in claims:
                op = claim.cells[0] or 0
                if claim.predicate.name == "replace":
                    op = int(graph.producer[op - entities.first["value"]])
                if op != NONE:
                    yield op, drawn(explainer.proved(proofs, claim))
