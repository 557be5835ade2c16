% What a dialect or a `--with` file can say about ops. Every program that runs on a graph includes this.

% Effects. An op that is none of the first three is unknown: it is kept, never merged, and nothing inside
% it is edited.
%! pure(Op: op): Its results follow from its operands and contents. It may be deleted and merged.
%! reads_only(Op: op): It changes nothing, but may not repeat itself. It may be deleted, never merged.
%! effectful(Op: op): It writes, draws a random number, or may not end. This overrides the two above.
%! repeats_within(Op: op, Epoch: term): It only reads, and merges with equal ops of its epoch, such as one between two writes.
%! pure_kind(Name: string): Every op of this kind is pure.
%! inherits_effects(Op: op): A call that also has the effects of the function that it calls.
%! dont_touch(Op: op): No shipped pass deletes, merges or bypasses it.

% Structure.
%! identity_op(Op: op): Its one result is its one operand.
%! constant_op(Op: op): It has no operands, and always gives the same.
%! commutative_op(Op: op): Its first two operands can trade places.
%! terminator_op(Op: op): It ends its block, and lives as long as the block does. Say its effect too.
%! isolated_op(Op: op): Its regions cannot use values from outside.
%! keeps_names(Op: op): The name of an output cannot move to one of its results.
%! never_merged(Op: op): `cse` leaves it out, though it still counts when its readers are compared.
%! control_input(Op: op, Earlier: op): An `after` edge that keeps the earlier op alive, and carries deadness.
%! relay_op(Op: op): If nothing needs its results, what waits for it may wait for its inputs instead.
%! runs_by_dataflow(Block: block): Only edges order the block's ops; their positions mean nothing.

% What `same_value` overlooks.
%! ignored_attr(Op: op, Name: string): The attribute does not affect the op's value.
%! ignored_operand(Op: op, Index: int): The operand does not affect the op's value.
%! steady_value_op(Op: op): It gives the same value each time, whatever its effects.

% Marks.
%! mark_op(Op: op, Direction: term, Mark: term): An identity that marks an input or an output of a trace.

% Control flow by Switch and Merge, in which a dead input kills an op.
%! switch_op(Op: op): Operand 0 goes to result 1 if operand 1 is true, and otherwise to result 0.
%! merge_op(Op: op): It is alive if any of its operands is.
%! enter_op(Op: op, Frame: term): It takes a value into a loop.
%! exit_op(Op: op): It takes a value out of a loop.
%! next_iteration_op(Op: op): It takes a value round a loop, to a Merge.
%! recv_op(Op: op): Its result may be dead whatever its inputs are.
%! control_trigger_op(Op: op): It is alive whatever its inputs are.
%! same_condition_op(Op: op): As a condition, its result is its operand 0. Identities need not be listed.
%! constant_condition(Value: value, Truth: term): A condition that is always true, or always false.

% A back end, for `clusters`. If nothing is listed as supported, every known op that does not write is.
%! supported_op(Op: op): The back end can run it.
%! supported_kind(Name: string): It can run every op of this kind.
%! unsupported_op(Op: op): It cannot run this op, nor any op that holds it.
%! unsupported_kind(Name: string): The same, for every op of this kind.
%! static_operand(Op: op, Index: int): It must know this operand when it compiles the op.
%! inseparable(Source: op, Target: op): The target is supported just if the source is, and joins it first.
%! never_clustered(Op: op): The IR cannot move this op into a cluster.

% Loops in a control-flow graph.
%! osr_entry_block(Block: block): On-stack replacement can enter here.
%! catch_block(Block: block): An exception handler begins here.
