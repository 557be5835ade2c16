"""Joining a pass's rule file with what it includes, the dialect and the `--with` files, into one program."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from irlog.errors import RuleError, UsageError, suggestion
from irlog.facts.tables import Demand, Predicate
from irlog.facts.terms import Ground
from irlog.program import library
from irlog.program.constants import Constants
from irlog.program.dependencies import relevant
from irlog.program.source import Declaration, Source, parse, read_text
from irlog.program.syntax import Atom, Constant, Location, Statement, atoms

ERROR = "error"


@dataclass(frozen=True)
class Options:
    """What is joined to every pass."""

    extras: Sequence[Path] = ()
    constants: Mapping[str, str] = field(default_factory=dict)
    show: Sequence[str] = ()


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
    edits: Sequence[Predicate]
    errors: Sequence[Predicate]

    @property
    def outputs(self) -> list[Predicate]:
        return list(dict.fromkeys([*self.shown, *self.edits, *self.errors]))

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


def link(rules: str | Path, schema: str | Mapping[str, int | None], options: Options) -> Program:
    """`schema` is a graph's dialect, or the arities of an input that is relations already."""
    main = library.find_pass(rules)
    common = (
        [library.SCHEMA, library.EDITS, library.EFFECTS, library.find_dialect(schema)]
        if isinstance(schema, str)
        else []
    )
    files = _Files([*common, main, *options.extras], main)
    sources = files.sources.values()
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
    if isinstance(schema, str):
        inputs = set(files.sources[library.SCHEMA].declarations)
        edits = sorted(defined & files.edits)
        _check_edit_arities(statements, files.edits)
    else:
        inputs = {Predicate(name, arity) for name, arity in schema.items() if arity is not None}
        inputs |= {predicate for predicate, _ in reads + shows if schema.get(predicate.name, 0) is None}
        edits = []
    known = defined.union(inputs, declarations, *(source.optional for source in sources))
    _check_defined(reads + shows, known)

    shown = [predicate for predicate, _ in shows]
    if options.show:
        shown += [predicate for predicate in sorted(known) if {predicate.name, str(predicate)} & {*options.show}]
    elif all(source.shows is None for source in sources):
        shown = sorted(set().union(*(statement.defines for statement in files.sources[main].statements)))
    errors = sorted(predicate for predicate in defined if predicate.name == ERROR)
    constants = Constants([source.constants for source in sources], options.constants)
    return Program(
        name=str(rules),
        statements=[constants.substituted(each) for each in relevant(statements, {*shown, *edits, *errors})],
        constants=constants,
        declarations=declarations,
        inputs=frozenset(inputs),
        known=frozenset(name for predicate in known for name in (predicate.name, str(predicate))),
        shown=list(dict.fromkeys(shown)),
        edits=edits,
        errors=errors,
    )


def check_options(programs: Sequence[Program], options: Options) -> None:
    """Refuse a `--show` that no pass could act on."""
    known = frozenset().union(*(program.known for program in programs))
    for name in options.show:
        if name not in known:
            raise UsageError(f"cannot show {name!r}: no pass defines it{suggestion(name, known)}")


class _Files:
    """The sources of a program, each once, with included files before those that include them."""

    def __init__(self, paths: Iterable[Path], main: Path) -> None:
        self.edits = set(_source(library.EDITS).declarations)
        self.sources: dict[Path, Source] = {}
        self._seen: set[Path] = set()
        self._main = main
        for path in paths:
            self._add(path)
        self._keep_helpers_private()
        for path, source in self.sources.items():
            if library.is_shipped(path) and path != main:
                analysis = [statement for statement in source.statements if not statement.defines & self.edits]
                self.sources[path] = replace(source, statements=analysis, shows=None)

    def _add(self, path: Path) -> None:
        if path.resolve() not in self._seen:
            self._seen.add(path.resolve())
            source = _source(path)
            for target, location in source.includes:
                self._add(library.find_include(target, path, location))
            self.sources[self._main if path.resolve() == self._main.resolve() else path] = source

    def _keep_helpers_private(self) -> None:
        """Rename a shipped file's undeclared predicates where another file defines the same name."""
        names = {
            path: {name for statement in source.statements for name, _ in statement.defines}
            for path, source in self.sources.items()
        }
        shipped = list(filter(library.is_shipped, self.sources))
        public = {ERROR, *(name for path in shipped for name, _ in self.sources[path].declarations)}
        for path in shipped:
            elsewhere = set().union(*(defined for other, defined in names.items() if other != path))
            if clashing := (names[path] - public) & elsewhere:
                text = re.sub(rf"\b({'|'.join(sorted(clashing))})\(", rf"_{path.stem}_\1(", read_text(path))
                self.sources[path] = parse(text, library.display(path))


def _source(path: Path) -> Source:
    return parse(read_text(path), library.display(path))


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
