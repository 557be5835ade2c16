% What any rule file may derive to change the graph, or to stop.

%! delete(Op: op): Remove the op, with all that it holds.
%! replace(Value: value, With: value): Every use of the value uses the other. An output's name moves along.
%! merge(Op: op, Into: op): Replace each result of the op by that of the other, and delete it.
%! rewire(Op: op, Index: int, With: value): One operand of one op becomes another value.
