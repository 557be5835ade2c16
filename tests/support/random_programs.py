"""Seeded random stratified programs, over all that the native solver compiles."""

import random

_CONSTANTS = ["0", "1", "2", "3", "0", "1", "2", "-1", "-2", "a", "b", "-a", '"s"', '"é\\"t"', "()", "#inf", "#sup"]
_CONSTANTS += ["f(1)", "f(a)", "-f(2)", "(1,2)", "(0,)", "g(1,a,2)", "g(1,a,3)", "2000000000", "-2000000000"]
_COMPARISONS = ["<", "<=", ">", ">=", "=", "!="]
_OPERATORS = ["+", "+", "-", "*", "/", "\\", "&", "?", "^"]


def random_program(seed):
    return _Generator(seed).program()


class _Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lower = []
        self.fresh = 0

    def program(self):
        rng, lines = self.rng, ["#const k = 2."]
        for number in range(3):
            name, arity = f"e{number}", rng.choice([1, 2, 2, 3])
            lines += [f"{name}({','.join(self.constant() for _ in range(arity))})." for _ in range(rng.randint(4, 14))]
            self.lower.append((name, arity))
        for number in range(4):
            own = [(f"p{number}{letter}", rng.choice([0, 1, 1, 2, 2, 3])) for letter in "ab"[: rng.randint(1, 2)]]
            lines += [self.rule(head, []) for head in own for _ in range(rng.randint(1, 2))]
            lines += [self.rule(rng.choice(own), own) for _ in range(rng.choice([0, 1, 3]))]
            self.lower += own
        return "\n".join(lines)

    def constant(self):
        return self.rng.choice(self.rng.choice([_CONSTANTS, _CONSTANTS[:7], [*_CONSTANTS[:7], "k"]]))

    def variable(self, bound):
        self.fresh += 1
        bound.append(f"V{self.fresh}")
        return bound[-1]

    def simple(self, bound):
        return self.rng.choice(bound) if bound and self.rng.random() < 0.85 else self.constant()

    def term(self, bound, depth=2):
        """Arithmetic always starts from a variable: clingo drops a whole rule for a ground term that is undefined."""
        rng = self.rng
        if not depth or not bound or rng.random() < 0.45:
            return self.simple(bound)
        left, right, variable = self.term(bound, depth - 1), self.term(bound, depth - 1), rng.choice(bound)
        number = rng.choice([*bound, "1", "2", "3"])
        return rng.choice(
            [f"({variable}{rng.choice(_OPERATORS)}{number})"] * 4
            + [f"f({left})", f"({left},{right})", f"g({left},{right},{variable})", f"({left};{right})"]
            + [
                f"(-{variable})",
                f"|{variable}|",
                f"(~{variable})",
                f"({variable}**({number}\\4))",
                f"(0..{variable}\\3)",
            ]
        )

    def pattern(self, bound):
        rng, roll = self.rng, self.rng.random()
        if roll < 0.5 or not bound:
            return self.variable(bound)
        if roll < 0.85:
            return rng.choice([self.simple(bound), "_"])
        return rng.choice(["f({})", "({},_)", "g(_,{},_)", "{}+1", "1-{}", "-{}", "2*{}"]).format(self.variable(bound))

    def atom(self, predicate, argument):
        name, arity = predicate
        return f"{name}({','.join(argument() for _ in range(arity))})" if arity else name

    def test(self, bound):
        rng = self.rng
        if rng.random() < 0.5:
            return f"{rng.choice(['', '', 'not '])}{self.term(bound)} {rng.choice(_COMPARISONS)} {self.term(bound)}"
        atom = self.atom(rng.choice(self.lower), lambda: rng.choice([self.term(bound, 1), self.simple(bound), "_"]))
        return f"{rng.choice(['not', 'not', 'not not'])} {atom}"

    def condition(self, bound):
        """Extends `bound` with the variables that are local to it."""
        literals = [self.atom(self.rng.choice(self.lower), lambda: self.pattern(bound))]
        return ", ".join(literals + [self.test(bound) for _ in range(self.rng.choice([0, 0, 1]))])

    def aggregate(self, bound, may_assign):
        rng, elements = self.rng, []
        function = rng.choice(["#count", "#sum", "#sum+", "#min", "#max"])
        for _ in range(rng.choice([1, 1, 2])):
            local = list(bound)
            condition = self.condition(local)
            elements.append(f"{','.join(self.term(local, 1) for _ in range(rng.randint(1, 2)))} : {condition}")
        aggregate = f"{function} {{ {'; '.join(elements)} }}"
        if may_assign and rng.random() < 0.6:
            return f"{self.variable(bound)} = {aggregate}"
        left = rng.choice(["", f"{self.constant()} {rng.choice(_COMPARISONS[:4])} "])
        return f"{rng.choice(['', 'not '])}{left}{aggregate} {rng.choice(_COMPARISONS[:4])} {self.simple(bound)}"

    def rule(self, head, own):
        """A recursive rule makes no new terms, so that every program ends."""
        rng, bound = self.rng, []
        if own:
            body = [self.atom(rng.choice(own), lambda: self.variable(bound))]
            argument = lambda: rng.choice([self.variable, self.simple])(bound)  # noqa: E731
            body += [self.atom(rng.choice(self.lower + own), argument) for _ in range(rng.randint(0, 2))]
        else:
            body = [self.atom(rng.choice(self.lower), lambda: self.pattern(bound)) for _ in range(rng.randint(1, 2))]
        for _ in range(rng.choice([0, 1, 1, 2])):
            roll = rng.random()
            if roll < 0.4:
                body.append(self.test(bound))
            elif roll < 0.75:
                body.append(self.aggregate(bound, not own))
            elif roll < 0.85:
                local = list(bound)
                condition = self.condition(local)
                literal = self.atom(rng.choice(self.lower), lambda: self.simple(local))
                body.append(f"{rng.choice([literal, f'not {literal}', f'{self.simple(local)} < 2'])} : {condition}")
            elif not own:
                value = self.term(bound)
                body.append(f"{self.variable(bound)} = {value}")
        rng.shuffle(body)
        return f"{self.atom(head, lambda: self.simple(bound) if own else self.term(bound))} :- {'; '.join(body)}."
