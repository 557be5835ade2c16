"""Joining a pass's rule file with what it includes, the dialect and the `--with` files, into one program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from irlog.facts.tables import Demand, Predicate
from irlog.facts.terms import Ground
from irlog.program import library
from irlog.program.constants import Constants
from irlog.program.dependencies import relevant
from irlog.program.includes import gather
from irlog.program.source import Declaration, Source, parse
from irlog.program.syntax import ERROR, USAGE_ERROR, Atom, Constant, Statement, Variable, atoms

REPORT_TREE = Predicate("report_tree", 3)


@dataclass(frozen=True)
class Options:
    """What is joined to every pass."""

    extras: tuple[Path, ...] = ()
    constants: tuple[tuple[str, str], ...] = ()
    show: tuple[str, ...] = ()
    given: str = ""
    """More facts, as text."""


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    files: Sequence[Path]
    authored: Sequence[tuple[Source, bool]]
    """The user's own files, and whether each is there only through `--with`."""
    every: Sequence[Statement]
    """All the statements. In their rules, though not in their text, constants are replaced."""
    constants: Constants
    declarations: Mapping[Predicate, Declaration]
    known: frozenset[Predicate]
    inputs: frozenset[Predicate]
    """The predicates that the input gives rows to."""
    vocabulary: frozenset[Predicate]
    """The edits that it could derive. There are none unless the input is a graph."""
    shown: Sequence[Predicate]
    shows_all: bool
    """There is no `#show`, so all that the file defines is shown."""
    asked: tuple[str, ...]
    """The names of the shown predicates that the caller added."""
    edits: Sequence[Predicate]
    errors: Sequence[Predicate]

    @property
    def on_graph(self) -> bool:
        return bool(self.vocabulary)

    @property
    def changes_graph(self) -> bool:
        return any(edit != REPORT_TREE for edit in self.edits)

    @property
    def outputs(self) -> list[Predicate]:
        return list(dict.fromkeys([*self.shown, *self.edits, *self.errors]))

    def showing(self, predicates: Sequence[Predicate]) -> Program:
        """The same rules, for these outputs alone."""
        return replace(self, shown=predicates, edits=(), errors=())

    @cached_property
    def statements(self) -> list[Statement]:
        """Those that the outputs depend on."""
        return relevant(self.every, self.outputs)

    @cached_property
    def demand(self) -> Demand:
        uses: dict[Predicate, list[Atom]] = {}
        for statement in self.statements:
            for rule in statement.rules:
                for atom, _ in atoms(rule.body):
                    if atom.predicate in self.inputs:
                        uses.setdefault(atom.predicate, []).append(atom)
        demand = {predicate: _fixed_columns(found) for predicate, found in uses.items()}
        return demand | {predicate: {} for predicate in self.outputs if predicate in self.inputs}

    def column_names(self, predicate: Predicate) -> tuple[str, ...]:
        """As declared, or else as the first rule for the predicate names its variables."""
        if predicate in self.declarations:
            return self.declarations[predicate].columns
        heads = (rule.head for statement in self.statements for rule in statement.rules if rule.head)
        terms = next((head.arguments for head in heads if head.predicate == predicate), (None,) * predicate.arity)
        return tuple(term.name if isinstance(term, Variable) else str(index) for index, term in enumerate(terms, 1))


def link(rules: str | Path, schema: str | Path | Mapping[str, int | None], options: Options) -> Program:
    """`schema` is a graph's dialect, or the arities of an input that is relations already."""
    main = library.find_pass(rules)
    if isinstance(schema, str | Path):
        common, arities = [library.SCHEMA, library.EDITS, library.EFFECTS, library.find_dialect(schema)], None
    else:
        common, arities = [], tuple(schema.items())
    return _join(str(rules), main, tuple(gather([*common, main, *options.extras]).items()), arities, options)


@lru_cache(maxsize=32)
def _join(
    name: str,
    main: Path,
    gathered: tuple[tuple[Path, Source], ...],
    arities: tuple[tuple[str, int | None], ...] | None,
    options: Options,
) -> Program:
    edits = frozenset(gather([library.EDITS])[library.EDITS].declarations)
    files = {
        path: _analysis_only(source, edits) if library.is_shipped(path) and path != main else source
        for path, source in gathered
    }
    sources = [*files.values(), *([parse(options.given, "given facts")] if options.given else [])]
    constants = Constants([source.constants for source in sources], dict(options.constants))
    statements = [constants.substituted(statement) for source in sources for statement in source.statements]
    defined = set[Predicate]().union(*(source.defines for source in sources))
    declarations = {predicate: each for source in sources for predicate, each in source.declarations.items()}
    shown = [predicate for source in sources for predicate, _ in source.shows or ()]
    if arities is None:
        inputs = set(files[library.SCHEMA].declarations)
    else:
        mentioned = [atom.predicate for each in statements for rule in each.rules for atom, _ in atoms(rule.body)]
        inputs = {Predicate(name, arity) for name, arity in arities if arity is not None}
        inputs |= {predicate for predicate in mentioned + shown if (predicate.name, None) in arities}
    known = defined.union(inputs, declarations, *(source.optional for source in sources))

    shows_all = not options.show and all(source.shows is None for source in sources)
    shown += [predicate for predicate in sorted(known) if {predicate.name, str(predicate)} & {*options.show}]
    pass_files = list(files)[: list(files).index(main) + 1]
    return Program(
        name="no rules" if main == library.NO_RULES else name,
        files=list(files),
        authored=[(source, path not in pass_files) for path, source in files.items() if not library.is_shipped(path)],
        every=statements,
        constants=constants,
        declarations=declarations,
        known=frozenset(known),
        inputs=frozenset(inputs),
        vocabulary=edits if arities is None else frozenset(),
        shown=sorted(files[main].defines) if shows_all else list(dict.fromkeys(shown)),
        shows_all=shows_all,
        asked=tuple(name.partition("/")[0] for name in options.show),
        edits=sorted(defined & edits) if arities is None else [],
        errors=sorted(predicate for predicate in defined if predicate.name in (ERROR, USAGE_ERROR)),
    )


def _analysis_only(source: Source, edits: frozenset[Predicate]) -> Source:
    """What including a shipped file brings."""
    return replace(source, statements=[each for each in source.statements if not each.defines & edits], shows=None)


def _fixed_columns(uses: Sequence[Atom]) -> dict[int, set[Ground]]:
    return {
        index: {term.value for term in column if isinstance(term, Constant)}
        for index, column in enumerate(zip(*(atom.arguments for atom in uses)))
        if all(isinstance(term, Constant) for term in column)
    }
