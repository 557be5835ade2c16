% LLVM. An instruction's kind is its opcode, and its flags are attributes. Two instructions are the same statement
% only if all of their text is, but for local names and the debug location: flags and metadata count.

pure_kind(
    "add"; "sub"; "mul"; "udiv"; "sdiv"; "urem"; "srem"; "shl"; "lshr"; "ashr"; "and"; "or"; "xor";
    "fneg"; "fadd"; "fsub"; "fmul"; "fdiv"; "frem"; "icmp"; "fcmp"; "select"; "getelementptr";
    "trunc"; "zext"; "sext"; "fptrunc"; "fpext"; "fptoui"; "fptosi"; "uitofp"; "sitofp";
    "ptrtoint"; "ptrtoaddr"; "inttoptr"; "bitcast"; "addrspacecast";
    "extractelement"; "insertelement"; "shufflevector"; "extractvalue"; "insertvalue";
    "br"; "switch"; "indirectbr"; "ret"; "unreachable"
).

% Each of these can give another value from the same operands.
reads_only(Op) :- kind(Op, ("load"; "alloca"; "phi"; "freeze")).

effectful(Op) :- attr(Op, ("volatile"; "atomic"), true).
effectful(Op) :- kind(Op, ("store"; "va_arg"; "invoke"; "callbr"; "resume"; "catchret"; "cleanupret")).
effectful(Op) :- exception_pad(Op).
effectful(Op) :- symbol_op(Op, _).

% Every terminator stays, and so does every loop, whether or not it ends.
terminator_op(Op) :- kind(Op, ("br"; "switch"; "indirectbr"; "ret"; "unreachable"; "invoke"; "callbr")).
terminator_op(Op) :- kind(Op, ("resume"; "catchswitch"; "catchret"; "cleanupret")).

exception_pad(Op)  :- kind(Op, ("landingpad"; "catchswitch"; "catchpad"; "cleanuppad")).
catch_block(Block) :- exception_pad(Op), op_block(Op, Block).

% A call is unknown unless its attributes, or its callee's, promise that it returns and writes nothing.
harmless(Op)   :- attr(Op, "memory", ("none"; "read")), kind(Op, "call"), attr(Op, "willreturn", true), attr(Op, "nounwind", true).
pure(Op)       :- harmless(Op), attr(Op, "memory", "none").
reads_only(Op) :- harmless(Op), attr(Op, "memory", "read").

effectful(Op) :- attr(Op, ("sideeffect"; "unwind"; "musttail"; "returns_twice"; "noreturn"; "token"), true).
effectful(Op) :- attr(Op, "bundles", _).

% Some calls depend on more than their operands: on the threads that reach them, on an argument that is copied from
% memory, or on the thread that resumes a coroutine.
reads_only(Op) :- harmless(Op), attr(Op, ("convergent"; "passes_memory"; "noalias"; "strictfp"; "nomerge"), true).
reads_only(Op) :- harmless(Op), op_function(Op, Function), coroutine(Function).
coroutine(Function) :- block_attr(Entry, "presplitcoroutine", true), function_entry(Function, Entry).

% Intrinsics that claim to write only so as to stay in place.
reads_only(Op) :- attr(Op, "intrinsic", ("llvm.stacksave"; "llvm.launder.invariant.group")).
reads_only(Op) :- attr(Op, "intrinsic", "llvm.assume"), not operand(Op, 0, _).
reads_only(Op) :- marks_lifetime(Op, Slot), not put_to_use(Slot).

marks_lifetime(Op, Slot) :- attr(Op, "intrinsic", ("llvm.lifetime.start"; "llvm.lifetime.end")), operand(Op, 0, Slot).
marked(Slot)             :- marks_lifetime(_, Slot).
put_to_use(Slot)         :- marked(Slot), operand(Op, _, Slot), not marks_lifetime(Op, Slot).

commutative_op(Op) :- kind(Op, ("add"; "mul"; "and"; "or"; "xor"; "fadd"; "fmul")).
commutative_op(Op) :- attr(Op, "predicate", ("eq"; "ne"; "oeq"; "one"; "ueq"; "une"; "ord"; "uno")).
commutative_op(Op) :- attr(Op, "intrinsic", Name), commutes(Name), not attr(Op, "qualified_arguments", true).

commutes(
    "llvm.smax"; "llvm.smin"; "llvm.umax"; "llvm.umin"; "llvm.maximum"; "llvm.minimum"; "llvm.fma"; "llvm.fmuladd";
    "llvm.sadd.sat"; "llvm.uadd.sat"; "llvm.sadd.with.overflow"; "llvm.uadd.with.overflow";
    "llvm.smul.with.overflow"; "llvm.umul.with.overflow"
).

% A phi of one operand, and a cast to the same type, which IR from before opaque pointers is full of.
% Where control never gets, they may form cycles.
forwards_operand(Op) :- kind(Op, "phi"), op_arity(Op, 1, 1).
forwards_operand(Op) :- kind(Op, "bitcast"), attr(Op, "same_type", true).
forwarded_in(Op, Block) :- forwards_operand(Op), op_block(Op, Block).
identity_op(Op)         :- forwarded_in(Op, Block), depth_first(Block, _, _), operand(Op, 0, _).

%! symbol_op(Op: op, Name: string): The op stands for a function, a global variable, an alias or an ifunc.
%! refers_to(Op: op, Name: string): An instruction, or a symbol's initializer or header, mentions this symbol.
%! constant_operand(Op: op, Index: int, Constant: term): An integer, true, false, or other constant as LLVM spells it.
symbol_op(Op, Name) :- attr(Op, "name", Name).
refers_to(Op, Name) :- attr_item(Op, "globals", _, Name).
constant_operand(Op, Index, Constant) :- attr_item(Op, "constants", Index, Constant), Constant != null.
