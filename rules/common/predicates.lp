% Predicates: when each op of a Switch/Merge graph is alive, as a decision diagram. Exact outside loops.

#include "diagrams.lp".
#include "conditions.lp".

%! op_predicate(Op: op, Diagram: term): When the op runs, taking every loop to be regular.
%! value_predicate(Value: value, Diagram: term): When the value is alive.

% Fold over an op's inputs: a Merge needs any of its data, and other ops need all, control inputs included.
folded(Op, 0, and, true) :- op(Op), not merge_op(Op), not control_trigger_op(Op).
folded(Op, 0, or, false) :- merge_op(Op).

skipped(Op, Position) :- op_wait(Op, Position, Earlier), not control_input(Op, Earlier).
skipped(Op, Position) :- op_wait(Op, Position, _), merge_op(Op).
skipped(Op, Position) :- loop_back(Next, Op), result(Next, _, Value), op_use(Op, Position, Value).

input(Op, Position, Alive) :- value_predicate(Value, Alive), op_use(Op, Position, Value), not skipped(Op, Position).
input(Op, Position, Alive) :- op_predicate(Earlier, Alive), op_wait(Op, Position, Earlier), not skipped(Op, Position).

step(Op, Position, Gate, A, B)        :- folded(Op, Position, Gate, A), input(Op, Position, B).
diagram_wanted(Gate, A, B)            :- step(_, _, Gate, A, B).
folded(Op, Position + 1, Gate, Alive) :- step(Op, Position, Gate, A, B), diagram_joined(Gate, A, B, Alive).
folded(Op, Position + 1, Gate, Alive) :- folded(Op, Position, Gate, Alive), skipped(Op, Position).

inputs_alive(Op, Alive) :- folded(Op, Width, _, Alive), op_width(Op, Width).

% A Recv and a loop's Merge need a variable of their own as well.
own_variable(Op, Op)       :- recv_op(Op).
own_variable(Op, Variable) :- loop_variable(Op, Variable).
guarded(Op, Alive, node(Variable, false, true)) :- inputs_alive(Op, Alive), own_variable(Op, Variable).
diagram_wanted(and, A, B) :- guarded(_, A, B).

op_predicate(Op, Alive) :- guarded(Op, A, B), diagram_joined(and, A, B, Alive).
op_predicate(Op, Alive) :- inputs_alive(Op, Alive), not own_variable(Op, _), not loop_exit(Op, _, _).
op_predicate(Op, true)  :- control_trigger_op(Op).

% A loop is taken to end, so a value leaves it if it entered, provided that its condition is alive whenever it is.
%! loop_exit(Exit: op, Merge: op, Switch: op): The Exit takes the Merge's value when the Switch stops sending it round.
let_out(Value, Merge, Switch)  :- loop_driver(Merge, Switch, Side), switch_variable(Switch, _), result(Switch, 1 - Side, Value).
loop_exit(Exit, Merge, Switch) :- let_out(Value, Merge, Switch), operand(Exit, 0, Value), exit_op(Exit), op_width(Exit, 1).

tested(Exit, Merge, Tested)    :- loop_exit(Exit, Merge, Switch), op_predicate(Switch, Tested).
op_predicate(Exit, Entered)    :- tested(Exit, Merge, Alive), op_predicate(Merge, Alive), inputs_alive(Merge, Entered).
op_predicate(Exit, Alive)      :- tested(Exit, Merge, Tested), op_predicate(Merge, Other), Tested != Other, inputs_alive(Exit, Alive).

% A result is alive with its op, but a Switch's only if its side is taken.
switched(Op, Side, Alive, Taken) :- op_predicate(Op, Alive), switch_side(Op, Side, Taken).
diagram_wanted(and, A, B)        :- switched(_, _, A, B).
side_alive(Op, Side, Alive)      :- switched(Op, Side, A, B), diagram_joined(and, A, B, Alive).

value_predicate(Value, Alive) :- side_alive(Op, Side, Alive), result(Op, Side, Value), not unsettled_value(Value).
value_predicate(Value, Alive) :- op_predicate(Op, Alive), not switch_op(Op), result(Op, _, Value), not unsettled_value(Value).
value_predicate(Value, true)  :- incast(Value), not unsettled_value(Value).
value_predicate(Value, true)  :- block_argument(_, _, Value), not unsettled_value(Value).

% Nothing is known of a value with several producers, unless nothing in the graph can be dead.
can_be_dead :- switch_op(_).
can_be_dead :- recv_op(_).
value_predicate(Value, node(Value, false, true)) :- unsettled_value(Value), can_be_dead.
value_predicate(Value, true)                     :- unsettled_value(Value), not can_be_dead.

error(cycle_outside_a_loop_frame(Op)) :- closes_cycle(Op), not op_predicate(Op, _).
error(too_many_switch_results(Op))    :- switch_op(Op), result(Op, 2, _).
