"""Joining a pass's rule file with what it includes, the dialect and the `--with` files, into one program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from irlog.errors import RuleError, UsageError, suggestion
from irlog.facts.tables import Demand, Predicate
from irlog.facts.terms import Ground
from irlog.program import library
from irlog.program.constants import Constants
from irlog.program.dependencies import relevant
from irlog.program.includes import gather
from irlog.program.source import Declaration, Source, parse
from irlog.program.syntax import ERROR, USAGE_ERROR, Atom, Constant, Location, Statement, Variable, atoms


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
    statements: Sequence[Statement]
    """Only those that the outputs depend on. In their rules, though not their text, constants are replaced."""
    constants: Constants
    declarations: Mapping[Predicate, Declaration]
    inputs: frozenset[Predicate]
    """The predicates that the input gives rows to."""
    known: frozenset[str]
    """The name of every predicate that could be shown."""
    shown: Sequence[Predicate]
    asked: tuple[str, ...]
    """The names of those that the caller added."""
    edits: Sequence[Predicate]
    errors: Sequence[Predicate]

    @property
    def outputs(self) -> list[Predicate]:
        return list(dict.fromkeys([*self.shown, *self.edits, *self.errors]))

    def column_names(self, predicate: Predicate) -> tuple[str, ...]:
        """As declared, or else as the first rule for the predicate names its variables."""
        if predicate in self.declarations:
            return self.declarations[predicate].columns
        heads = (rule.head for statement in self.statements for rule in statement.rules if rule.head)
        terms = next((head.arguments for head in heads if head.predicate == predicate), (None,) * predicate.arity)
        return tuple(term.name if isinstance(term, Variable) else str(index) for index, term in enumerate(terms, 1))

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


def link(rules: str | Path, schema: str | Path | Mapping[str, int | None], options: Options) -> Program:
    """`schema` is a graph's dialect, or the arities of an input that is relations already."""
    main = library.find_pass(rules)
    if isinstance(schema, str | Path):
        files = gather(
            [library.SCHEMA, library.EDITS, library.EFFECTS, library.find_dialect(schema), main, *options.extras]
        )
        return _join(str(rules), main, tuple(files.items()), None, options)
    return _join(str(rules), main, tuple(gather([main, *options.extras]).items()), tuple(schema.items()), options)


@lru_cache(maxsize=32)
def _join(
    name: str,
    main: Path,
    gathered: tuple[tuple[Path, Source], ...],
    arities: tuple[tuple[str, int | None], ...] | None,
    options: Options,
) -> Program:
    vocabulary = set(gather([library.EDITS])[library.EDITS].declarations)
    files = {
        path: _analysis_only(source, vocabulary) if library.is_shipped(path) and path != main else source
        for path, source in gathered
    }
    sources = [*files.values(), *([parse(options.given, "given facts")] if options.given else [])]
    statements = [statement for source in sources for statement in source.statements]
    defined = {predicate for statement in statements for predicate in statement.defines}
    declarations = {predicate: each for source in sources for predicate, each in source.declarations.items()}
    shows = [show for source in sources for show in source.shows or ()]
    reads = [
        (atom.predicate, statement.location)
        for statement in statements
        for rule in statement.rules
        for atom, _ in atoms(rule.body)
    ]
    if arities is None:
        inputs = set(files[library.SCHEMA].declarations)
        edits = sorted(defined & vocabulary)
        _check_edit_arities(statements, vocabulary)
    else:
        inputs = {Predicate(name, arity) for name, arity in arities if arity is not None}
        inputs |= {predicate for predicate, _ in reads + shows if (predicate.name, None) in arities}
        edits = []
    known = defined.union(inputs, declarations, *(source.optional for source in sources))
    _check_defined(reads + shows, known)

    shown = [predicate for predicate, _ in shows]
    if options.show:
        shown += [predicate for predicate in sorted(known) if {predicate.name, str(predicate)} & {*options.show}]
    elif all(source.shows is None for source in sources):
        shown = sorted(set().union(*(statement.defines for statement in files[main].statements)))
    errors = sorted(predicate for predicate in defined if predicate.name in (ERROR, USAGE_ERROR))
    constants = Constants([source.constants for source in sources], dict(options.constants))
    return Program(
        name=name,
        statements=[constants.substituted(each) for each in relevant(statements, {*shown, *edits, *errors})],
        constants=constants,
        declarations=declarations,
        inputs=frozenset(inputs),
        known=frozenset(name for predicate in known for name in (predicate.name, str(predicate))),
        shown=list(dict.fromkeys(shown)),
        asked=tuple(name.partition("/")[0] for name in options.show),
        edits=edits,
        errors=errors,
    )


def check_options(programs: Sequence[Program], options: Options) -> None:
    """Refuse a `--show` that no pass could act on."""
    known = frozenset().union(*(program.known for program in programs))
    for name in options.show:
        if name not in known:
            raise UsageError(f"cannot show {name!r}: no pass defines it{suggestion(name, known)}")


def _analysis_only(source: Source, edits: set[Predicate]) -> Source:
    """What including a shipped file brings."""
    return replace(source, statements=[each for each in source.statements if not each.defines & edits], shows=None)


def _fixed_columns(uses: Sequence[Atom]) -> dict[int, set[Ground]]:
    return {
        index: {term.value for term in column if isinstance(term, Constant)}
        for index, column in enumerate(zip(*(atom.arguments for atom in uses)))
        if all(isinstance(term, Constant) for term in column)
    }


def _check_defined(uses: Iterable[tuple[Predicate, Location]], known: set[Predicate]) -> None:
    for predicate, location in uses:
        if predicate not in known:
            raise RuleError(f"{location}: {predicate} is not defined{suggestion(str(predicate), map(str, known))}")


def _check_edit_arities(statements: Iterable[Statement], edits: set[Predicate]) -> None:
    by_name = {edit.name: edit for edit in edits}
    for statement in statements:
        for predicate in statement.defines - edits:
            if edit := by_name.get(predicate.name):
                raise RuleError(f"{statement.location}: {predicate} would edit nothing; the edit is {edit}")
