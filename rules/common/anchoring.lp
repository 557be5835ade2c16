% Anchoring: no plan may remove an op that callers, or other parts of the file, know by name.

%! named_outside(Op: op): Something outside the graph refers to it, so removing it is an error.
named_outside(Op) :- attr(Op, "dont_touch", "named_outside").

error(removes_what_is_named_outside_the_graph(Op)) :- named_outside(Op), delete(Op).
error(removes_what_is_named_outside_the_graph(Op)) :- named_outside(Op), merge(Op, Into), Op != Into.
