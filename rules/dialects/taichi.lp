% Taichi: the generic dialect, and what `same_value` overlooks. ArgLoad's `is_grad` counts, like any attribute.

#include "generic.lp".

% A pointer is the same whether or not taking it activates the cell.
steady_value_op(Op)    :- kind(Op, "GlobalPtr").
ignored_attr(Op, Name) :- kind(Op, "GlobalPtr"), attr_id(Op, Name, _), Name != "snode".

% Hints to the optimiser leave the value as it is.
ignored_attr(Op, "covers")        :- kind(Op, "LoopUnique").
ignored_attr(Op, ("low"; "high")) :- kind(Op, "RangeAssumption").
ignored_operand(Op, 1)            :- kind(Op, "RangeAssumption").
