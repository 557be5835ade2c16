"""Seeded random MLIR programs with scf, cf, calls and memory, full of repeats and of values that nothing reads."""

import random
from itertools import count

BINARY = ["addi", "muli", "subi"]


class _Function:
    def __init__(self, rng, callees, memory):
        self.rng, self.callees, self.memory = rng, callees, memory
        self.lines, self.numbers = [], count()

    def add(self, text):
        name = f"%v{next(self.numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def pick(self, scope):
        return self.rng.choice(scope[-4:] if self.rng.random() < 0.5 else scope[:3])

    def condition(self, scope):
        return self.add(f"arith.cmpi {self.rng.choice(['slt', 'ne'])}, {self.pick(scope)}, {self.pick(scope)} : i32")

    def body(self, scope, depth):
        scope = list(scope)
        for _ in range(self.rng.randint(1, 7)):
            scope.append(self.statement(scope, depth))
        return scope

    def region(self, scope, depth):
        self.lines.append(f"scf.yield {self.pick(self.body(scope, depth + 1))} : i32")

    def statement(self, scope, depth):
        rng, roll = self.rng, self.rng.random()
        if roll < 0.15:
            return self.add(f"arith.constant {rng.randint(0, 2)} : i32")
        if roll < 0.25 and depth < 2:
            name = self.add(f"scf.if {self.condition(scope)} -> (i32) {{")
            self.region(scope, depth)
            self.lines.append("} else {")
            self.region(scope, depth)
        elif roll < 0.33 and depth < 2:
            index, carried = (f"%v{next(self.numbers)}" for _ in range(2))
            name = self.add(
                f"scf.for {index} = %c0 to %c2 step %c1 iter_args({carried} = {self.pick(scope)}) -> (i32) {{"
            )
            self.region([*scope, carried, self.add(f"arith.index_cast {index} : index to i32")], depth)
        elif roll < 0.38 and self.callees:
            return self.add(
                f"func.call @{rng.choice(self.callees)}({self.pick(scope)}, {self.pick(scope)}) : (i32, i32) -> i32"
            )
        elif roll < 0.5 and self.memory:
            if rng.random() < 0.5:
                self.lines.append(f"memref.store {self.pick(scope)}, {rng.choice(['%m', '%n'])}[%c0] : memref<1xi32>")
            return self.add(f"memref.load {rng.choice(['%m', '%n'])}[%c0] : memref<1xi32>")
        else:
            return self.add(f"arith.{rng.choice(BINARY)} {self.pick(scope)}, {self.pick(scope)} : i32")
        self.lines.append("}")
        return name

    def diamond(self, scope):
        here = next(self.numbers)
        self.lines.append(f"cf.cond_br {self.condition(scope)}, ^left{here}, ^right{here}")
        for side in "left", "right":
            self.lines.append(f"^{side}{here}:")
            self.lines.append(f"cf.br ^join{here}({self.pick(self.body(scope, 0))} : i32)")
        self.lines.append(f"^join{here}(%j{here}: i32):")
        return [*scope, f"%j{here}"]

    def loop(self, scope):
        here = next(self.numbers)
        self.lines.append(f"cf.br ^head{here}(%c0, {self.pick(scope)} : index, i32)")
        self.lines.append(f"^head{here}(%i{here}: index, %s{here}: i32):")
        scope = self.body([*scope, f"%s{here}"], 0)
        step = self.add(f"arith.addi %i{here}, %c1 : index")
        again = self.add(f"arith.cmpi slt, {step}, %c2 : index")
        self.lines.append(f"cf.cond_br {again}, ^head{here}({step}, {self.pick(scope)} : index, i32), ^exit{here}")
        self.lines.append(f"^exit{here}:")
        return scope

    def text(self, name):
        self.lines += [f"%c{number} = arith.constant {number} : index" for number in range(3)]
        for buffer, value in [("%m", "%a"), ("%n", "%b")] * self.memory:
            self.lines += [
                f"{buffer} = memref.alloc() : memref<1xi32>",
                f"memref.store {value}, {buffer}[%c0] : memref<1xi32>",
            ]
        scope = self.body(["%a", "%b"], 0)
        for _ in range(self.rng.randint(1, 3)):
            scope = self.body(self.rng.choice([self.diamond, self.loop])(scope), 0)
        total = scope[0]
        for value in scope[1::2]:
            total = self.add(f"arith.addi {total}, {value} : i32")
        return "\n".join(
            [f"func.func @{name}(%a: i32, %b: i32) -> i32 {{", *self.lines, f"func.return {total} : i32", "}\n"]
        )


def program(seed, functions=2, memory=True):
    """The functions f0, f1 and so on, from two i32 to one. The others may call the first."""
    rng = random.Random(seed)
    return "".join(_Function(rng, ["f0"][:index], memory).text(f"f{index}") for index in range(functions))
