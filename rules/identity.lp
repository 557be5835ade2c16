% Identity: readers of an identity chain read its root, and the identities go.
% One stays where it names an output and the name cannot move, and so does a mark.

#include "common/exports.lp".

%! forwarding(Op: op, Source: value, Value: value): The op passes the source on as the value.
forwarding(Op, Source, Value) :-
    identity_op(Op), op_arity(Op, 1, 1), operand(Op, 0, Source), result(Op, 0, Value), not left_alone(Op).

%! forwards(Value: value, Root: value): Following identities back from the value ends at the root.
forwards(Value, Root) :- forwarding(_, Root, Value), not forwarding(_, _, Root).
forwards(Value, Root) :- forwards(Source, Root), forwarding(_, Source, Value).

error(identity_cycle(Op)) :- forwarding(Op, _, Value), not forwards(Value, _).

% The identities that lead from an output mark to an outcast say what the mark is bound to.
below_mark(Value)   :- mark_op(Op, output, _), essential_op(Op), forwarding(Op, _, Value).
below_mark(Value)   :- below_mark(Source), forwarding(_, Source, Value).
binds_mark(Value)   :- below_mark(Value), outcast(Value).
binds_mark(Source)  :- binds_mark(Value), forwarding(_, Source, Value), below_mark(Source).
carries_mark(Op)    :- binds_mark(Value), forwarding(Op, _, Value).

%! bypass(Reader: op, Index: int, Root: value): The operand can be read from the root instead.
bypass(Reader, Index, Root) :- forwards(Value, Root), operand(Reader, Index, Value), not carries_mark(Reader).

%! spare_identity(Op: op): It can be deleted once it is bypassed.
%! renames_root(Value: value, Root: value): The value is exported, and its name moves to the root.
droppable(Op, Value, Root) :-
    forwarding(Op, _, Value), forwards(Value, Root), not essential_op(Op), not carries_mark(Op).

export_heir(Value, Root)  :- droppable(_, Value, Root).
renames_root(Value, Root) :- droppable(_, Value, Root), hands_over(Value, Root).
spare_identity(Op)        :- droppable(Op, _, _), not holds_export(Op).

rewire(Reader, Index, Root) :- bypass(Reader, Index, Root).
replace(Value, Root)        :- renames_root(Value, Root).
delete(Op)                  :- spare_identity(Op).

#show forwards/2.
