% Functions of an LLVM module that nothing reaches: by a call, or through an address in code or in data.

local(Name) :- symbol_op(Op, Name), attr(Op, "linkage", ("internal"; "private")).

% A symbol mentions others in its initializer or header, and a function in its body too.
mentions(Name, Other) :- symbol_op(Op, Name), refers_to(Op, Other).
mentions(Name, Other) :- in_body(Function, Other), function_name(Function, Name).
in_body(Function, Other) :- refers_to(Op, Other), op_function(Op, Function).

% Other modules can use whatever is not local.
reached(Name)  :- symbol_op(_, Name), not local(Name).
reached(Other) :- reached(Name), mentions(Name, Other).

%! unreached(Function: string): No exported symbol leads to the function.
unreached(Name) :- kind(Op, "define"), symbol_op(Op, Name), not reached(Name).

#show unreached/1.
