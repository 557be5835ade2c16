"""What comes back: signatures, metadata, submodules, the `torch.compile` backend, and runs for `--check`."""

import io

import numpy as np
import pytest
import torch
from support import fx_programs
from support.fx_behaviour import behaviour, calls, exported
from torch import fx, nn

import irlog
from irlog.frontends.fx import backend

X = torch.arange(-7.0, 9.0).reshape(4, 4)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.tied, self.unused = nn.Linear(4, 4), nn.Linear(4, 4), nn.Linear(4, 4)
        self.tied.weight = self.first.weight
        self.register_buffer("count", torch.zeros(4, 4))

    def forward(self, x: torch.Tensor, scale=2):
        self.unused(x)
        self.count.add_(x)
        twin = self.first(x).sin()
        return {"twice": twin * scale, "once": self.first(x).sin(), "tied": self.tied(x).softmax(0).neg()}


def reloaded(program):
    torch.export.save(program, stream := io.BytesIO())
    return torch.export.load(stream)


def test_a_graph_module_keeps_its_signature_and_state():
    source = fx.symbolic_trace(Model())
    for node in source.graph.nodes:
        node.meta["note"] = node.name
    code = source.code
    output = irlog.analyze(source, "simplify").output
    assert behaviour(output, X) == behaviour(source, X)
    assert output.code.strip().splitlines()[0] == code.strip().splitlines()[0]
    assert [node.meta["note"] for node in output.graph.nodes if node.target == "sin"] == ["sin"]
    assert output.state_dict().keys() == source.state_dict().keys()
    assert output.tied.weight is output.first.weight is not source.first.weight
    output(X, scale=3)
    assert source.code == code == source.recompile().src
    assert not source.count.any()


def test_an_exported_program_keeps_its_signature_and_ranges():
    source = torch.export.export(Model(), (X,), {"scale": 3}).run_decompositions({})
    text = str(source)
    output = irlog.analyze(source, "simplify").output
    assert calls(output).count("sin") == 1
    assert str(output.graph_signature) == str(source.graph_signature)
    assert all("val" in node.meta and "stack_trace" in node.meta for node in output.graph.nodes if "call" in node.op)
    assert torch.equal(output.module()(X, scale=3)["once"], reloaded(source).module()(X, scale=3)["once"])
    assert output.state_dict["count"].any() and not source.state_dict["count"].any()
    assert str(source) == text


def test_the_module_of_an_exported_program_is_read_too():
    source = exported(lambda x: x.t().sin() + x.t().sin(), X).module()
    output = irlog.analyze(source, "simplify").output
    assert calls(output) == ["_guards_fn", "t", "sin", "add"]
    assert behaviour(output, X) == behaviour(source, X)
    with pytest.raises(AssertionError, match="Guard failed"):
        output(torch.ones(3, 3))


@pytest.mark.parametrize("rules", ["simplify", "clusters"])
def test_dynamic_shapes(rules):
    def function(x):
        return x.reshape(x.shape[0] * 4).softmax(0)[1:] * x.shape[0] + x.nonzero().sum() + x.sum().item()

    source = exported(function, X, dynamic_shapes={"inputs": ({0: torch.export.Dim.DYNAMIC},)})
    output = irlog.analyze(source, rules).output
    assert output.range_constraints == source.range_constraints
    assert behaviour(reloaded(output), X[:3]) == behaviour(source, X[:3])


@pytest.mark.parametrize("rules", ["simplify", "clusters"])
def test_preserved_modules_can_still_be_unflattened(rules):
    class Inner(nn.Module):
        def forward(self, x):
            return x.sin() + 1

    class Outer(nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = Inner()

        def forward(self, x):
            return x.sin() * self.inner(x) * x.sin()

    output = irlog.analyze(torch.export.export(Outer(), (X,), preserve_module_call_signature=("inner",)), rules).output
    unflattened = torch.export.unflatten(output)
    assert torch.equal(unflattened.inner(X), X.sin() + 1)
    assert torch.equal(unflattened(X), Outer()(X))


def test_chosen_outputs():
    model = Model()
    expected = model.first(X).sin()
    traced = irlog.analyze(fx.symbolic_trace(model), "liveness", outputs="sin").output
    program = irlog.analyze(torch.export.export(model, (X,)).run_decompositions({}), "liveness", outputs="sin").output
    for module in traced, reloaded(program).module():
        (output,) = module(X)
        assert torch.equal(output, expected)
        assert torch.equal(module.count, X)
        assert "softmax" not in calls(module)


def test_rules_read_arguments_by_name(write, solver):
    rules = write("axis.lp", 'wide(Op, Type) :- attr(Op, "dim", 1), result(Op, 0, V), value_type(V, Type).')
    program = exported(lambda x: x.softmax(0).softmax(1), X)
    assert irlog.analyze(program, rules, solver).relations["wide"] == [("softmax_1", "float32")]


def two_sides(x, y):
    values, indexes = (y.sin() - x).max(0)
    return values.softmax(0) * indexes, values


@pytest.mark.parametrize("unsupported", ["softmax", "max"])
def test_clusters_are_submodules(unsupported, write, solver):
    backend_file = write("backend.lp", f'unsupported_op(Op) :- attr(Op, "fx.operator", "aten.{unsupported}").')
    program = exported(two_sides, X, X.t())
    for source in fx.symbolic_trace(two_sides), program.graph_module, program:
        result = irlog.analyze(source, "clusters", solver, with_rules=backend_file)
        output = reloaded(result.output) if source is program else result.output
        top = getattr(output, "graph_module", output)
        inputs = [[node.name for node in each.graph.find_nodes(op="placeholder")] for each in (source, output)]
        assert inputs[0] == inputs[1]
        assert behaviour(output, X, X.t()) == behaviour(source, X, X.t())
        assert len(list(top.children())) == len({name for _, name in result.relations["cluster"]}) == 2
        assert not any(unsupported in calls(child) for child in top.children())
        assert "sin" in calls(top.cluster_0)


def test_a_getitem_stays_with_its_producer_whatever_the_rules_say(write):
    rules = write("alone.lp", 'assign_cluster(Op, one) :- kind(Op, "aten.max.dim").')
    source = exported(two_sides, X, X.t())
    output = reloaded(irlog.analyze(source, rules).output)
    assert calls(output.graph_module.cluster_0) == ["max", "getitem", "getitem"]
    assert behaviour(output, X, X.t()) == behaviour(source, X, X.t())


def test_clusters_hold_and_lie_in_branches_and_survive_decomposition():
    def function(x):
        x.cos()
        x.add_(1)
        return torch.cond(x.sum() > 0, lambda x: x.sin() + 1, lambda x: x * 2, (x,)).neg()

    source = exported(function, X)
    output = reloaded(irlog.analyze(source, "clusters").output)
    assert calls(output).count("wrap") > 2
    assert behaviour(output, X) == behaviour(output.run_decompositions(), X) == behaviour(source, X)


def test_the_compile_backend_trains_the_model_itself():
    seen, model, twin = [], Model(), Model()
    twin.load_state_dict(model.state_dict())
    compiled = torch.compile(model, backend=backend("simplify", then=lambda module, _: seen.append(module) or module))
    for each in compiled, twin:
        sum(each(X).values()).sum().backward()
    assert calls(seen[0]).count("sin") == 1
    assert torch.equal(model.count, X)
    torch.testing.assert_close(model.first.weight.grad, twin.first.weight.grad)


@pytest.mark.parametrize("then", [None, "aot_eager"])
def test_the_compile_backend_under_assignments(then):
    def function(x):
        a, b, c = x + 1, x + 1, x + 1
        a += 2
        b[0] = 5
        with torch.no_grad():
            d = x * 3
        return a - c, b - c, d, x * 3 + 1

    x = X.clone().requires_grad_()
    got = torch.compile(function, backend=backend("simplify", "clusters", then=then), dynamic=True)(x)
    assert [(each.tolist(), each.requires_grad) for each in got] == [(e.tolist(), e.requires_grad) for e in function(x)]


def observed(source, inputs=None):
    graph = irlog.load(source)
    return graph.origin.outputs(graph, inputs or {})


def test_a_run_shows_outputs_inputs_and_buffers():
    source = torch.export.export(Model(), (X,))
    seen = observed(source)
    assert list(seen)[:3] == ["mul", "sin_1", "neg"]
    assert (seen["buffer count"] == X.numpy()).all() and (seen["input x"] == X.numpy()).all()
    assert (observed(source, {"x": np.ones((4, 4))})["buffer count"] == 1).all()
    assert not source.state_dict["count"].any()


def test_a_run_repeats_and_leaves_no_trace():
    source = exported(lambda x: (x.add_(1) * torch.rand(4)).bfloat16(), X)
    state = torch.get_rng_state()
    for program in source, source.graph_module:
        first, second = observed(program), observed(program)
        assert (first["to"].dtype, first["to"].shape) == (np.uint8, (4, 4, 2))
        assert all((first[name] == second[name]).all() for name in first)
    assert torch.equal(torch.get_rng_state(), state)
    assert (observed(source)["input inputs_0"] == X.numpy() + 1).all()


def test_inputs_that_a_run_cannot_use():
    source = fx.symbolic_trace(Model())
    assert (observed(source, {"x": X.numpy()})["input scale"] == 2).all()
    with pytest.raises(irlog.UsageError, match="input x has no example"):
        observed(source)
    with pytest.raises(irlog.UsageError, match="no input 'xx'"):
        observed(source, {"xx": X.numpy()})


@pytest.mark.parametrize("seed", range(24))
def test_random_programs(seed, write):
    source = fx_programs.program(seed)
    expected, solver = fx_programs.observed(source), ["clingo", "native"][seed // 2 % 2]
    with_writes = write("backend.lp", 'supported_op(Op) :- op(Op), not kind(Op, ("aten.neg.default"; "operator.sub")).')
    passes = [(name, ()) for name in ("liveness", "identity", "cse", "simplify", "clusters")]
    for rules, extras in [*passes, ("clusters", with_writes)]:
        assert fx_programs.observed(irlog.analyze(source, rules, solver, with_rules=extras).output) == expected, rules
