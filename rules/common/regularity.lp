% Regularity: Merges may share a loop's variable only if each value goes round just when the loop does.
% That is checked here, taking other loops to end. Below an irregular loop, no two ops are known to agree.

#include "predicates.lp".

%! alive_if(Op: op, Predicate: term): Ops with equal predicates are alive together.

shared(Variable) :- loop_variable(Merge, Variable), Merge != Variable.

going_round(Merge, Switch, Side) :- loop_driver(Merge, Switch, Side).
sent(Merge, Alive)     :- going_round(Merge, Switch, Side), result(Switch, Side, Value), value_predicate(Value, Alive).
returned(Merge, Alive) :- going_round(Merge, _, _), loop_back(Next, Merge), op_predicate(Next, Alive).
suspect(Merge, Sent, Returned) :- sent(Merge, Sent), returned(Merge, Returned), Sent != Returned.

% The variables of other loops take the values that they have when those loops end.
at_end(Variable, 1)        :- loop_variable(_, Variable).
at_end(Variable, 1 - Side) :- loop_driver(_, Switch, Side), switch_variable(Switch, Variable).

part(Sent, Sent)        :- suspect(_, Sent, _).
part(Sent, (Low; High)) :- part(Sent, node(_, Low, High)).
mentions(Sent, Variable) :- part(Sent, node(Variable, _, _)).

visit(Sent, Returned) :- suspect(_, Sent, Returned).
visit(Sent, (Low; High)) :- visit(Sent, node(_, Low, High)).

fixed(Sent, Node, Low)  :- visit(Sent, Node), Node = node(V, Low, _), at_end(V, 0), not mentions(Sent, V).
fixed(Sent, Node, High) :- visit(Sent, Node), Node = node(V, _, High), at_end(V, 1), not at_end(V, 0), not mentions(Sent, V).
open(Sent, Node, V, Low, High) :- visit(Sent, Node), Node = node(V, Low, High), not fixed(Sent, Node, _).

half(Sent, Node, V, NewLow, High)     :- open(Sent, Node, V, Low, High), ended(Sent, Low, NewLow).
whole(Sent, Node, V, NewLow, NewHigh) :- half(Sent, Node, V, NewLow, High), ended(Sent, High, NewHigh).

ended(Sent, true, true; Sent, false, false) :- suspect(_, Sent, _).
ended(Sent, Node, New)                :- fixed(Sent, Node, Branch), ended(Sent, Branch, New).
ended(Sent, Node, Same)               :- whole(Sent, Node, _, Same, Same).
ended(Sent, Node, node(V, Low, High)) :- whole(Sent, Node, V, Low, High), Low != High.

irregular(Variable) :- suspect(Merge, Sent, Returned), not ended(Sent, Returned, Sent), loop_variable(Merge, Variable).
irregular(Variable) :- going_round(Merge, _, _), not sent(Merge, _), loop_variable(Merge, Variable).

doubtful(Merge)  :- irregular(Variable), loop_variable(Merge, Variable), shared(Variable).
doubtful(Exit)   :- irregular(Variable), loop_variable(Merge, Variable), loop_exit(Exit, Merge, _).
doubtful(Reader) :- doubtful(Op), result(Op, _, Value), op_use(Reader, _, Value), not control_trigger_op(Reader).
doubtful(Later)  :- doubtful(Op), control_input(Later, Op), not control_trigger_op(Later).

alive_if(Op, Alive)       :- op_predicate(Op, Alive), not doubtful(Op).
alive_if(Op, unknown(Op)) :- doubtful(Op).
