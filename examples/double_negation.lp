% neg(neg(x)) is x. What that leaves unread goes in the next round.

#include "liveness.lp".

negation(Value, Of)  :- kind(Op, "neg"), operand(Op, 0, Of), result(Op, 0, Value).
undone(Value, Plain) :- negation(Value, Once), negation(Once, Plain), not outcast(Value).

replace(Value, Plain) :- undone(Value, Plain).
delete(Op)            :- dead(Op).

#show undone/2.
