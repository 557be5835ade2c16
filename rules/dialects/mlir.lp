% MLIR's builtin, func, arith, math, cf, scf, memref, tensor and llvm dialects. Any other op is unknown.

% Roots: what writes, what defines a symbol, a call, which may not return, and a loop that is not known to end.
effectful(Op)  :- writing_kind(Name), kind(Op, Name).
effectful(Op)  :- attr(Op, "sym_name", _), pure(Op).
effectful(Op)  :- attr(Op, "sym_name", _), reads_only(Op).
effectful(Op)  :- pure(Op), block_owner(Block, Op), goes_back(Block).
goes_back(Block) :- edge(Block, Next), Next <= Block.

% A read may be dropped, and so may an allocation. Neither repeats itself.
reads_only(Op) :- reading_kind(Name), kind(Op, Name).
effectful(Op)  :- kind(Op, "llvm.load"), attr(Op, "volatile_", _).
effectful(Op)  :- kind(Op, "llvm.load"), attr(Op, "ordering", Ordering), Ordering != 0.

% The operands of a terminator are what its block yields, returns or passes on.
%! terminator_kind(Name: string): Every op of this kind ends its block, and is pure unless something says otherwise.
terminator_op(Op) :- terminator_kind(Name), kind(Op, Name).
pure(Op)          :- terminator_kind(Name), kind(Op, Name).

commutative_op(Op) :- commutative_kind(Name), kind(Op, Name).
pure(Op)           :- commutative_kind(Name), kind(Op, Name).

constant_op(Op) :- constant_kind(Name), kind(Op, Name).
pure(Op)        :- constant_kind(Name), kind(Op, Name).

% A cast to the type that its operand has already.
idle_cast(Op, Type) :- cast_kind(Name), kind(Op, Name), operand(Op, 0, Value), value_type_id(Value, Type).
identity_op(Op)     :- idle_cast(Op, Type), result(Op, 0, Value), value_type_id(Value, Type), op_arity(Op, 1, 1).
pure(Op)            :- cast_kind(Name), kind(Op, Name).

catch_block(Block) :- kind(Op, "llvm.landingpad"), op_block(Op, Block).

% The body of a module is a graph region. The module at the top is the first function.
module_block(Block)     :- kind(Op, "builtin.module"), block_owner(Block, Op).
module_block(Block)     :- Block = #min { Entry : function_entry(_, Entry) }.
runs_by_dataflow(Block) :- module_block(Block).

% The generic form does not say which ops are isolated, so each counts as such unless it is listed or shows otherwise.
%! open_kind(Name: string): The regions of an op of this kind may use values from outside.
closed(Op)      :- block_owner(_, Op), kind(Op, Name), not open_kind(Name).
captures(Op)    :- closed(Op), op_arity(Op, Operands, _), op_use(Op, Operands, _).
isolated_op(Op) :- closed(Op), not captures(Op).

% No plan may reach out of an isolated op.
inside(Op, Fence)      :- isolated_op(Fence), op_owner(Op, Fence).
inside(Op, Fence)      :- inside(Owner, Fence), op_owner(Op, Owner).
within(Value, Fence)   :- inside(Op, Fence), result(Op, _, Value).
within(Value, Fence)   :- fenced_block(Block, Fence), block_argument(Block, _, Value).
fenced_block(Block, Fence) :- isolated_op(Fence), block_owner(Block, Fence).
fenced_block(Block, Fence) :- inside(Owner, Fence), block_owner(Block, Owner).

error(breaks_isolation(Fence, With)) :- rewire(Op, _, With), inside(Op, Fence), not within(With, Fence).
error(breaks_isolation(Fence, With)) :- replace(Value, With), within(Value, Fence), not within(With, Fence).
error(breaks_isolation(Fence, Into)) :- merge(Op, Into), inside(Op, Fence), not inside(Into, Fence).

% Nor may it take the terminator from a block that stays.
removed(Op) :- delete(Op).
removed(Op) :- merge(Op, Into), Op != Into.
removed_body(Function) :- removed(Op), attr(Op, "body:function", Name), function_name(Function, Name).
removed_body(Function) :- carried_off(Op), attr(Op, "body:function", Name), function_name(Function, Name).
carried_off(Op) :- removed(Owner), op_owner(Op, Owner).
carried_off(Op) :- carried_off(Owner), op_owner(Op, Owner).

error(removes_terminator(Op)) :-
    removed(Op), terminator_op(Op), not carried_off(Op), op_function(Op, Function), not removed_body(Function).

open_kind(
    "scf.execute_region"; "scf.for"; "scf.forall"; "scf.forall.in_parallel"; "scf.if"; "scf.index_switch";
    "scf.parallel"; "scf.reduce"; "scf.while"; "memref.alloca_scope"; "memref.generic_atomic_rmw";
    "tensor.generate"; "tensor.pad"
).

terminator_kind(
    "func.return"; "cf.br"; "cf.cond_br"; "cf.switch"; "scf.condition"; "scf.forall.in_parallel"; "scf.reduce";
    "scf.reduce.return"; "scf.yield"; "memref.alloca_scope.return"; "memref.atomic_yield";
    "tensor.parallel_insert_slice"; "tensor.yield"; "llvm.br"; "llvm.cond_br"; "llvm.indirectbr"; "llvm.invoke";
    "llvm.resume"; "llvm.return"; "llvm.switch"; "llvm.unreachable"
).

writing_kind(
    "builtin.module"; "func.call"; "func.call_indirect"; "func.func"; "cf.assert"; "scf.while"; "memref.atomic_rmw";
    "memref.copy"; "memref.dealloc"; "memref.dma_start"; "memref.dma_wait"; "memref.generic_atomic_rmw";
    "memref.global"; "memref.prefetch"; "memref.realloc"; "memref.store"; "llvm.atomicrmw"; "llvm.call";
    "llvm.call_intrinsic"; "llvm.cmpxchg"; "llvm.fence"; "llvm.func"; "llvm.inline_asm"; "llvm.invoke";
    "llvm.landingpad"; "llvm.mlir.alias"; "llvm.mlir.global"; "llvm.resume"; "llvm.store"; "llvm.unreachable";
    "llvm.va_arg"; "llvm.intr.assume"; "llvm.intr.dbg.declare"; "llvm.intr.dbg.label"; "llvm.intr.dbg.value";
    "llvm.intr.lifetime.end"; "llvm.intr.lifetime.start"; "llvm.intr.memcpy"; "llvm.intr.memmove";
    "llvm.intr.memset"; "llvm.intr.trap"
).

reading_kind(
    "memref.alloc"; "memref.alloca"; "memref.load"; "memref.reshape"; "llvm.alloca"; "llvm.load"
).

constant_kind(
    "arith.constant"; "func.constant"; "memref.get_global"; "llvm.mlir.constant"; "llvm.mlir.none";
    "llvm.mlir.poison"; "llvm.mlir.undef"; "llvm.mlir.zero"
).

cast_kind(
    "builtin.unrealized_conversion_cast"; "arith.bitcast"; "memref.cast"; "tensor.bitcast"; "tensor.cast";
    "llvm.bitcast"
).

commutative_kind(
    "arith.addf"; "arith.addi"; "arith.addui_extended"; "arith.andi"; "arith.maximumf"; "arith.maxnumf";
    "arith.maxsi"; "arith.maxui"; "arith.minimumf"; "arith.minnumf"; "arith.minsi"; "arith.minui"; "arith.mulf";
    "arith.muli"; "arith.mulsi_extended"; "arith.mului_extended"; "arith.ori"; "arith.xori"; "llvm.add"; "llvm.and";
    "llvm.mul"; "llvm.or"; "llvm.xor"
).

pure_kind(
    "arith.ceildivsi"; "arith.ceildivui"; "arith.cmpf"; "arith.cmpi"; "arith.divf"; "arith.divsi"; "arith.divui";
    "arith.extf"; "arith.extsi"; "arith.extui"; "arith.floordivsi"; "arith.fptosi"; "arith.fptoui";
    "arith.index_cast"; "arith.index_castui"; "arith.negf"; "arith.remf"; "arith.remsi"; "arith.remui";
    "arith.scaling_extf"; "arith.scaling_truncf"; "arith.select"; "arith.shli"; "arith.shrsi"; "arith.shrui";
    "arith.sitofp"; "arith.subf"; "arith.subi"; "arith.truncf"; "arith.trunci"; "arith.uitofp"
).

pure_kind(
    "math.absf"; "math.absi"; "math.acos"; "math.acosh"; "math.asin"; "math.asinh"; "math.atan"; "math.atan2";
    "math.atanh"; "math.cbrt"; "math.ceil"; "math.clampf"; "math.copysign"; "math.cos"; "math.cosh"; "math.ctlz";
    "math.ctpop"; "math.cttz"; "math.erf"; "math.erfc"; "math.exp"; "math.exp2"; "math.expm1"; "math.floor";
    "math.fma"; "math.fpowi"; "math.ipowi"; "math.isfinite"; "math.isinf"; "math.isnan"; "math.isnormal";
    "math.log"; "math.log10"; "math.log1p"; "math.log2"; "math.powf"; "math.round"; "math.roundeven"; "math.rsqrt";
    "math.sin"; "math.sincos"; "math.sinh"; "math.sqrt"; "math.tan"; "math.tanh"; "math.trunc"
).

% These take on the effects of what they hold.
pure_kind(
    "scf.execute_region"; "scf.for"; "scf.forall"; "scf.if"; "scf.index_switch"; "scf.parallel";
    "memref.alloca_scope"; "tensor.generate"; "tensor.pad"
).

pure_kind(
    "memref.collapse_shape"; "memref.dim"; "memref.expand_shape"; "memref.extract_aligned_pointer_as_index";
    "memref.extract_strided_metadata"; "memref.memory_space_cast"; "memref.rank"; "memref.reinterpret_cast";
    "memref.subview"; "memref.transpose"; "memref.view"
).

pure_kind(
    "tensor.collapse_shape"; "tensor.concat"; "tensor.dim"; "tensor.empty"; "tensor.expand_shape"; "tensor.extract";
    "tensor.extract_slice"; "tensor.from_elements"; "tensor.gather"; "tensor.insert"; "tensor.insert_slice";
    "tensor.rank"; "tensor.reshape"; "tensor.scatter"; "tensor.splat"
).

pure_kind(
    "llvm.addrspacecast"; "llvm.ashr"; "llvm.extractelement"; "llvm.extractvalue"; "llvm.fadd"; "llvm.fcmp";
    "llvm.fdiv"; "llvm.fmul"; "llvm.fneg"; "llvm.fpext"; "llvm.fptosi"; "llvm.fptoui"; "llvm.fptrunc";
    "llvm.freeze"; "llvm.frem"; "llvm.fsub"; "llvm.getelementptr"; "llvm.icmp"; "llvm.insertelement";
    "llvm.insertvalue"; "llvm.inttoptr"; "llvm.lshr"; "llvm.mlir.addressof"; "llvm.ptrtoint"; "llvm.sdiv";
    "llvm.select"; "llvm.sext"; "llvm.shl"; "llvm.shufflevector"; "llvm.sitofp"; "llvm.srem"; "llvm.sub";
    "llvm.trunc"; "llvm.udiv"; "llvm.uitofp"; "llvm.urem"; "llvm.zext"
).

pure_kind(
    "llvm.intr.abs"; "llvm.intr.acos"; "llvm.intr.asin"; "llvm.intr.atan"; "llvm.intr.atan2";
    "llvm.intr.bitreverse"; "llvm.intr.bswap"; "llvm.intr.ceil"; "llvm.intr.copysign"; "llvm.intr.cos";
    "llvm.intr.cosh"; "llvm.intr.ctlz"; "llvm.intr.ctpop"; "llvm.intr.cttz"; "llvm.intr.exp"; "llvm.intr.exp10";
    "llvm.intr.exp2"; "llvm.intr.fabs"; "llvm.intr.floor"; "llvm.intr.fma"; "llvm.intr.fmuladd"; "llvm.intr.frexp";
    "llvm.intr.fshl"; "llvm.intr.fshr"; "llvm.intr.is.fpclass"; "llvm.intr.ldexp"; "llvm.intr.llrint";
    "llvm.intr.llround"; "llvm.intr.log"; "llvm.intr.log10"; "llvm.intr.log2"; "llvm.intr.lrint";
    "llvm.intr.lround"; "llvm.intr.maximum"; "llvm.intr.maxnum"; "llvm.intr.minimum"; "llvm.intr.minnum";
    "llvm.intr.nearbyint"; "llvm.intr.pow"; "llvm.intr.powi"; "llvm.intr.ptrmask"; "llvm.intr.rint";
    "llvm.intr.round"; "llvm.intr.roundeven"; "llvm.intr.sadd.sat"; "llvm.intr.sadd.with.overflow";
    "llvm.intr.scmp"; "llvm.intr.sin"; "llvm.intr.sincos"; "llvm.intr.sinh"; "llvm.intr.smax"; "llvm.intr.smin";
    "llvm.intr.smul.with.overflow"; "llvm.intr.sqrt"; "llvm.intr.sshl.sat"; "llvm.intr.ssub.sat";
    "llvm.intr.ssub.with.overflow"; "llvm.intr.tan"; "llvm.intr.tanh"; "llvm.intr.trunc"; "llvm.intr.uadd.sat";
    "llvm.intr.uadd.with.overflow"; "llvm.intr.ucmp"; "llvm.intr.umax"; "llvm.intr.umin";
    "llvm.intr.umul.with.overflow"; "llvm.intr.ushl.sat"; "llvm.intr.usub.sat"; "llvm.intr.usub.with.overflow";
    "llvm.intr.vector.reduce.add"; "llvm.intr.vector.reduce.and"; "llvm.intr.vector.reduce.fadd";
    "llvm.intr.vector.reduce.fmax"; "llvm.intr.vector.reduce.fmaximum"; "llvm.intr.vector.reduce.fmin";
    "llvm.intr.vector.reduce.fminimum"; "llvm.intr.vector.reduce.fmul"; "llvm.intr.vector.reduce.mul";
    "llvm.intr.vector.reduce.or"; "llvm.intr.vector.reduce.smax"; "llvm.intr.vector.reduce.smin";
    "llvm.intr.vector.reduce.umax"; "llvm.intr.vector.reduce.umin"; "llvm.intr.vector.reduce.xor"
).
