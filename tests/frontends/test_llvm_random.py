"""Generated programs behave the same after each editing pass, and the scanner agrees with LLVM on mutants."""

import random
import re

import pytest
from support.llvm_generator import program
from support.llvm_modules import after, behaviour, check_against_walk, module
from support.llvm_samples import ODDITIES

import irlog

PASSES = ["liveness", "identity", "cse", "simplify"]


def check_passes(seeds, solver):
    """Returns how many ops each pass removed."""
    source = module(program(seeds))
    expected, removed = behaviour(source), {}
    for rules in PASSES:
        result = irlog.analyze(source, rules, solver)
        found = behaviour(result.output)
        assert [case for case in expected if found[case] != expected[case]] == [], rules
        removed[rules] = result.ops_before - result.ops_after
    return removed


def valid_mutants(text, seed, tries):
    """Words are swapped for others of the text, dropped or doubled. Most mutants are not IR."""
    words, choose = re.split(r'([%@]?"[^"]*"|[-%@\w.]+)', text), random.Random(seed)
    for _ in range(tries):
        mutant, at, other = words.copy(), choose.randrange(1, len(words), 2), choose.choice(words[1::2])
        if choose.random() < 0.3:
            mutant = [other if word == words[at] else word for word in words]
        else:
            mutant[at] = choose.choice([other, "", f"{other} {words[at]}"])
        try:
            source = module("".join(mutant))
            source.verify()
        except RuntimeError:
            continue
        yield source


def test_passes_keep_the_behaviour_of_generated_programs(solver):
    assert min(check_passes(range(40), solver).values()) > 30


def test_both_solvers_write_the_same_module():
    text = program(range(100, 120))
    assert after(text, solver="clingo") == after(text, solver="native") != after(text, "loops")


@pytest.mark.parametrize("text", [ODDITIES, program(range(20))], ids=["oddities", "generated"])
def test_the_scanner_agrees_with_llvm(text):
    check_against_walk(module(text))


def test_the_scanner_agrees_with_llvm_on_mutants():
    mutants = list(valid_mutants(ODDITIES, seed=0, tries=1500))
    assert len(mutants) > 50
    for source in mutants:
        check_against_walk(source)
