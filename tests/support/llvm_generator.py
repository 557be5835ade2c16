"""Seeded, valid LLVM programs that end, and whose behaviour is defined.

They are rich in what could fool a pass: irreducible and unreachable blocks, aliases, effects, and instructions that
repeat an earlier one exactly or nearly. Values share names with types, and some names need quotes.
"""

import random
import re

PRELUDE = r"""
%v3 = type { i64, i64 }
%"v5, (%x; [" = type { i64, %v3 }
define i64 @mix(i64 %a, i64 %b) memory(none) nounwind willreturn {
  %m = mul i64 %a, 31
  %r = xor i64 %m, %b
  ret i64 %r
}
define i64 @peek(ptr %p) memory(argmem: read) nounwind willreturn {
  %r = load i64, ptr %p
  ret i64 %r
}
define i64 @copied(ptr byval(i64) %p) memory(none) nounwind willreturn {
  %r = load i64, ptr %p
  ret i64 %r
}
define i64 @"log, %v1"(ptr %p, i64 %x) {
  %old = load i64, ptr %p
  %new = call i64 @mix(i64 %old, i64 %x)
  store i64 %new, ptr %p
  ret i64 %old
}
define i32 @personality() {
  ret i32 0
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "cases.c", directory: "/")
!3 = !DISubroutineType(types: !{})
!4 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
"""

# The result's sort, and the text. In it, $i, $b, $f, $v, $s and $p stand for values of those sorts, and | parts choices.
SHAPES = [
    ("i", "add|sub|mul|and|or|xor i64 $i, $i"),
    ("i", "add|sub|mul|and|or|xor i64 $i, $i"),
    ("i", "shl|lshr|ashr|udiv|srem i64 $i, 3|7"),
    ("i", "select i1 $b, i64 $i, i64 $i"),
    ("i", "zext|sext i1 $b to i64"),
    ("i", "freeze i64 $i"),
    ("i", "bitcast i64 $i to i64"),
    ("i", "call i64 @mix(i64|@llvm.smax.i64(i64|@llvm.usub.sat.i64(i64|@llvm.uadd.sat.i64(i64 $i, i64 $i)"),
    ("i", "call i64 @llvm.fptosi.sat.i64.f64(double $f)"),
    ("i", "load i64, ptr $p"),
    ("i", "load volatile i64, ptr $p"),
    ("i", "load atomic i64, ptr $p monotonic, align 8"),
    ("i", "atomicrmw add|xchg ptr $p, i64 $i seq_cst"),
    ("i", "call i64 @peek(ptr $p)"),
    ("i", "call i64 @copied(ptr byval(i64) $p)"),
    ("i", 'call i64 @"log, %v1"(ptr $p, i64 $i)'),
    ("i", "extractelement <2 x i64> $v, i32 0|1"),
    ("i", "extractvalue %v3 $s, 0|1"),
    ("b", "icmp eq|ne|slt|ugt i64 $i, $i"),
    ("b", "fcmp oeq|une|olt|ord double $f, $f"),
    ("b", "icmp eq ptr $p, $p"),
    ("b", "trunc i64 $i to i1"),
    ("f", "sitofp|uitofp i64 $i to double"),
    ("f", "fadd|fsub|fmul|fdiv double $f, $f"),
    ("v", "insertelement <2 x i64> $v, i64 $i, i32 0|1"),
    ("v", "shufflevector <2 x i64> $v, <2 x i64> $v, <2 x i32> <i32 0,|1,|3, i32 2>"),
    ("s", "insertvalue %v3 $s, i64 $i, 0|1"),
    ("p", "getelementptr i64, ptr %memory, i64 0|1|2|7"),
    ("p", 'getelementptr %"v5, (%x; [", ptr %memory, i64 0,|1, i32 0|1'),
    ("p", "select i1 $b, ptr $p, ptr $p"),
    ("p", "bitcast ptr $p to ptr"),
    ("p", "alloca i64"),
    ("", "store i64 $i, ptr $p"),
    ("", "store i64 $i, ptr $p"),
]
CONSTANTS = {
    "i": ["0", "1", "-1", "4294967297"],
    "b": ["true", "false"],
    "f": ["0.0", "-0.0", "1.5"],
    "v": ["zeroinitializer", "<i64 1, i64 2>", "splat (i64 9)"],
    "s": ["zeroinitializer", "{ i64 1, i64 2 }"],
    "p": ["%memory"],
}
HOLE = re.compile(r"\$(\w)")


def program(seeds):
    """A module with a function `i64 caseSEED(i64, i64, ptr)` for each seed. The pointer is to eight integers."""
    return PRELUDE + "".join(Function(seed, 10 + 3 * index).text() for index, seed in enumerate(seeds))


def dominators(successors):
    """For each block, those that dominate it. Only the entry is taken to dominate an unreachable one."""

    def reached(without):
        seen, stack = set(), [0]
        while stack:
            if (block := stack.pop()) not in seen and block != without:
                seen.add(block)
                stack += successors[block]
        return seen

    blocks, reachable = range(len(successors)), reached(None)
    cut_off = [reachable - reached(block) for block in blocks]
    return [[each for each in blocks if each != block and (block in cut_off[each] or not each)] for block in blocks]


class Function:
    def __init__(self, seed, scope):
        self.seed, self.scope, self.random = seed, scope, random.Random(seed)
        self.names, self.earlier, self.lines, self.at_hand = 0, [], [], []
        last = self.random.randint(0, 9)
        # A block's first successor lies ahead. Any jump back uses up fuel, so the function ends.
        self.successors = [[self.random.randint(block + 1, min(block + 2, last))] for block in range(last)]
        for targets in self.successors:
            targets += self.random.choices(range(1, last + 1), k=self.random.choice([0, 1, 1, 1, 3]))
        self.successors.append([])

    def text(self):
        above, bodies, at_end, phis = dominators(self.successors), {}, {}, {}
        for block in sorted(range(len(above)), key=lambda block: len(above[block])):
            self.at_hand = [("i", "%0"), ("i", "%1"), *dict.fromkeys(v for each in above[block] for v in at_end[each])]
            self.lines = bodies[block] = [] if block else ["%fuel = alloca i64", "store i64 20, ptr %fuel"]
            entered = any(block in targets for targets in self.successors)
            phis[block] = [self.fresh("i") for _ in range(self.random.randint(0, 3) if entered else 0)]
            for _ in range(self.random.randint(1, 14)):
                self.instruction()
            self.terminator(self.successors[block], block)
            at_end[block] = self.at_hand
        lines = []
        for block in range(len(above)):
            lines += [f"b{block}:"]
            sources = [each for each, targets in enumerate(self.successors) for target in targets if target == block]
            for phi in phis[block]:
                chosen = {each: self.pick("i", at_end[each]) for each in sources}
                lines += [f"{phi} = phi i64 " + ", ".join(f"[{chosen[each]}, %b{each}]" for each in sources)]
            lines += bodies[block]
        scope, body = self.scope, "\n".join(lines)
        return f"""
define i64 @case{self.seed}(i64, i64, ptr %memory) personality ptr @personality !dbg !{scope} {{
{body}
caught:
  %pad = landingpad {{ ptr, i32 }} cleanup
  resume {{ ptr, i32 }} %pad
}}
!{scope} = distinct !DISubprogram(name: "case{self.seed}", unit: !1, spFlags: DISPFlagDefinition, type: !3)
!{scope + 1} = !DILocalVariable(name: "x", scope: !{scope}, type: !4)
!{scope + 2} = !DILocation(line: 1, scope: !{scope})
"""

    def fresh(self, sort):
        self.names += 1
        name = f'%"v{self.names}, (%x; ["' if self.names % 5 == 0 else f"%v{self.names}"
        self.at_hand.append((sort, name))
        return name

    def pick(self, sort, among=None):
        names = [name for each, name in among or self.at_hand if each == sort]
        return self.random.choice(names[-6:] if names and self.random.random() < 0.85 else CONSTANTS[sort])

    def instruction(self):
        sort, shape, text, operands = self.repeated() or self.new()
        self.earlier.append((sort, shape, text, operands))
        filled = iter(operands)
        text = HOLE.sub(lambda _: next(filled), text)
        location = f", !dbg !DILocation(line: {self.random.randint(1, 3)}, scope: !{self.scope})"
        self.lines.append((f"{self.fresh(sort)} = " if sort else "") + text + location)
        name = self.at_hand[-1][1]
        if text.startswith("alloca"):
            self.lines.append(f"store i64 {self.pick('i')}, ptr {name}")
        if sort == "i" and self.random.random() < 0.4:
            self.lines.append(f'call i64 @"log, %v1"(ptr %memory, i64 {name}){location}')
        if sort == "i" and self.random.random() < 0.3:
            self.lines.append(f"#dbg_value(i64 {name}, !{self.scope + 1}, !DIExpression(), !{self.scope + 2})")

    def new(self):
        sort, shape = self.random.choice(SHAPES)
        return sort, shape, self.spelled(shape), [self.pick(each) for each in HOLE.findall(shape)]

    def repeated(self):
        """An earlier instruction, maybe of another branch; sometimes with other choices, or two operands swapped."""
        usable = {name for _, name in self.at_hand}.union(*CONSTANTS.values())
        options = [each for each in self.earlier if usable.issuperset(each[3])]
        if not options or self.random.random() < 0.6:
            return None
        sort, shape, text, operands = self.random.choice(options)
        if len(set(HOLE.findall(shape)[-2:])) == 1 and self.random.random() < 0.4:
            operands = operands[:-2] + operands[-2:][::-1]
        return sort, shape, self.spelled(shape) if self.random.random() < 0.25 else text, operands

    def spelled(self, shape):
        return " ".join(self.random.choice(word.split("|")) for word in shape.split(" "))

    def terminator(self, targets, block):
        labels, value = [f"label %b{target}" for target in targets], self.pick("i")
        if not targets:
            self.lines.append(f"ret i64 {value}")
        elif len(targets) == 1 and self.random.random() < 0.3:
            call = f'invoke i64 @"log, %v1"(ptr %memory, i64 {value})'
            self.lines.append(f"{call} to {labels[0]} unwind label %caught, !dbg !{self.scope + 2}")
        elif len(targets) == 1:
            self.lines.append(f"br {labels[0]}")
        else:
            cases = " ".join(f"i2 {index}, {label}" for index, label in enumerate(labels[1:], 1))
            width = "i1" if len(targets) == 2 else "i2"
            self.lines += [
                f"%fuel{block} = atomicrmw sub ptr %fuel, i64 1 monotonic",
                f"%more{block} = icmp sgt i64 %fuel{block}, 0",
                f"%bits{block} = trunc i64 {value} to {width}",
                f"%way{block} = select i1 %more{block}, {width} %bits{block}, {width} 0",
                f"br i1 %way{block}, {labels[1]}, {labels[0]}"
                if width == "i1"
                else f"switch i2 %way{block}, {labels[0]} [{cases}]",
            ]
