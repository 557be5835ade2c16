% Markers: bind each mark of a trace to the input or output that its identity chain reaches, and record it
% there. From then on its mark op is a plain identity, which `identity` removes.

%! input_mark(Mark: term, Value: value): The mark is bound to this incast.
%! output_mark(Mark: term, Value: value): The mark is bound to this outcast.
%! unbound(Direction: term, Mark: term): The mark's chain reaches no input, or no output.

#include "identity.lp".

passes_on(Op, Source, Value) :-
    identity_op(Op), op_arity(Op, 1, 1), operand(Op, 0, Source), result(Op, 0, Value),
    not unsettled_value(Source), not unsettled_value(Value).

% An input mark goes to the root of its chain, if that is an incast.
from_incast(Value, Value)  :- incast(Value).
from_incast(Value, Incast) :- from_incast(Source, Incast), passes_on(_, Source, Value).

input_mark(Mark, Incast) :- mark_op(Op, input, Mark), operand(Op, 0, Value), from_incast(Value, Incast).

% An output mark stays on an outcast. Otherwise it goes to the end of its chain, if that is an outcast.
% Where a chain forks, it follows the last identity.
last_reader(Source, Last) :- passes_on(_, Source, _), Last = #max { Op : passes_on(Op, Source, _) }.
next_value(Source, Value) :- last_reader(Source, Op), passes_on(Op, Source, Value).
ends_at(Value, Value)     :- outcast(Value), not passes_on(_, Value, _).
ends_at(Source, End)      :- ends_at(Value, End), next_value(Source, Value).

marked(Mark, Value)      :- mark_op(Op, output, Mark), result(Op, 0, Value).
output_mark(Mark, Value) :- marked(Mark, Value), outcast(Value).
output_mark(Mark, End)   :- marked(Mark, Value), not outcast(Value), ends_at(Value, End).

% What was recorded before still holds.
input_mark(Mark, Value)  :- value_annotation(Value, "input_marks", Mark).
output_mark(Mark, Value) :- value_annotation(Value, "output_marks", Mark).

binding(input, Mark, Value)  :- input_mark(Mark, Value).
binding(output, Mark, Value) :- output_mark(Mark, Value).
unbound(Direction, Mark)     :- mark_op(_, Direction, Mark), not binding(Direction, Mark, _).

first_binding(Direction, Mark, First) :-
    binding(Direction, Mark, _), First = #min { Value : binding(Direction, Mark, Value) }.
error(mark_bound_twice(Direction, Mark, First, Other)) :-
    first_binding(Direction, Mark, First), binding(Direction, Mark, Other), Other != First.

annotate_value(Value, "input_marks", Mark)  :- input_mark(Mark, Value).
annotate_value(Value, "output_marks", Mark) :- output_mark(Mark, Value).

#show input_mark/2.
#show output_mark/2.
#show unbound/2.
