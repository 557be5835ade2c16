"""A pass's facts and rules, for other tools."""

from collections.abc import Iterator
from pathlib import Path

from irlog.clock import Clock
from irlog.errors import OutputError
from irlog.facts.entities import SORTS
from irlog.facts.plain import term_of
from irlog.facts.tables import facts_text
from irlog.facts.terms import text
from irlog.files import replacing
from irlog.passes import Pass, PassResult
from irlog.program.sorts import ENTITIES, infer_sorts
from irlog.program.syntax import SHOWN
from irlog.report.naming import Naming, cell_text


def clingo_program(solved: Pass) -> Iterator[str]:
    """One program that stock clingo runs to the pass's answer, with names for ids in what it shows."""
    program, entities = solved.program, solved.subject.entities
    facts, sorts = solved.subject.facts(program, Clock()), infer_sorts(program)
    yield f"% The rules.\n{program.constants.text}\n"
    yield from (f"{statement.text}\n" for statement in program.statements)
    yield "\n% What they show.\n#show.\n"
    for predicate in dict.fromkeys([*program.shown, *program.errors]):
        cells = [f"C{index}" for index in range(predicate.arity)]
        named = [cell for index, cell in enumerate(cells) if {*sorts.column(predicate, index)} & ENTITIES]
        shown = [f"Name{cell}" if cell in named else cell for cell in cells]
        body = [_atom(predicate.name, cells), *(f"_name({cell},Name{cell})" for cell in named)]
        yield f"#show {_atom(predicate.name.removeprefix(SHOWN), shown)} : {', '.join(body)}.\n"
    yield from (f"#defined {predicate}.\n" for predicate in sorted(program.known))
    yield "\n% The facts.\n"
    yield from (facts_text(predicate, table, facts.terms) for predicate, table in facts.tables.items())
    if entities:
        yield f"\n% The name of each {', '.join(SORTS)}.\n"
        yield from (f"_name({number},{text(term_of(name))}).\n" for number, name in enumerate(entities.names))


def _atom(name: str, arguments: list[str]) -> str:
    return f"{name}({','.join(arguments)})" if arguments else name


def export_facts(result: PassResult, folder: Path) -> None:
    """Write the facts that the pass reads, and the relations that it shows, as `NAME.facts` files."""
    solved = result.reported
    whole = solved.program.showing(list(solved.program.demand))
    facts = solved.subject.facts(whole, Clock())
    naming = Naming(whole, facts.terms, solved.subject.entities)
    relations = {each.name: naming.rows(each, table) for each, table in facts.tables.items()} | result.relations
    texts = {}
    for name, rows in relations.items():
        cells = [list(map(cell_text, row)) or ["()"] for row in rows]
        for cell in (cell for row in cells for cell in row if not {"\t", "\n", "\r"}.isdisjoint(cell)):
            raise OutputError(f"{cell!r}, in {name}, has a tab or a line break, which a .facts file cannot hold")
        texts[name] = "".join("\t".join(row) + "\n" for row in cells)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in texts.items():
        with replacing(folder / f"{name}.facts") as stream:
            stream.write(content.encode(errors="backslashreplace"))
