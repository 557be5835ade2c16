% Exports: the names of a graph's outputs never change. An op that produces one can only go if another
% value takes the name over, and a value can take over just one.

%! export_heir(Value: value, Heir: value): A pass would drop the value for the heir.
%! exported_value(Value: value): It is an outcast, or a block yields it.
%! hands_over(Value: value, Heir: value): The value is exported, and its name can move to the heir.
%! holds_export(Op: op): It must stay, since it produces a name that cannot move.

exported_value(Value) :- outcast(Value).
exported_value(Value) :- block_yield(_, _, Value).

% A name moves only to the result of an op that stays, in the same region.
offer(Value, Heir) :- exported_value(Value), export_heir(Value, Heir), not exported_value(Heir), not export_heir(Heir, _).

offered_by(Value, Op) :- offer(Value, _), result(Op, _, Value).
offered_by(Heir, Op)  :- offer(_, Heir), result(Op, _, Heir), not keeps_names(Op), not left_alone(Op).
offered_in(Value, Entry) :- offered_by(Value, Op), op_block(Op, Block), block_entry(Block, Entry).

wanted_in(Value, Heir, Entry) :- offer(Value, Heir), offered_in(Value, Entry).
could_hand_over(Value, Heir)  :- wanted_in(Value, Heir, Entry), offered_in(Heir, Entry).

hands_over(First, Heir) :- could_hand_over(_, Heir), First = #min { Value : could_hand_over(Value, Heir) }.
holds_export(Op)        :- exported_value(Value), result(Op, _, Value), not hands_over(Value, _).
