"""What irlog says of TensorFlow's messages and ops, against TensorFlow's own descriptions."""

import re

import pytest
from support.manual import ROOT
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework import op_def_registry

from irlog.frontends.tensorflow.ports import OUTPUTS
from irlog.frontends.tensorflow.proto import message

DIALECT = (ROOT / "rules/dialects/tensorflow.lp").read_text()


def listed(predicate):
    return re.findall(r'"(\w+)"', re.search(rf"^{predicate}\((.*?)\)\.", DIALECT, re.DOTALL | re.MULTILINE)[1])


def described(field):
    labels = field.enum_type and {value.name: value.number for value in field.enum_type.values}
    rivals = {each.name for each in field.containing_oneof.fields} if field.containing_oneof else {field.name}
    optional = field.has_presence and not field.containing_type.GetOptions().map_entry
    return field.name, field.type, field.is_repeated, optional, labels, rivals


def test_every_field_that_a_saved_model_can_hold_is_described():
    pending, seen = [(message("SavedModel", for_text=True).DESCRIPTOR, SavedModel.DESCRIPTOR)], set()
    while pending:
        ours, theirs = pending.pop()
        if theirs.full_name not in seen:
            seen.add(theirs.full_name)
            assert {each.number: described(each) for each in ours.fields} == {
                each.number: described(each) for each in theirs.fields
            }
            pending += [
                (ours.fields_by_number[each.number].message_type, each.message_type)
                for each in theirs.fields
                if each.message_type
            ]
    assert len(seen) > 70


def outputs_of(kind):
    lengths = [(each.name, each.number_attr or each.type_list_attr) for each in op_def_registry.get(kind).output_arg]
    return [f"{name}*{length}" if length else name for name, length in lengths]


def test_the_listed_outputs_are_right():
    assert {kind: outputs_of(kind) for kind in OUTPUTS} == OUTPUTS


def test_pure_ops_have_no_state_and_known_outputs():
    for kind in listed("pure_kind"):
        op = op_def_registry.get(kind)
        assert not op.is_stateful and not any(each.is_ref for each in [*op.input_arg, *op.output_arg]), kind
        assert not any("func" in each.type for each in op.attr), kind
        assert kind in OUTPUTS or re.fullmatch(r"\w+", " ".join(outputs_of(kind))), kind


@pytest.mark.parametrize("predicate", ["value_kind", "aliasing_kind"])
def test_ops_that_are_said_to_give_values_give_no_refs(predicate):
    assert [
        kind for kind in listed(predicate) if any(each.is_ref for each in op_def_registry.get(kind).output_arg)
    ] == []
