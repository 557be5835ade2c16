"""What the passes make of MLIR."""

import pytest
from support.manual import ROOT
from support.mlir_cases import CASES
from support.mlir_programs import program
from support.mlir_text import parsed, rewritten, without_marked_lines
from xdsl.dialects import memref
from xdsl.dialects.builtin import IntegerAttr
from xdsl.interpreter import Interpreter, InterpreterFunctions, impl, register_impls
from xdsl.interpreters import arith, cf, func, scf

import irlog

SUMS = ROOT / "examples" / "sums.mlir"


@pytest.mark.parametrize("name", CASES)
def test_simplify_changes_just_the_marked_lines(name, write, solver):
    assert rewritten(write, CASES[name], solver=solver) == without_marked_lines(CASES[name])


@pytest.mark.parametrize("name", CASES)
def test_a_pass_that_edits_nothing_gives_back_the_same_text(name, write):
    assert rewritten(write, CASES[name], "loops") == CASES[name]


@register_impls
class Memory(InterpreterFunctions):
    """A buffer of one element is a list."""

    @impl(memref.AllocOp)
    def alloc(self, interpreter, op, arguments):
        return ([None],)

    @impl(memref.LoadOp)
    def load(self, interpreter, op, arguments):
        return (arguments[0][0],)

    @impl(memref.StoreOp)
    def store(self, interpreter, op, arguments):
        arguments[1][0] = arguments[0]
        return ()


def outputs(module):
    module.verify()
    interpreter = Interpreter(module)
    for functions in arith.ArithFunctions, cf.CfFunctions, func.FuncFunctions, Memory, scf.ScfFunctions:
        interpreter.register_implementations(functions())
    return [interpreter.call_op("f1", (IntegerAttr(a, 32), IntegerAttr(b, 32))) for a, b in [(3, 5), (7, -2), (0, 0)]]


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_compute_the_same_from_a_file_and_from_objects(seed, write, solver):
    source = parsed(program(seed))
    before = str(source)
    from_file = parsed(rewritten(write, program(seed), solver=solver))
    from_objects = irlog.analyze(source, "simplify", solver).output
    assert outputs(from_file) == outputs(source)
    assert from_objects.is_structurally_equivalent(from_file)
    assert len(list(from_file.walk())) < len(list(source.walk()))
    assert str(source) == before


def test_an_op_that_the_user_calls_pure_merges_and_goes(write):
    text = """
    func.func @f(%a: i32) -> i32 {
      %0 = "my.twice"(%a) : (i32) -> i32
      %1 = "my.twice"(%a) : (i32) -> i32 // gone
      %2 = "my.twice"(%1) : (i32) -> i32 // gone
      "my.use"(%0) : (i32) -> ()
      %3 = "my.block"(%1) ({ // now: %3 = "my.block"(%0) ({
        %4 = "my.twice"(%k) : (i32) -> i32 // gone
        %k = arith.constant 1 : i32
        "my.end"(%k) : (i32) -> ()
      }) : (i32) -> i32
      %5 = arith.constant 1 : i32
      %6 = arith.addi %3, %5 : i32
      return %6 : i32
    }
    """
    mine = write("mine.lp", 'pure_kind("my.twice"; "my.block"; "my.end"). terminator_op(Op) :- kind(Op, "my.end").')
    assert rewritten(write, text, with_rules=mine) == without_marked_lines(text)


@pytest.mark.parametrize("listed", [False, True])
def test_ops_merge_into_a_region_only_if_it_is_known_not_to_be_isolated(listed, write, solver):
    text = """
    %outer = arith.constant 1 : i32
    "my.map"(%outer) ({
      %inner = arith.constant 1 : i32 // gone
      "my.yield"(%inner) : (i32) -> () // now: "my.yield"(%outer) : (i32) -> ()
    }) : (i32) -> ()
    """
    mine = 'effectful(Op) :- kind(Op, "my.map"). terminator_kind("my.yield").' + ' open_kind("my.map").' * listed
    found = rewritten(write, text, solver=solver, with_rules=write("mine.lp", mine))
    assert found == (without_marked_lines(text) if listed else text)


def test_a_region_that_hides_a_name_still_reads_the_right_value(write):
    text = """
    func.func @f(%c: i1) {
      %x = arith.constant 1 : i32 // now: %kept0 = arith.constant 1 : i32
      %y = arith.constant 1 : i32 // gone
      "my.use"(%x) : (i32) -> () // now: "my.use"(%kept0) : (i32) -> ()
      scf.if %c {
        %x = arith.constant 2 : i32
        "my.use"(%x, %y) : (i32, i32) -> () // now: "my.use"(%x, %kept0) : (i32, i32) -> ()
      }
      return
    }
    """
    assert rewritten(write, text) == without_marked_lines(text)


def test_functions_are_the_graphs_functions_and_calls_find_them(write):
    text = """
    func.func private @declared()
    func.func @f(%a: i32) { return }
    builtin.module @inner {
      func.func @f() { return }
      func.func @"g\\C3\\A9"() {
        func.call @f() : () -> ()
        func.call @"gé"() : () -> ()
        return
      }
    }
    """
    graph = irlog.load(write("in.mlir", text))
    found = [(function.name, function.incasts) for function in graph.functions]
    assert found == [("module", []), ("f", ["%a"]), ("inner::f", []), ("inner::gé", [])]
    calls = irlog.analyze(graph, "loops", show="op_callee").relations["op_callee"]
    assert calls == [("inner::gé/func.call", "inner::f"), ("inner::gé/func.call~2", "inner::gé")]


def test_names_that_repeat_are_qualified(write):
    text = "".join(
        f"func.func @{name}() {{ %0 = arith.constant 1 : i32 %{name} = arith.constant 1 : i32 return }}"
        for name in "fg"
    )
    assert irlog.analyze(write("in.mlir", text), "liveness").relations["dead"] == [
        ("f/%0",),
        ("%f",),
        ("g/%0",),
        ("%g",),
    ]


def test_rules_read_attributes_and_types(write):
    text = '%t = "my.op"() <{axis = 1 : i32}> {sizes = array<i64: 2, 3>, k = dense<[4, 5]> : tensor<2xi8>} : () -> tensor<2x?xf32>'
    shown = ["attr", "attr_item", "value_type", "value_dim"]
    found = irlog.analyze(write("in.mlir", text), "loops", show=shown).relations
    assert {("%t", "axis", 1), ("%t", "axis:type", "i32"), ("%t", "sizes", (2, 3))} <= set(found["attr"])
    assert ("%t", "k", 1, 5) in found["attr_item"]
    assert found["value_type"] == [("%t", "f32")]
    assert found["value_dim"][0] == ("%t", 0, 2)


def test_loops_are_found_in_each_function_and_region(write, solver):
    text = SUMS.read_text() + SUMS.read_text().replace("@", "@other_") + CASES["loops"]
    found = irlog.analyze(write("in.mlir", text), "loops", solver).relations
    assert found["accepted"] == [("count_down/^again",), ("other_count_down/^again",), ("^spin",)]


def test_equivalence_sees_through_syntax_and_into_regions(write):
    text = """
    func.func @f(%n: index, %x: f32) {
      %custom = arith.addf %x, %x : f32
      %generic = "arith.addf"(%x, %x) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32 loc("a.c":1:1)
      %a = scf.for %i = %n to %n step %n iter_args(%s = %n) -> (index) { %0 = arith.subi %s, %i : index scf.yield %0 : index }
      %b = scf.for %j = %n to %n step %n iter_args(%t = %n) -> (index) { %0 = arith.subi %t, %j : index scf.yield %0 : index }
      %c = scf.for %j = %n to %n step %n iter_args(%t = %n) -> (index) { %0 = arith.subi %j, %t : index scf.yield %0 : index }
      %p = memref.alloc() : memref<1xf32>
      %q = memref.alloc() : memref<1xf32>
      return
    }
    """
    graph = irlog.load(write("in.mlir", text))
    assert irlog.same_statements(graph, "%custom", "%generic")
    assert irlog.same_value(graph, "%a", "%b")
    assert not irlog.same_statements(graph, "%a", "%c")
    assert irlog.same_statements(graph, "%p", "%q")
    assert not irlog.same_value(graph, "%p", "%q")


def marks(module):
    return [op.attributes["irlog.cluster"].data if "irlog.cluster" in op.attributes else None for op in module.walk()]


@pytest.mark.parametrize("text", [SUMS.read_text(), program(1), CASES["tensors"], CASES["branches"]], ids=range(4))
def test_clusters_are_recorded_in_an_attribute_and_replace_earlier_ones(text, write):
    result = irlog.analyze(write("in.mlir", text), "clusters")
    clustered = rewritten(write, text, "clusters")
    found = marks(parsed(clustered))
    assert sorted(filter(None, found)) == sorted(cluster for _, cluster in result.relations["cluster"])
    assert any(found)
    adopted = marks(irlog.analyze(parsed(text), "clusters").output)
    assert list(map(found.index, found)) == list(map(adopted.index, adopted))
    assert marks(parsed(rewritten(write, clustered, "clusters"))) == found
    assert "irlog.cluster" not in rewritten(write, clustered, "clusters", constants={"min_size": 1000})


def test_an_op_with_no_place_for_a_cluster_takes_the_generic_form(write):
    text = "%0 = llvm.mlir.constant(0x7F800001 : f32) : f32 loc(unknown) // note"
    generic = '"llvm.mlir.constant"() <{value = 0x7F800001 : f32}> {irlog.cluster = "%0"} : () -> f32'
    assert rewritten(write, text, "clusters") == f"%0 = {generic} loc(unknown) // note"


def test_a_cluster_joins_the_attributes_that_an_op_has(write):
    text = '%0 = "arith.constant"() <{value = 1 : i32}> {irlog.cluster = "old", my.note = ", irlog.cluster = \\"x\\""} : () -> i32'
    expected = text.replace('irlog.cluster = "old", ', "").replace('"}', '", irlog.cluster = "%0"}')
    assert rewritten(write, text, "clusters") == expected
