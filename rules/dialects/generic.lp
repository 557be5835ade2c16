% The generic dialect of graph JSON: an op of any kind means what its `effect` says.

pure(Op)       :- op_effect(Op, none).
reads_only(Op) :- op_effect(Op, read).
effectful(Op)  :- op_effect(Op, write).

% An identity that has an effect or a region, or that changes the type, does more than forward its operand.
identity_op(Op) :- forwarding_kind(Op), pure(Op), not block_owner(_, Op), not retypes(Op).

forwarding_kind(Op) :- kind(Op, ("identity"; "mark_input"; "mark_output")).
retyping(Op, Source, Value) :- forwarding_kind(Op), operand(Op, 0, Source), result(Op, 0, Value).
retypes(Op) :- retyping(Op, Source, Value), value_type(Source, Old), value_type(Value, New), Old != New.
retypes(Op) :- retyping(Op, Source, Value), value_rank(Source, Old), value_rank(Value, New), Old != New.
retypes(Op) :- retyping(Op, Source, Value), value_dim(Source, Axis, Old), value_dim(Value, Axis, New), Old != New.

% A mark op is the only record of its mark.
effectful(Op)      :- kind(Op, ("mark_input"; "mark_output")).
output_mark_op(Op) :- kind(Op, "mark_output").
