live(Op)      :- root(Op).
needed(Value) :- live(Op), operand(Op, _, Value).
live(Op)      :- needed(Value), result(Op, Value).
answer(Op)    :- op(Op, _, _), not live(Op).
