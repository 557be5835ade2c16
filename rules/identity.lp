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

droppable(Op, Value, Root) :- forwarding(Op, _, Value), forwards(Value, Root), not essential_op(Op), not carries_mark(Op).
export_heir(Value, Root)   :- droppable(_, Value, Root).

%! spare_identity(Op: op, Value: value, Root: value): It can go, with the root in place of its value.
%! bypass(Reader: op, Index: int, Root: value): The operand comes from an identity that stays, but need not.
spare_identity(Op, Value, Root) :- droppable(Op, Value, Root), not holds_export(Op).
bypass(Reader, Index, Root) :-
    forwards(Value, Root), not spare_identity(_, Value, _), operand(Reader, Index, Value), not carries_mark(Reader).

replace(Value, Root)        :- spare_identity(_, Value, Root).
delete(Op)                  :- spare_identity(Op, _, _).
rewire(Reader, Index, Root) :- bypass(Reader, Index, Root).

#show forwards/2.
