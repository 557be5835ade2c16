% Support: the ops that a back end can take into clusters.

%! control_flow_op(Op: op): A Switch, Merge, Enter, Exit, NextIteration or ControlTrigger.
%! clusterable_op(Op: op): It may join a cluster.

control_flow_op(Op) :- switch_op(Op).
control_flow_op(Op) :- merge_op(Op).
control_flow_op(Op) :- enter_op(Op, _).
control_flow_op(Op) :- exit_op(Op).
control_flow_op(Op) :- next_iteration_op(Op).
control_flow_op(Op) :- control_trigger_op(Op).

supported_op(Op)   :- supported_kind(Name), kind(Op, Name).
unsupported_op(Op) :- unsupported_kind(Name), kind(Op, Name).

error(control_flow_cannot_be_supported(Op)) :- supported_op(Op), control_flow_op(Op).

has_list :- supported_kind(_).
has_list :- supported_op(_).

stays_put(Op) :- never_clustered(Op).
stays_put(Op) :- terminator_op(Op).
stays_put(Op) :- op_incoming(Op, _, _).

declined(Op)    :- unsupported_op(Op).
declined(Op)    :- control_flow_op(Op).
declined(Op)    :- has_list, op(Op), not supported_op(Op), not stays_put(Op), not inseparable(_, Op).
declined(Op)    :- writing_op(Op), not has_list.
declined(Owner) :- declined(Op), op_owner(Op, Owner).

touches_variable(Op) :- unsettled_value(Value), result(Op, _, Value).
touches_variable(Op) :- unsettled_value(Value), op_use(Op, _, Value).

clusterable_op(Op) :-
    op(Op), not declined(Op), not stays_put(Op), not sealed_op(Op), not touches_variable(Op), not inseparable(_, Op).
clusterable_op(Op) :- inseparable(Source, Op), clusterable_op(Source).
