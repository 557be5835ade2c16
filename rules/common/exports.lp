% Exports: the names of a graph's outputs never change. An op that produces one can only go if another
% value takes the name over, and a value can take over just one.

%! export_heir(Value: value, Heir: value): A pass would drop the value for the heir.
%! exported_value(Value: value): It is an outcast, or a block yields it.
%! hands_over(Value: value, Heir: value): The value is exported, and its name can move to the heir.
%! holds_export(Op: op): It must stay, since it produces a name that cannot move.

exported_value(Value) :- outcast(Value).
exported_value(Value) :- block_yield(_, _, Value).

could_hand_over(Value, Heir) :-
    exported_value(Value), export_heir(Value, Heir), not exported_value(Heir), not export_heir(Heir, _),
    result(Op, _, Value),     op_block(Op, Block),         block_entry(Block, Entry),
    result(HeirOp, _, Heir),  op_block(HeirOp, HeirBlock), block_entry(HeirBlock, Entry),
    not keeps_names(HeirOp), not left_alone(HeirOp).

hands_over(First, Heir) :- could_hand_over(_, Heir), First = #min { Value : could_hand_over(Value, Heir) }.
holds_export(Op)        :- exported_value(Value), result(Op, _, Value), not hands_over(Value, _).
