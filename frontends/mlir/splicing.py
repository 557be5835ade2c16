"""Writing changes into the text that was read. Every character that they do not concern stays as it was."""

import re
from collections.abc import Iterator
from itertools import count

from xdsl.dialects.builtin import StringAttr

from irlog.errors import OutputError
from irlog.frontends.mlir.changes import Changes
from irlog.frontends.mlir.scanning import NAME, STRING, USE, group_end, last_end, without_comments
from irlog.frontends.mlir.tree import CLUSTER, MODULE, Op, Place, Value, blocks_of

Splice = tuple[int, int, str]
"""From where to where, and the new text."""

_REST_OF_LINE = re.compile(r"[ \t]*(?://.*)?(?:\n|\Z)")
_OLD_CLUSTER = re.compile(rf'(?<=[{{,])\s*"?{re.escape(CLUSTER)}"?\s*=\s*{STRING}\s*(?:,|(?=}}))|({STRING})')


def spliced(text: str, changes: Changes) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(_Splicer(text, changes).splices()):
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]


class _Splicer:
    def __init__(self, text: str, changes: Changes) -> None:
        self._text, self._changes = text, changes
        self._code = without_comments(text) if changes.clusters is not None else text
        self._ops = [op for op, _ in changes.survivors()]
        self._new_names = self._renamed()

    def splices(self) -> Iterator[Splice]:
        for at, name in self._new_names.items():
            yield self._over_name(at, name, group=1)
        for op in self._ops:
            if op.regions:
                yield from self._deletions(op)
            if op.place:
                yield from self._edits(op, op.place)

    def _edits(self, op: Op, place: Place) -> Iterator[Splice]:
        changed, clusters = self._changes.operands.get(op, {}), self._changes.clusters
        entry = _cluster_entry(clusters[op]) if clusters and op in clusters else ""
        if entry and place.generic:
            operands = [self._spelled(changed.get(*each)) for each in enumerate(op.operands)]
            yield place.generic.start, place.generic.end, place.generic.spelled(operands, entry)
            return
        if entry or (clusters is not None and CLUSTER in op.attrs):
            yield self._dictionary(op, place, entry)
        if changed or self._new_names:
            renamed = {index: value for index, value in enumerate(op.operands) if value.at in self._new_names}
            uses = {place.operands[index]: value for index, value in (renamed | changed).items()}
            yield from (self._over_name(at, self._spelled(value), group=0) for at, value in uses.items())

    def _deletions(self, owner: Op) -> Iterator[Splice]:
        for block in blocks_of(owner):
            places = [op.place for op in block.ops if op in self._changes.deleted and op.place]
            if places and len(places) == len(block.ops) and block.name is None and not block.arguments:
                # With neither a label nor an op, there would be no block.
                first = places.pop(0)
                if owner.place is None:
                    yield first.start, first.end, "module {\n}"
                elif owner.kind == MODULE and not self._text.startswith('"', owner.place.start):
                    places.append(first)
                else:
                    yield first.start, first.end, "^bb0:"
            yield from map(self._removal, places)

    def _removal(self, place: Place) -> Splice:
        """An op that has its lines to itself takes them along."""
        start = place.start
        while start and self._text[start - 1] in " \t":
            start -= 1
        rest = _REST_OF_LINE.match(self._text, place.end)
        alone = start == 0 or self._text[start - 1] == "\n"
        return (start, rest.end(), "") if rest and alone else (place.start, place.end, "")

    def _spelled(self, value: Value) -> str:
        if not value.name:
            raise OutputError("the rules use a result that the file gives no name")
        stem, mark, index = value.name.partition("#")
        return self._new_names.get(value.at, stem) + mark + index

    def _over_name(self, at: int, name: str, group: int) -> Splice:
        old = USE.match(self._text, at)
        assert old
        return at, old.end(group), name

    def _renamed(self) -> dict[int, str]:
        """By where they are defined: new names for the values whose own name could mean another at a new use."""
        ambiguous = {
            value.at
            for op, values in self._changes.operands.items()
            for value in values.values()
            if op.place and op.place.start < value.ambiguous_until
        }
        taken = set(re.findall(f"%{NAME}", without_comments(self._text))) if ambiguous else set()
        return dict(zip(sorted(ambiguous), (name for number in count() if (name := f"%kept{number}") not in taken)))

    def _dictionary(self, op: Op, place: Place, entry: str) -> Splice:
        """Give the op's attributes this entry for a cluster, or none, in place of any that they have."""
        if place.dictionary is None:
            raise OutputError(f"the custom syntax of {op.kind} has no place for an attribute; use the generic form")
        code, start = self._code, place.dictionary
        if place.keyword or not code.startswith("{", start):
            at = last_end(code, start)
            return at, at, f" {'attributes ' * place.keyword}{{{entry}}}"
        end = group_end(code, start)
        others = _OLD_CLUSTER.sub(lambda found: found[1] or "", code[start:end])[1:-1].strip().removesuffix(",")
        return start, end, "{" + ", ".join(filter(None, [others, entry])) + "}"


def _cluster_entry(name: str) -> str:
    return f"{CLUSTER} = {StringAttr(name)}"
