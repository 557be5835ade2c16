prefix(Op, 0, start(Signature))    :- op(Op, Signature, _), not opaque(Op).
prefix(Op, I + 1, with(P, Number)) :- prefix(Op, I, P), operand(Op, I, Value), number(Value, Number).
class(Op, Class)                   :- prefix(Op, Arity, Class), op(Op, _, Arity).
number(Value, Class)               :- class(Op, Class), result(Op, Value).
number(Value, leaf(Value))         :- leaf(Value).
leader(Class, First)               :- class(_, Class), First = #min { Op : class(Op, Class) }.
answer(Op, First)                  :- class(Op, Class), leader(Class, First), Op != First.
