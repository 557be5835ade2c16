% Relays: a live op that is only waited for can go, since what waits for it then waits for its inputs.

#include "liveness.lp".
#include "identity.lp".

%! idle_op(Op: op): It is live only as a control input.

% One that reads an identity waits a round, until it is clear what it reads.
reads_identity(Op) :- relay_op(Op), operand(Op, _, Value), forwards(Value, _).
may_idle(Op) :-
    relay_op(Op), live(Op), not essential_op(Op), not left_alone(Op), not forwarding(Op, _, _), not reads_identity(Op).

computes(Op)  :- live(Op), not may_idle(Op), may_idle(_).
wanted(Value) :- exported_value(Value), may_idle(_).
wanted(Value) :- computes(Op), operand(Op, _, Value).
computes(Op)  :- wanted(Value), result(Op, _, Value).

idle_op(Op) :- may_idle(Op), not computes(Op).
