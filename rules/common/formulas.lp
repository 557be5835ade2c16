% Formulas: a predicate as people read it. A long one keeps its innermost conditions, and ends in `more`.

#include "regularity.lp".

%! alive_when(Op: op, Formula: formula): When the op is alive. Ops that always are have no row.

#const formula_length = 8.

label(Variable, Value)          :- condition_of(Variable, Value).
label(Variable, loop(Variable)) :- loop_variable(_, Variable).
label(Op, received(Op))         :- recv_op(Op).
label(Value, alive(Value))      :- unsettled_value(Value).

spell(Alive, formula_length) :- alive_if(_, Alive).
cases(Node, Room, Name, Low, High) :- spell(Node, Room), Room > 0, Node = node(Variable, Low, High), label(Variable, Name).

constant(true; false).
formula(Node, Room, Name)      :- cases(Node, Room, Name, false, true).
formula(Node, Room, neg(Name)) :- cases(Node, Room, Name, true, false).
formula(Node, 0, more)         :- spell(Node, 0).
formula(Node, Room, Node)      :- spell(Node, Room), Room > 0, Node = (false; unknown(_)).

% With one constant branch, the variable is joined to the other.
extends(Node, Room, High, and, Name)      :- cases(Node, Room, Name, false, High), not constant(High).
extends(Node, Room, Low,  and, neg(Name)) :- cases(Node, Room, Name, Low, false),  not constant(Low).
extends(Node, Room, Low,  or,  Name)      :- cases(Node, Room, Name, Low, true),   not constant(Low).
extends(Node, Room, High, or,  neg(Name)) :- cases(Node, Room, Name, true, High),  not constant(High).

spell(Rest, Room - 1)            :- extends(_, Room, Rest, _, _).
formula(Node, Room, and(F, Last)) :- extends(Node, Room, Rest, and, Last), formula(Rest, Room - 1, F).
formula(Node, Room, or(F, Last))  :- extends(Node, Room, Rest, or, Last), formula(Rest, Room - 1, F).

% Otherwise both cases are spelt out, each in half the room.
forks(Node, Room, Room / 2, Name, Low, High) :- cases(Node, Room, Name, Low, High), not constant(Low), not constant(High).
spell((Low; High), Half) :- forks(_, _, Half, _, Low, High).
if_set(Node, Room, Half, Name, Low, and(F, Name))  :- forks(Node, Room, Half, Name, Low, High), formula(High, Half, F).
formula(Node, Room, or(Set, and(F, neg(Name))))    :- if_set(Node, Room, Half, Name, Low, Set), formula(Low, Half, F).

alive_when(Op, Formula) :- alive_if(Op, Alive), formula(Alive, formula_length, Formula).
