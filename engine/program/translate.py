"""From clingo's parser to irlog's syntax tree."""

import re
from collections.abc import Iterable
from itertools import count

import clingo
from clingo import ast
from clingo.ast import AST, ASTType, Sign

from irlog.errors import RuleError
from irlog.facts.tables import Predicate
from irlog.facts.terms import FIRST_NODE, INFIMUM, SUPREMUM, Ground, Symbol
from irlog.program.findings import finding
from irlog.program.source import Source
from irlog.program.syntax import (
    MIRRORED,
    OPPOSITE,
    SHOWN,
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Constant,
    Element,
    Guard,
    Literal,
    Location,
    Negation,
    Operation,
    Rule,
    Statement,
    Term,
    Variable,
    rewritten,
    terms,
)

_COMPARISONS = {
    ast.ComparisonOperator.Equal: "=",
    ast.ComparisonOperator.NotEqual: "!=",
    ast.ComparisonOperator.LessThan: "<",
    ast.ComparisonOperator.LessEqual: "<=",
    ast.ComparisonOperator.GreaterThan: ">",
    ast.ComparisonOperator.GreaterEqual: ">=",
}
_BINARY = {
    ast.BinaryOperator.Plus: "+",
    ast.BinaryOperator.Minus: "-",
    ast.BinaryOperator.Multiplication: "*",
    ast.BinaryOperator.Division: "/",
    ast.BinaryOperator.Modulo: "\\",
    ast.BinaryOperator.Power: "**",
    ast.BinaryOperator.And: "&",
    ast.BinaryOperator.Or: "?",
    ast.BinaryOperator.XOr: "^",
}
_UNARY = {ast.UnaryOperator.Minus: "neg", ast.UnaryOperator.Negation: "~", ast.UnaryOperator.Absolute: "abs"}
_AGGREGATES = {
    ast.AggregateFunction.Count: "count",
    ast.AggregateFunction.Sum: "sum",
    ast.AggregateFunction.SumPlus: "sum+",
    ast.AggregateFunction.Min: "min",
    ast.AggregateFunction.Max: "max",
}
_DIRECTIVES = {
    ASTType.Minimize: "optimisation",
    ASTType.External: "#external",
    ASTType.Heuristic: "#heuristic",
    ASTType.Edge: "#edge",
    ASTType.ProjectAtom: "#project",
}
_MESSAGE = re.compile(r"<\w+>:(\d+):(\d+)\S* (?:error|note): (.*)")
_FALSE = Comparison("!=", Constant(0), Constant(0))


def translate(text: str, file: str, source: Source) -> None:
    """Add the statements and directives of a file's text to `source`."""
    _check(text, file)
    nodes: list[AST] = []
    ast.parse_string(text, nodes.append)
    for node in nodes:
        begin = node.location.begin
        _Translator(Location(file, begin.line, begin.column)).statement(node, source)


def ground(symbol: clingo.Symbol) -> Ground:
    match symbol.type:
        case clingo.SymbolType.Number:
            return symbol.number
        case clingo.SymbolType.String:
            return symbol.string
        case clingo.SymbolType.Function:
            return Symbol(symbol.name, tuple(map(ground, symbol.arguments)), symbol.negative)
        case other:
            return INFIMUM if other == clingo.SymbolType.Infimum else SUPREMUM


def _check(text: str, file: str) -> None:
    """Have clingo find syntax errors and unsafe variables, which it does before it grounds anything."""
    messages: list[str] = []
    control = clingo.Control(["--warn=none"], logger=lambda _, message: messages.append(message))
    try:
        control.add(text)
        control.ground([])
    except RuntimeError as error:
        found = _MESSAGE.findall(messages[0] if messages else str(error))
        if not found:
            raise RuleError(f"{file}: {error}") from None
        line, column, cause = found[0]
        if cause.startswith("unsafe variables") and len(found) > 1:
            line, column, cause = found[1]
            cause = re.sub(r"'#\w+'", "'_'", cause) + ": nothing gives it a value; add a positive atom that has it"
        lines = text.rstrip().split("\n")
        if int(line) > len(lines):
            line, column, cause = len(lines), len(lines[-1]) + 1, f"{cause}; is a final period missing?"
        raise RuleError(str(finding(text, Location(file, int(line), int(column)), cause))) from None


class _Translator:
    """Translates one statement."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._beyond: str | None = None
        self._fresh = count()

    def statement(self, node: AST, source: Source) -> None:
        kind = node.ast_type
        if kind == ASTType.Rule:
            rules = [rule for plain in node.unpool() for rule in self._rules(plain.head, self._body(plain.body))]
            source.statements.append(Statement(self._location, str(node), tuple(rules), self._beyond))
        elif kind in _DIRECTIVES:
            rules = [rule for plain in node.unpool() for rule in self._directive(plain)]
            source.statements.append(Statement(self._location, str(node), tuple(rules), _DIRECTIVES[kind]))
        elif kind == ASTType.ShowSignature:
            source.shows = source.shows or []
            if node.name:
                source.shows.append((self._predicate(node), self._location))
        elif kind == ASTType.ShowTerm:
            for plain in node.unpool():
                self._show_term(plain, source)
        elif kind == ASTType.Definition:
            source.constants[node.name] = self._term(node.value), str(node.value)
        elif kind == ASTType.Defined:
            source.optional.add(self._predicate(node))
        elif kind == ASTType.Program and node.name != "base":
            raise self._unsupported(f"#program {node.name} would never be grounded: only the base program is")
        elif kind == ASTType.TheoryDefinition:
            raise self._unsupported("theories are not supported")

    def _unsupported(self, why: str) -> RuleError:
        return RuleError(f"{self._location}: {why}")

    def _predicate(self, node: AST) -> Predicate:
        return Predicate(node.name if node.positive else f"-{node.name}", node.arity)

    def _show_term(self, node: AST, source: Source) -> None:
        """`#show f(X) : body.` becomes a rule for a relation of its own, which is reported as `f`."""
        term = node.term
        named = term.ast_type == ASTType.Function and term.name
        name, arguments = (term.name, term.arguments) if named else ("show", [term])
        head = ast.Function(node.location, SHOWN + name, arguments, False)
        rule = ast.Rule(node.location, ast.Literal(node.location, Sign.NoSign, ast.SymbolicAtom(head)), node.body)
        self.statement(rule, source)
        source.shows = [*(source.shows or []), (Predicate(SHOWN + name, len(arguments)), self._location)]

    def _directive(self, node: AST) -> list[Rule]:
        body = self._body(node.body)
        if node.ast_type == ASTType.External:
            return [Rule(self._atom(node.atom.symbol), body)]
        return [Rule(None, (*body, self._atom(node.atom.symbol)) if "atom" in node.child_keys else body)]

    def _rules(self, head: AST, body: tuple[Literal, ...]) -> list[Rule]:
        kind = head.ast_type
        if kind == ASTType.Literal:
            if head.sign == Sign.NoSign and head.atom.ast_type == ASTType.SymbolicAtom:
                return [Rule(self._atom(head.atom.symbol), body)]
            return [Rule(None, body + self._refuted(head))]
        if kind == ASTType.TheoryAtom:
            raise self._unsupported("theories are not supported")
        choices = [element.condition if kind == ASTType.HeadAggregate else element for element in head.elements]
        rules = [rule for each in choices for rule in self._rules(each.literal, body + self._body(each.condition))]
        self._beyond = "a disjunction" if kind == ASTType.Disjunction else "a choice"
        return [*rules, Rule(None, body)]

    def _body(self, nodes: Iterable[AST]) -> tuple[Literal, ...]:
        return tuple(literal for node in nodes for literal in self._literal(node))

    def _literal(self, node: AST) -> tuple[Literal, ...]:
        if node.ast_type == ASTType.ConditionalLiteral:
            # `a : b` holds if nothing meets the condition and fails the literal.
            failing = Element((), (*self._body(node.condition), Negation(self._literal(node.literal))))
            return (Aggregate("count", (failing,), (Guard("=", Constant(0)),)),)
        return self._signed(node.atom, node.sign)

    def _refuted(self, node: AST) -> tuple[Literal, ...]:
        """Literals that hold just where the given one does not."""
        literals = self._signed(node.atom, Sign.DoubleNegation if node.sign == Sign.Negation else Sign.Negation)
        if any(_has_interval(term) for literal in literals for term in terms(literal)):
            self._beyond = "an interval in a head that is not an atom"
        return literals

    def _signed(self, node: AST, sign: int) -> tuple[Literal, ...]:
        kind, negated = node.ast_type, sign == Sign.Negation
        if kind == ASTType.SymbolicAtom:
            atom = self._atom(node.symbol)
            if sign == Sign.NoSign:
                return (atom,)
            # Arithmetic stays outside the negation: where it is undefined, the rule does not apply.
            arithmetic: list[Literal] = []
            absent = Negation((rewritten(atom, lambda term: self._hoisted(term, arithmetic)),))
            return *arithmetic, absent if negated else Negation((absent,))
        if kind == ASTType.BooleanConstant:
            return () if bool(node.value) != negated else (_FALSE,)
        if kind == ASTType.Comparison:
            return self._comparison(node, negated)
        if kind == ASTType.TheoryAtom:
            raise self._unsupported("theories are not supported")
        return (self._aggregate(node, negated),)

    def _hoisted(self, term: Term, assignments: list[Literal]) -> Term:
        if isinstance(term, Compound):
            return Compound(term.name, tuple(self._hoisted(inner, assignments) for inner in term.arguments))
        if isinstance(term, Operation):
            variable = Variable(f"?{next(self._fresh)}")
            assignments.append(Comparison("=", variable, term))
            return variable
        return term

    def _comparison(self, node: AST, negated: bool) -> tuple[Literal, ...]:
        chain = [self._term(node.term), *(self._term(guard.term) for guard in node.guards)]
        operators = [_COMPARISONS[guard.comparison] for guard in node.guards]
        if len(operators) > 1 and (negated or any(map(_has_interval, chain[1:-1]))):
            self._beyond = "a chain of comparisons that is negated or runs through an interval"
        return tuple(
            Comparison(OPPOSITE[operator] if negated else operator, left, right)
            for operator, left, right in zip(operators, chain, chain[1:])
        )

    def _aggregate(self, node: AST, negated: bool) -> Aggregate:
        guards = []
        if left := node.left_guard:
            guards.append(Guard(MIRRORED[_COMPARISONS[left.comparison]], self._term(left.term)))
        if right := node.right_guard:
            guards.append(Guard(_COMPARISONS[right.comparison], self._term(right.term)))
        if node.ast_type == ASTType.Aggregate:
            return Aggregate("count", tuple(map(self._counted_atom, node.elements)), tuple(guards), negated)
        elements = (Element(tuple(map(self._term, each.terms)), self._body(each.condition)) for each in node.elements)
        return Aggregate(_AGGREGATES[node.function], tuple(elements), tuple(guards), negated)

    def _counted_atom(self, node: AST) -> Element:
        """An element of `{ a : b }`, which counts the atoms that hold."""
        literals, condition = self._literal(node.literal), self._body(node.condition)
        match literals:
            case [Atom(name, arguments)] if not any(map(_has_interval, arguments)):
                return Element((Compound(name, arguments),), literals + condition)
        self._beyond = "a count of literals that are not plain atoms"
        return Element((), literals + condition)

    def _atom(self, node: AST) -> Atom:
        if node.ast_type == ASTType.UnaryOperation:
            self._beyond = "classical negation"
            atom = self._atom(node.argument)
            return Atom(f"-{atom.name}", atom.arguments, atom.location)
        begin = node.location.begin
        location = self._location._replace(line=begin.line, column=begin.column)
        return Atom(node.name, tuple(map(self._term, node.arguments)), location)

    def _term(self, node: AST) -> Term:
        match node.ast_type:
            case ASTType.Variable:
                return Variable(f"?{next(self._fresh)}" if node.name == "_" else node.name)
            case ASTType.SymbolicTerm:
                return Constant(ground(node.symbol))
            case ASTType.Function if node.external:
                raise self._unsupported(f"@{node.name} is not allowed: a rule file cannot run code")
            case ASTType.Function:
                arguments = tuple(map(self._term, node.arguments))
                return Compound(node.name, arguments) if arguments else Constant(Symbol(node.name))
            case ASTType.UnaryOperation:
                operator, argument = _UNARY[node.operator_type], self._term(node.argument)
                if operator == "neg" and isinstance(argument, Constant) and isinstance(argument.value, int):
                    return argument if argument.value == FIRST_NODE else Constant(-argument.value)
                return Operation(operator, (argument,))
            case other:
                operator = ".." if other == ASTType.Interval else _BINARY[node.operator_type]
                return Operation(operator, (self._term(node.left), self._term(node.right)))


def _has_interval(term: Term) -> bool:
    if isinstance(term, Variable | Constant):
        return False
    return (isinstance(term, Operation) and term.operator == "..") or any(map(_has_interval, term.arguments))
