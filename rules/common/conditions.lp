% Conditions: the variables of deadness predicates. Each is named by the first op that brings it in, so
% an inner condition is a greater variable than those around it, and joining it on takes one step.

%! switch_side(Switch: op, Side: int, Diagram: term): When this side of the Switch is the one taken.
%! switch_variable(Switch: op, Variable: op): The variable of its condition.
%! condition_of(Variable: op, Value: value): The value that a variable stands for.
%! loop_back(Next: op, Merge: op): The edge from a NextIteration to its Merge.
%! loop_variable(Merge: op, Variable: op): The variable for "this loop has come this far".
%! loop_driver(Merge: op, Switch: op, Side: int): The Switch, and its side, that sends the value round again.

% A condition is seen through identities.
carries(Source, Value) :- same_condition_op(Op), operand(Op, 0, Source), result(Op, 0, Value), not unsettled_value(Source).
carries(Source, Value) :- identity_op(Op), op_arity(Op, 1, 1), operand(Op, 0, Source), result(Op, 0, Value), not left_alone(Op).

traced(Value)       :- switch_op(Op), operand(Op, 1, Value).
traced(Source)      :- traced(Value), carries(Source, Value).
origin(Value, Value) :- traced(Value), not carries(_, Value).
origin(Value, Root)  :- origin(Source, Root), carries(Source, Value), traced(Value).

tests(Switch, Root)           :- switch_op(Switch), operand(Switch, 1, Value), origin(Value, Root).
condition_of(First, Root)     :- tests(_, Root), First = #min { Switch : tests(Switch, Root) }, not constant_condition(Root, _).
switch_variable(Switch, First) :- tests(Switch, Root), condition_of(First, Root).

switch_side(Switch, 0, node(Variable, true, false)) :- switch_variable(Switch, Variable).
switch_side(Switch, 1, node(Variable, false, true)) :- switch_variable(Switch, Variable).
switch_side(Switch, Side, Taken) :- tests(Switch, Root), constant_condition(Root, Truth), taken(Truth, Side, Taken).
taken(false, 0, true; false, 1, false; true, 0, false; true, 1, true).

error(switch_needs_data_and_a_condition(Op)) :- switch_op(Op), not operand(Op, 1, _).

% The Merges of one frame share a variable if one condition drives them.
loop_back(Next, Merge) :- next_iteration_op(Next), result(Next, _, Value), operand(Merge, _, Value), merge_op(Merge).
frame(Merge, Frame)    :- enter_op(Enter, Frame), result(Enter, _, Value), operand(Merge, _, Value), loop_back(_, Merge).

steered(Merge, Switch) :- loop_back(_, Merge), result(Merge, 0, Value), operand(Switch, 0, Value), switch_op(Switch).
leaves_if_true(Switch) :- exit_op(Exit), operand(Exit, 0, Value), result(Switch, 1, Value).

loop_driver(Merge, Switch, 1) :- steered(Merge, Switch), not leaves_if_true(Switch).
loop_driver(Merge, Switch, 0) :- steered(Merge, Switch), leaves_if_true(Switch).

driven(Merge, Root, Side)       :- loop_driver(Merge, Switch, Side), tests(Switch, Root).
key(Merge, (Frame, Root, Side)) :- driven(Merge, Root, Side), frame(Merge, Frame).
sole_key(Merge, Key)            :- key(Merge, Key), #count { Each : key(Merge, Each) } = 1.
first_with(Key, First)          :- sole_key(_, Key), First = #min { Merge : sole_key(Merge, Key) }.

loop_variable(Merge, First) :- sole_key(Merge, Key), first_with(Key, First).
loop_variable(Merge, Merge) :- loop_back(_, Merge), not sole_key(Merge, _).
