"""What `simplify` may and may not do to a TensorFlow graph."""

import pytest
from support.tensorflow_graphs import attr, colocated, const, function, graph_def, listing, simplified, unchanged

import irlog
from irlog.errors import InputError, OutputError, UsageError

INPUTS = "x Placeholder\np Placeholder\n"
STRING, ZERO = attr("T", "type: DT_STRING"), const("float_val: 0")
LOOP = f"""
    enter Enter x | {attr("frame_name", 's: "loop"')}
    merge Merge enter next
    go LoopCond merge
    switch Switch merge go
    body Identity switch:1
    step Neg body
    next NextIteration step
    y Exit switch
"""

KEPT = {
    "random draws": "a RandomUniform x\nb RandomUniform x\nunread RandomUniform x\ny Sub a b",
    "an unknown op": "a Custom x\nb Custom x\ny Sub a b:2",
    "a writer that TensorFlow calls stateless": "v VariableV2\na Assign v x\nb Assign v x\ny Neg x",
    "reads of a variable": "v VarHandleOp\na ReadVariableOp v\nb ReadVariableOp v\ny Sub a b",
    "snapshots of a ref": "v VariableV2\na Identity v\nb Identity v\ny Sub a b",
    "readers of a ref": "v VariableV2\ns RefSwitch v p\na Neg s\nb Neg s\ny Sub a b",
    "a snapshot of what may be a ref": "v Custom\na Identity v\ny Neg a",
    "a tensor that is overwritten": "a Neg x\nb Neg x\nview Reshape a p\nw InplaceAdd view p x\ny Sub w b",
    "zeros of either sign": f"a Const | {ZERO}\nb Const | {const('float_val: -0.0')}\ny Sub a b",
    "equal bytes of two types": f"a Const | {ZERO}\nb Const | {const('int_val: 0', 'DT_INT32')}\ny Custom a b",
    "two shapes": f"a Const | {ZERO}\nb Const | {const('tensor_shape { dim { size: 1 } }')}\ny Sub a b",
    "splits in two and in three": f"a Split p x | {attr('num_split', 'i: 2')}\nb Split p x | {attr('num_split', 'i: 3')}\ny Sub a b",
    "two devices": 'a Neg x | device: "/cpu:0"\nb Neg x | device: "/gpu:0"\ny Sub a b',
    "an attribute named as the device is": f'a Neg x | device: "d"\nb Neg x | {attr("device", "s: " + repr("d"))}\ny Sub a b',
    "a move to a device": 'a Neg x\nb Identity a | device: "/gpu:0"\ny Neg b',
    "a custom gradient": f"a Identity x | {attr('_gradient_op_type', 's: ' + repr('Mine'))}\ny Neg a",
    "dequantisers": "a Dequantize x\nb Dequantize x\ny Sub a b",
    "a stopped gradient": "a StopGradient x\ny Neg a",
    "other control inputs": "w Custom\na Neg x ^w\nb Neg x\ny Sub a b",
    "strings in either order": f"a Add x p | {STRING}\nb Add p x | {STRING}\ny Sub a b",
    "maxima in either order": "a Maximum x p\nb Maximum p x\ny Sub a b",
    "inputs with equal defaults": "a PlaceholderWithDefault x\nb PlaceholderWithDefault x\ny Neg a",
    "constants anchored to opposite branches": f"s Switch x p\nf Identity s\nt Identity s:1\na Const ^f | {ZERO}\nb Const ^t | {ZERO}\ny Merge a b",
    "a control input on the way to a Merge": "w Custom\na Identity x ^w\ny Merge a p",
    "the anchor of a branch": "s Switch x p\nt Neg s:1\ny Neg x ^t",
    "a check that is waited for": "check EnsureShape x\ny Neg x ^check",
    "an Identity that names the output": "a Neg x\ny Identity a",
}


@pytest.mark.parametrize("case", KEPT)
def test_what_must_stay(case, solver):
    assert simplified(INPUTS + KEPT[case], solver, "y") == unchanged(KEPT[case])


def large(last):
    return const(f"tensor_shape {{ dim {{ size: 2000 }} }} float_val: {[0] * 1999 + [last]}")


CHANGED = {
    "duplicates": ("a Neg x\nb Neg x:0\ny Sub a b", ["a Neg x", "y Sub a a"]),
    "commuted operands": ("a AddV2 x p\nb AddV2 p x\ny Sub a b", ["a AddV2 x p", "y Sub a a"]),
    "later outputs": ("a TopKV2 x p\nb TopKV2 x p\ny Sub a b:1", ["a TopKV2 x p", "y Sub a a:1"]),
    "large tensors": (
        f"a Const | {large(1)}\nb Const | {large(1)}\nc Const | {large(2)}\ny Custom a b c",
        ["a Const", "c Const", "y Custom a a c"],
    ),
    "one tensor written in two ways": (
        f"a Const | {const('tensor_shape { dim { size: 2 } } int_val: 1', 'DT_INT32')}\n"
        f"""b Const | {const("tensor_shape { dim { size: 2 } } tensor_content: " + repr(bytes([1, 0, 0, 0] * 2))[1:], "DT_INT32")}\n"""
        "y Sub a b",
        ["a Const", "y Sub a a"],
    ),
    "an unread read": ("v VarHandleOp\na ReadVariableOp v\ny Neg x", ["v VarHandleOp", "y Neg x"]),
    "order through an Identity": ("w Custom\na Identity x ^w\ny Neg a", ["w Custom", "y Neg x ^w"]),
    "a wait for an Identity": ("w RandomUniform\na Identity w\ny Neg x ^a", ["w RandomUniform", "y Neg x ^w"]),
    "a wait for a duplicate": ("a Neg x\nb Neg x\nc Sub a b\ny Neg c ^b", ["a Neg x", "c Sub a a", "y Neg c ^a"]),
    "an Identity of a branch": ("s Switch x p\nt Identity s:1\ny Neg t", ["s Switch x p", "y Neg s:1"]),
    "a chain of anchors": (
        "s Switch x p\nt Identity s:1\nu Identity t\ny Neg x ^u",
        ["s Switch x p", "t Identity s:1", "y Neg x ^t"],
    ),
    "a chain into a Merge": (
        "w Custom\na Identity x ^w\nb Identity a\ny Merge b p",
        ["w Custom", "a Identity x ^w", "y Merge a p"],
    ),
    "NoOps and ops that are only waited for": (
        "v Custom\nw RandomUniform\na Neg w\ngroup NoOp ^v ^a\ny Neg x ^group",
        ["v Custom", "w RandomUniform", "y Neg x ^v ^w"],
    ),
    "a wait that reaches a branch by way of an Identity": (
        "s Switch x p\nt Identity s:1\na Neg t\nb Neg a\ny Neg x ^b",
        ["s Switch x p", "a Neg s:1", "y Neg x ^a"],
    ),
    "nodes out of order": ("y Sub a b\nb Neg c\na Neg x\nc Identity x", ["y Sub a a", "a Neg x"]),
    "a loop": (LOOP, [line.replace("Neg body", "Neg switch:1") for line in unchanged(LOOP) if "Identity" not in line]),
    "an unread loop": (LOOP.replace("y Exit", "end Exit") + "y Neg x", ["y Neg x"]),
}


@pytest.mark.parametrize("case", CHANGED)
def test_what_goes(case, solver):
    lines, expected = CHANGED[case]
    assert simplified(INPUTS + lines, solver, "y") == expected


@pytest.mark.parametrize(
    "link",
    [
        "n{i} Identity n{last} ^w{i}\nr{i} Custom n{i}",
        "n{i} NoOp ^n{last} ^w{i}\nr{i} Custom ^n{i}",
        "n{i} Sub n{last} w{i}\nr{i} Custom ^n{i}",
        "n{i} Sub n{last} w{i}\nm{i} Neg n{i}\nr{i} Custom ^m{i}",
        "m{i} NoOp ^n{last} ^w{i}\nn{i} NoOp ^m{i}\nr{i} Custom ^n{i}",
        "m{i} Identity n{last} ^w{i}\nn{i} Identity m{i}\nr{i} Custom n{i}",
    ],
)
def test_control_edges_do_not_multiply_along_a_chain(link, solver):
    links = [f"w{i} RandomUniform\n" + link.format(i=i, last=i - 1) for i in range(1, 101)]
    source = graph_def("\n".join(["n0 RandomUniform", *links]))
    output = irlog.analyze(source, "simplify", solver).output
    assert sum(len(node.input) for node in output.node) <= 2 * sum(len(node.input) for node in source.node)


def test_unread_nodes_are_the_outcasts_and_keep_their_names(solver):
    lines = "a Neg x\nb Neg x\nc Neg x\ny Abs c\nw Custom\ntrain NoOp ^w"
    assert simplified(INPUTS + lines, solver) == ["a Neg x", "b Neg x", "y Abs a", "w Custom", "train NoOp ^w"]


@pytest.mark.parametrize(
    ("output", "left"),
    [("a", "a"), ("a:0", "a"), ("top:1", "top"), ("train", "train"), ("x", ""), ("x:0", "")],
)
def test_outputs_are_nodes_or_tensors(output, left):
    source = graph_def(INPUTS + "a Neg x\ntop TopKV2 x p\ntrain NoOp")
    names = [node.name for node in irlog.analyze(source, "liveness", outputs=output).output.node]
    assert names == ["x", "p", *left.split()]


@pytest.mark.parametrize("output", ["b", "a:1", "inner"])
def test_an_unknown_output_is_an_error(output):
    source = graph_def(INPUTS + "a Neg x", function("f", "v", {"r": "inner:y:0"}, "inner Neg v"))
    with pytest.raises(UsageError, match=f"no value '{output}'"):
        irlog.analyze(source, "liveness", outputs=output)


def test_a_with_file_can_drop_the_stateful_ops_that_no_output_needs(write, solver):
    rules = write("prune.lp", "reads_only(Op) :- op(Op), not pure(Op).")
    source = graph_def(INPUTS + "v VariableV2\ntrain Assign v x\na RandomUniform x\nb RandomUniform x\ny Sub a b")
    output = irlog.analyze(source, "simplify", solver, with_rules=rules, outputs="y").output
    assert [node.name for node in output.node] == ["x", "p", "a", "b", "y"]


@pytest.mark.parametrize("edit", ["delete(X)", "merge(X, P)"])
def test_no_plan_removes_a_placeholder(edit, solver, write):
    rules = write("edit.lp", f'{edit} :- op_name(X, "x"), op_name(P, "p"), X != P.')
    source = graph_def("x Placeholder\np Placeholder\ny Neg x")
    with pytest.raises(irlog.GraphFaultError, match=r'named_outside_the_graph\("x"\)'):
        irlog.analyze(source, rules, solver)


@pytest.mark.parametrize("heir", ["Placeholder", "PlaceholderWithDefault x", "NoOp"])
def test_an_outputs_name_moves_only_to_a_plain_tensor(heir, write):
    rules = write("edit.lp", 'merge(Y, P) :- op_name(Y, "y"), op_name(P, "p").')
    with pytest.raises(OutputError, match="cannot take over the name"):
        _ = irlog.analyze(graph_def(f"x Placeholder\np {heir}\ny Neg x"), rules, outputs="y").output


def test_placeholders_are_incasts_with_types():
    shape = attr("shape", "shape { dim { size: -1 } dim { size: 3 } }")
    source = graph_def(f"x Placeholder | {attr('dtype', 'type: DT_FLOAT')} {shape}\ny Neg x")
    found = irlog.analyze(source, "liveness", show=["incast", "value_type", "value_dim"]).relations
    assert (found["incast"], found["value_type"]) == ([("x:0",)], [("x:0", "DT_FLOAT")])
    assert found["value_dim"] == [("x:0", 0, "null"), ("x:0", 1, 3)]


def classes(output):
    return {
        node.name: [each.decode()[5:] for each in node.attr["_class"].list.s]
        for node in output.node
        if "_class" in node.attr
    }


def test_nodes_stay_colocated_when_what_tied_them_goes():
    lines = (
        f"v VariableV2\ntie Identity x | {colocated('v')}\na Neg tie | {colocated('tie')}\ny Abs a | {colocated('tie')}"
    )
    output = irlog.analyze(graph_def(INPUTS + lines), "simplify").output
    assert classes(output) == {"a": ["v"], "y": ["v"]}


def test_colocation_with_a_node_that_goes_is_dropped_and_nothing_else_changes():
    lines = f"v VariableV2\nunread Neg v | {colocated('v')}\ngone Neg x\ny Abs x | {colocated('gone')}"
    assert classes(irlog.analyze(graph_def(INPUTS + lines), "simplify", outputs="y").output) == {}


def test_a_node_that_gives_another_its_device_stays():
    lines = f'gpu Neg x | device: "/gpu:0"\ny Abs x | {colocated("gpu")}'
    assert simplified(INPUTS + lines, "auto", "y") == unchanged(lines)


def call(name):
    return attr("f", f'func {{ name: "{name}" }}') + attr("Tout", "list { type: DT_FLOAT }")


def test_a_function_is_simplified_in_its_own_spelling(solver):
    body = f"""
        a Unpack v | {attr("num", "i: 2")}
        b Unpack v | {attr("num", "i: 2")}
        top TopKV2 v v
        again TopKV2 v v
        same Identity again:indices:0
        unread Neg v
        first Neg v
        second Neg v
        effect Abs v
        sum AddN a:output:0 b:output:1 same:output:0 top:values:0 second:y:0 first:y:0
        out Identity sum:sum:0 ^effect
    """
    more = 'control_ret { key: "done" value: "effect" }'
    source = graph_def(INPUTS, function("f", "v", {"r": "out:output:0", "s": "v"}, body, more))
    [edited] = irlog.analyze(source, "simplify", solver).output.library.function
    assert listing(edited.node_def) == [
        "a Unpack v",
        "top TopKV2 v v",
        "first Neg v",
        "effect Abs v",
        "sum AddN a:output:0 a:output:1 top:indices:0 top:values:0 first:y:0 first:y:0",
        "out Identity sum:sum:0 ^effect",
    ]
    assert (dict(edited.ret), dict(edited.control_ret)) == ({"r": "out:output:0", "s": "v"}, {"done": "effect"})


@pytest.mark.parametrize(("op", "merged"), [("Neg", True), ("RandomUniform", False), ("ReadVariableOp", False)])
@pytest.mark.parametrize("caller", ["outer x", f"PartitionedCall x | {call('outer')}"])
def test_a_call_is_as_pure_as_its_body(op, merged, caller, solver):
    library = [
        function("outer", "v", {"r": "n:r:0"}, "n inner v"),
        function("inner", "v", {"r": "n:output:0"}, f"n {op} v"),
    ]
    source = graph_def(f"{INPUTS}a {caller}\nb {caller}\ny Sub a b", *library)
    assert irlog.analyze(source, "simplify", solver).output.node[-1].input == ["a", "a" if merged else "b"]


@pytest.mark.parametrize("reader", ["c AddN a:output", "c Neg a:output:0 ^v"])
def test_a_function_in_a_rare_form_is_left_as_it_is(reader):
    library = function("f", "v", {"r": "c:y:0"}, f"a Identity v\nunread Neg v\n{reader}")
    source = graph_def(INPUTS + "a f x\nb f x\ny Sub a b", library)
    assert irlog.analyze(source, "simplify").output == source


def test_a_rule_of_ones_own_can_move_an_outputs_name(write):
    rules = write(
        "skip.lp",
        'delete(Op) :- kind(Op, "Abs").\nreplace(New, Old) :- delete(Op), operand(Op, 0, Old), result(Op, 0, New).',
    )
    lines = f"a Square x\ny Abs a\nz Neg a ^a | {colocated('a')}"
    output = irlog.analyze(graph_def(INPUTS + lines), rules).output
    assert (listing(output.node[2:]), classes(output)) == (["y Square x", "z Neg y ^y"], {"z": ["y"]})
    with pytest.raises(OutputError, match="'a' cannot take over"):
        _ = irlog.analyze(graph_def(INPUTS + "a TopKV2 x p\ny Abs a:1"), rules).output


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("a Neg b\nb Neg a\ny Neg a", "cycle outside a loop frame, through 'a', 'b'"),
        ("a Neg x ^a", "cycle outside a loop frame, through 'a'"),
        ("m Merge x n\nn NextIteration m", "cycle outside a loop frame"),
        (LOOP + "a Neg x ^b\nb Neg a", "cycle outside a loop frame, through 'a', 'b'"),
        ("y Neg z", "'y' has the input 'z', which nothing defines"),
        ("y Neg x ^z", r"'y' has the input '\^z'"),
        ("s Switch x p\ny Neg s:2", "'y' has the input 's:2'"),
        ("y Neg x:999999999", "'y' has the input 'x:999999999'"),
        ("y Neg x:-1", "'y' has the input 'x:-1'"),
        ("n NoOp\ny Neg n", "'y' has the input 'n'"),
        ("x Neg p", "several nodes are named 'x'"),
        ("a:0 Neg p", "'a:0' is not a valid name"),
        ("s Split p x", "'s' needs the attribute 'num_split'"),
        (f"s Split p x | {attr('num_split', 'i: 4000000000')}", "'s' needs the attribute 'num_split'"),
    ],
)
def test_a_malformed_graph_is_refused(lines, complaint):
    with pytest.raises(InputError, match=complaint):
        irlog.load(graph_def(INPUTS + lines))
