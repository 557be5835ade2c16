"""The kinds of fault that optimisers of fx graphs make, on traced, exported and decomposed graphs."""

import copy
import operator

import pytest
import torch
from support.fx_behaviour import behaviour, calls, exported
from torch import _higher_order_ops, fx, nn
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional

import irlog

X = torch.arange(-7.0, 9.0).reshape(4, 4)
TRACERS = {
    "traced": fx.symbolic_trace,
    "aten": lambda function: make_fx(function)(X.clone()),
    "exported": lambda function: exported(function, X),
}


def simplified(program, solver, *inputs, **options):
    """Every editing pass must keep the behaviour. Returns the calls that `simplify` leaves."""
    inputs = inputs or (X,)
    expected = behaviour(program, *inputs)
    for rules in "liveness", "identity", "cse", "clusters", "simplify":
        output = irlog.analyze(program, rules, solver, **options).output
        assert behaviour(output, *inputs) == expected, rules
    return calls(output)


def write_to_input(x):
    x.mul_(2)
    return x


def write_through_view(x):
    y = x + 1
    y.view(-1)[2:].zero_()
    return y


def write_with_out(x):
    y = x + 1
    torch.neg(x, out=y)
    return y


def one_twin_is_written(x):
    a, b = x + 1, x + 1
    a.add_(1)
    return a - b


def readers_of_twins(x):
    a, b = x + 1, x + 1
    b.t()[0].add_(1)
    return a.sin() - b.sin()


def write_between_twins(x):
    a = x + 1
    x.t().mul_(2)
    return a - (x + 1)


def twins_on_either_side(x):
    a, b = x.sin(), x.sin()
    x.add_(1)
    return a + b + x.sin() + x.sin()


def write_elsewhere(x):
    a, other = x.sin(), x.cos()
    other.add_(1)
    return a + x.sin() + other


def setitem(x):
    a, b = x + 1, x + 1
    operator.setitem(a, 0, 5.0) if isinstance(a, torch.Tensor) else record(operator.setitem, a, 0, 5.0)
    return a - b


def augmented(x):
    a, b = x + 1, x + 1
    operator.iadd(a, 2) if isinstance(a, torch.Tensor) else record(operator.iadd, a, 2)
    return a - b


def record(function, proxy, *rest):
    """As Dynamo does. `symbolic_trace` itself refuses item assignment, and records `+=` as `+`."""
    proxy.tracer.create_proxy("call_function", function, (proxy, *rest), {})


def inplace_flag(x):
    a, b = x + 1, x + 1
    functional.relu(a, inplace=True)
    return a - b


def shape_is_written(x):
    a, b = x.view(4, 4), x.view(4, 4)
    a.t_()
    return a - b


def unmarked_alias(x):
    a, b = x + 1, x + 1
    torch.einsum("ij->ji", functional.dropout(a.type_as(x), training=False)).add_(1)
    return a - b


def joined_tuples(x):
    a, b = x + 1, x + 1
    (x.chunk(2) + a.chunk(2))[-1].zero_()
    return a - b


def unmarked_write(x):
    mean, twin = x[0] + 1, x[0] + 1
    functional.batch_norm(x, mean, x[1].exp(), training=True)
    return mean - twin


def integer_and_float(x):
    i = x.long()
    return (i + 1) * 2, (i + 1.0) * 2, (i + True) * 2


def signed_zero(x):
    return x / 0.0 - x / -0.0


def tuple_and_list(x):
    return x[0, 1] + x[[0, 1]]


def arity(x):
    return x.clamp(1.0) - x.clamp(None, 1.0) + x.chunk(2)[0].sum() - x.chunk(4)[0].sum()


def unread_draw(x):
    torch.rand_like(x)
    return torch.rand_like(x)


def two_draws(x):
    return functional.dropout(x) - functional.dropout(x)


def equal_outputs(x):
    return x + 1, x + 1


def equal_outputs_through_views(x):
    a, b = x + 1, x + 1
    return a.t().sum(), a, b.t()


def equal_outputs_through_tuples(x):
    return x.max(0)[0], x.max(0)[0]


def one_twin_is_an_output(x):
    return (x + 1).neg(), (x + 1).t()


def copy_of_the_input(x):
    return x.clone(), x


@pytest.mark.parametrize("tracer", TRACERS)
@pytest.mark.parametrize(
    ("function", "name", "left"),
    [
        (write_to_input, "mul_", 1),
        (write_through_view, "zero_", 1),
        (write_with_out, "neg", 1),
        (one_twin_is_written, "add", 2),
        (readers_of_twins, "sin", 2),
        (write_between_twins, "add", 2),
        (twins_on_either_side, "sin", 2),
        (write_elsewhere, "sin", 1),
        (setitem, "add", 2),
        (augmented, "add", 2),
        (inplace_flag, "add", 2),
        (shape_is_written, "view", 2),
        (unmarked_alias, "add", 2),
        (joined_tuples, "zero_", 1),
        (unmarked_write, "exp", 1),
        (integer_and_float, "add", 3),
        (signed_zero, "sub", 1),
        (tuple_and_list, "add", 1),
        (arity, "clamp", 2),
        (unread_draw, "rand_like", 2),
        (two_draws, "sub", 1),
        (equal_outputs, "add", 2),
        (equal_outputs_through_views, "add", 2),
        (equal_outputs_through_tuples, "max", 2),
        (one_twin_is_an_output, "add", 1),
        (copy_of_the_input, "clone", 1),
    ],
)
def test_behaviour_is_kept(function, name, left, tracer):
    solver = "native" if tracer == "aten" else "clingo"
    assert simplified(TRACERS[tracer](function), solver).count(name) == left


@pytest.mark.parametrize("tracer", TRACERS)
def test_dead_and_repeated_ops_go(tracer, solver):
    def function(x):
        x.cos()
        return functional.dropout(torch.relu(x + 1), training=False) * torch.relu(x + 1)

    assert simplified(TRACERS[tracer](function), solver) == ["add", "relu", "mul"]


def test_inputs_may_alias(solver):
    def function(x, y):
        before = y + 1
        x.add_(1)
        return before - (y + 1)

    assert simplified(fx.symbolic_trace(function), solver, X, X.t()).count("add") == 2


class Twice(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def forward(self, x):
        self.layer(x + 1)
        return self.layer(x + 1) * 2 - self.layer(x + 1)


def hooked():
    layer = nn.ReLU()
    layer.register_forward_hook(lambda module, inputs, output: output + torch.rand(()))
    return layer


@pytest.mark.parametrize(
    ("layer", "left"),
    [
        (nn.Linear(4, 4), 1),
        (nn.ReLU(), 1),
        (nn.Identity(), 0),
        (nn.ReLU(inplace=True), 3),
        (nn.Dropout(), 3),
        (nn.Dropout().eval(), 2),
        (nn.BatchNorm1d(4), 3),
        (nn.BatchNorm1d(4).eval(), 2),
        (nn.TransformerEncoderLayer(4, 1, 4), 3),
        (hooked(), 3),
    ],
)
def test_modules(layer, left, solver):
    assert simplified(fx.symbolic_trace(Twice(layer)), solver).count("layer") == left


def test_a_lookup_that_renormalises_its_table_stays(solver):
    module = fx.symbolic_trace(Twice(nn.Embedding(4, 4, max_norm=0.1)))
    assert calls(irlog.analyze(module, "simplify", solver).output).count("layer") == 3


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("count", torch.zeros(()))

    def forward(self, x):
        before = x * self.count
        self.count.add_(x.sum())
        return before - x * self.count


@pytest.mark.parametrize("functional_form", [False, True])
def test_a_buffer_is_still_updated(functional_form, solver):
    program = torch.export.export(Counter(), (X,))
    program = program.run_decompositions({}) if functional_form else program
    assert simplified(program, solver).count("mul") == 2


def relu(x):
    """Not torch's."""
    return x.add_(1)


fx.wrap("relu")


def test_a_name_alone_does_not_make_an_op_known(solver):
    def function(x):
        a, b = x + 1, x + 1
        relu(a)
        return a - b + x.sin() + x.sin()

    left = simplified(fx.symbolic_trace(function), solver)
    assert (left.count("relu"), left.count("sin")) == (1, 1)


def test_a_method_of_something_else_is_not_a_tensors(solver):
    def function(x, seen: set):
        seen.add(x)
        return x

    assert calls(irlog.analyze(fx.symbolic_trace(function), "simplify", solver).output) == ["add"]


@torch.library.custom_op("irlog_test::double", mutates_args=())
def double(x: torch.Tensor) -> torch.Tensor:
    return x * 2


double.register_fake(torch.empty_like)


def test_a_custom_op_is_kept_until_it_is_declared_pure(solver, write):
    program = exported(lambda x: double(x) + double(x), X)
    assert simplified(program, solver).count("double") == 2
    declared = write("mine.lp", 'pure_kind("irlog_test.double.default").')
    assert simplified(program, solver, with_rules=declared).count("double") == 1


def test_nothing_merges_across_a_change_of_mode(solver):
    def function(x):
        before = x @ x
        with torch.autocast("cpu", torch.bfloat16):
            inside = x @ x
        return before - inside

    graphs = []
    torch.compile(function, backend=lambda module, _: graphs.append(copy.deepcopy(module)) or module)(X * 1.001)
    for program in graphs[0], exported(function, X):
        assert simplified(program, solver, X * 1.001).count("matmul") == 2


def branches(x):
    def taken(x):
        x.tan()
        return x.sin() + x.sin()

    return torch.cond(x.sum() > 0, taken, lambda x: x.sin() * 2, (x,))


def test_branches_are_simplified_apart_and_equal_conds_merge(solver):
    program = exported(lambda x: branches(x) + branches(x), X)
    left = simplified(program, solver)
    assert (left.count("cond"), left.count("sin"), left.count("tan")) == (1, 2, 0)
    assert calls(program).count("sin") == 6


def test_a_draw_inside_a_branch_counts(solver):
    def function(x):
        draws = [torch.cond(x.sum() > 0, lambda x: torch.rand_like(x), lambda x: x + 1, (x,)) for _ in range(2)]
        return draws[0] - draws[1]

    assert simplified(exported(function, X), solver).count("cond") == 2


def test_a_shared_subgraph_is_not_looked_into(solver):
    root, graph = nn.Module(), fx.Graph()
    root.body = fx.symbolic_trace(write_to_input)
    x, body = graph.placeholder("x"), graph.get_attr("body")
    for _ in range(2):
        graph.call_function(torch.ops.higher_order.wrap_with_set_grad_enabled, (False, body, x))
    graph.output(x)
    assert simplified(fx.GraphModule(root, graph), solver).count("wrap_with_set_grad_enabled") == 2


def test_sizes_that_depend_on_data_keep_their_symbols(solver):
    program = exported(lambda x: x.nonzero().sum() + x.nonzero().sum(), X)
    output = irlog.analyze(program, "simplify", solver).output
    assert behaviour(output.run_decompositions(), X) == behaviour(program, X)


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.complex64, torch.bfloat16])
def test_element_types(dtype, solver):
    program = exported(lambda x: x.to(dtype).clone().to(torch.complex64) + x.to(dtype).clone().to(torch.complex64), X)
    assert simplified(program, solver).count("clone") == 1


def twice(x):
    x.tan()
    return x.sin() + x.sin()


LOOPS = {
    "map_impl": lambda body, x: _higher_order_ops.map(body, x),
    "scan": lambda body, x: _higher_order_ops.scan(lambda carry, row: (carry + body(row), carry * 2), x[0] * 1, x)[1],
    "while_loop": lambda body, x: _higher_order_ops.while_loop(
        lambda step, _: step < 3, lambda step, x: (step + 1, body(x)), (torch.tensor(0), x)
    )[1],
}


@pytest.mark.parametrize("loop", LOOPS)
def test_the_bodies_of_loops_are_simplified(loop, solver):
    """Equal loops merge and unread ones go, except for a `while_loop`, which may not end."""

    def function(x):
        LOOPS[loop](twice, x + 1)
        return LOOPS[loop](twice, x) * LOOPS[loop](twice, x)

    left, kept = simplified(exported(function, X), solver), 3 if loop == "while_loop" else 1
    assert (left.count(loop), left.count("sin"), left.count("tan")) == (kept, kept, 0)


@pytest.mark.parametrize("loop", LOOPS)
def test_a_draw_inside_a_loop_counts(loop, solver):
    def function(x):
        draws = [LOOPS[loop](lambda x: torch.rand_like(x), x) for _ in range(3)]
        return draws[1] - draws[2]

    assert simplified(exported(function, X), solver).count(loop) == 3
