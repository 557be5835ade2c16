"""Checking the user's rules before they run.

clingo takes a misspelt name for a relation that happens to be empty, and so does the wrong thing in silence.
What can never be right is an error. What is merely suspect is an error only where the rules edit the graph.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from irlog.errors import RuleError, UsageError, suggestion
from irlog.facts.tables import Predicate
from irlog.facts.terms import text
from irlog.program import library
from irlog.program.findings import Finding, finding
from irlog.program.link import Program
from irlog.program.sort_check import Remark, cross_products, sort_clashes
from irlog.program.source import Source, read_text
from irlog.program.syntax import Constant, Statement, atoms

_LISTED = 10
_VARIABLES = re.compile(r'"(?:[^"\\]|\\.)*"|\b[a-z_][\w\']*|\b([A-Z][\w\']*)')


@lru_cache(maxsize=32)
def check(programs: tuple[Program, ...], show: tuple[str, ...]) -> list[Finding]:
    """Check the passes of one run. Raises the errors, and returns the warnings."""
    known = {name for program in programs for each in program.known for name in (each.name, str(each))}
    for name in sorted(set(show) - known):
        raise UsageError(f"cannot show {name!r}: no pass defines it{suggestion(name, known)}")
    errors: set[Finding] = set()
    warnings: set[Finding] = set()
    for program in programs:
        for source, is_extra in program.authored:
            errors.update(_at(source, _impossible(program, source)))
            suspect = [*_singletons(source), *_unused(programs if is_extra else [program], source, is_extra)]
            (errors if program.changes_graph else warnings).update(_at(source, suspect))
            warnings.update(_at(source, cross_products(program, source.statements)))
    if errors:
        more = [f"and {len(errors) - _LISTED} more"] if len(errors) > _LISTED else []
        raise RuleError("\n".join([*map(str, sorted(errors)[:_LISTED]), *more]))
    return sorted(warnings)


def miscased_kinds(programs: Iterable[Program], kinds: Sequence[str]) -> list[Finding]:
    """Warnings about kinds that this graph has only in another letter case."""
    spellings = {kind.casefold(): kind for kind in kinds}
    found = {
        finding(source.text, atom.location, f"no op is of kind {text(name)}; did you mean {text(meant)}?", text(name))
        for program in programs
        for source, _ in program.authored
        for statement in source.statements
        for rule in statement.rules
        for atom, _ in atoms([*rule.body, *filter(None, [rule.head])])
        if atom.name.endswith("kind") and atom.predicate in program.declarations and atom.location
        for name in (term.value for term in atom.arguments if isinstance(term, Constant))
        if isinstance(name, str) and name not in kinds and (meant := spellings.get(name.casefold()))
    }
    return sorted(found)


def undefined(predicate: Predicate, program: Program) -> str:
    known = program.known
    if arities := sorted(each.arity for each in known if each.name == predicate.name):
        from_file = not program.on_graph and Predicate(predicate.name, arities[0]) in program.inputs
        columns = f" The rows of its file have {arities[0] - 1} tabs." * from_file
        return f"{predicate} is not defined; did you mean {predicate.name}/{arities[0]}?{columns}"
    for name in library.passes():
        if f"%! {predicate.name}(" in read_text(library.find_pass(name)):
            return f'{predicate} is not defined; did you mean to #include "{name}.lp"?'
    return f"{predicate} is not defined{suggestion(str(predicate), map(str, known)) or '; --list names the relations'}"


def _at(source: Source, remarks: Iterable[Remark]) -> list[Finding]:
    return [finding(source.text, *remark) for remark in remarks]


def _impossible(program: Program, source: Source) -> Iterator[Remark]:
    declared = {predicate.name: predicate for predicate in (*program.vocabulary, *program.inputs) if program.on_graph}
    for statement in source.statements:
        for rule in statement.rules:
            for atom, _ in atoms(rule.body):
                if atom.predicate not in program.known:
                    yield atom.location or statement.location, undefined(atom.predicate, program), None
            if rule.head and (meant := declared.get(rule.head.name)) in program.vocabulary - {rule.head.predicate}:
                yield statement.location, f"{rule.head.predicate} would edit nothing; the edit is {meant}", None
    for predicate, location in source.shows or ():
        if predicate not in program.known:
            yield location, undefined(predicate, program), predicate.name
    yield from sort_clashes(program, source.statements)


def _singletons(source: Source) -> Iterator[Remark]:
    for statement in source.statements:
        counts = Counter(filter(None, _VARIABLES.findall(statement.text)))
        for name in (name for name, times in counts.items() if times == 1):
            advice = suggestion(name, counts.keys() - {name}) or "; write _ if it may be anything"
            yield statement.location, f"the variable {name} occurs only once{advice}", name


def _unused(programs: Sequence[Program], source: Source, is_extra: bool) -> Iterator[Remark]:
    """A relation that is declared with `%!` is there for others to use."""
    used = set[Predicate]().union(*map(_used, programs))
    for statement in source.statements:
        for predicate in statement.defines - used:
            if not (is_extra and predicate.name in library.declared_names()):
                used.add(predicate)
                others = {str(each) for program in programs for each in program.known} - {str(predicate)}
                advice = suggestion(str(predicate), others) or f"; add #show {predicate}. to report it"
                yield statement.location, f"{predicate} is never used, shown or applied{advice}", predicate.name


def _used(program: Program) -> set[Predicate]:
    # With no `#show` a file reports all that it defines, but in one that edits, that hides no slip.
    shown = () if program.shows_all and program.changes_graph else program.shown
    used = {*shown, *program.errors, *program.declarations}
    return used.union(*(_reads(statement) for statement in program.every))


def _reads(statement: Statement) -> set[Predicate]:
    """What a statement that needs clingo defines may be there only to be chosen."""
    found = [each for rule in statement.rules for each in atoms(rule.body)]
    reads = {atom.predicate for atom, positive in found if not positive or atom.predicate not in statement.defines}
    return reads | statement.defines if statement.beyond else reads
