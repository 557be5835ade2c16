% The facts that a graph is lowered to. Only those that a program mentions get built.
%
% A line that starts with `%!` declares a relation: its columns, their sorts, and its meaning.
% Ops, values, blocks and functions are integers that rise in program order.

% Ops.
%! op(Op: op): Every op, nested ones included.
%! kind(Op: op, Name: string): What the op is, such as "Relu".
%! operand(Op: op, Index: int, Value: value): The op reads the value. An absent operand has no row.
%! result(Op: op, Index: int, Value: value): The op produces the value.
%! op_arity(Op: op, Operands: int, Results: int): How many of each the op has, absent ones included.
%! attr(Op: op, Name: string, Content: term): An attribute, as written.
%! attr_item(Op: op, Name: string, Index: int, Item: term): An element of a list, or of a small tensor.
%! attr_id(Op: op, Name: string, Id: int): Shared by attributes that are equal in every bit.
%! op_effect(Op: op, Effect: constant): The `effect` field of graph JSON: none, read or write.
%! op_after(Op: op, Earlier: op): The op is ordered after another, and reads nothing from it.
%! op_callee(Op: op, Function: function): The op calls a function of this graph.
%! op_incoming(Op: op, Index: int, Block: block): The op is a phi, and reads this operand at the end of the block.
%! op_group(Op: op, First: op): The group that `contract_edge` has gathered the op into, by its first op.

% Values.
%! incast(Value: value): An input of some function.
%! outcast(Value: value): A result of some function.
%! value_type(Value: value, Name: string): The type, or a tensor's element type, where the IR records it.
%! value_rank(Value: value, Rank: int): How many dimensions the value has, where the IR records it.
%! value_dim(Value: value, Axis: int, Size: term): A number, a symbol as a string, or null if unknown.
%! value_type_id(Value: value, Id: int): Shared by values of one type, and by all whose types are unknown or mere hints.
%! value_annotation(Value: value, Key: string, Item: term): What `annotate_value` has recorded.
%! unsettled_value(Value: value): It is defined several times, or read where its definition may not reach.

% Structure.
%! op_block(Op: op, Block: block): The block that directly holds the op.
%! op_owner(Op: op, Owner: op): The op lies directly in a region of the owner.
%! op_function(Op: op, Function: function): The function that the op is in, at any depth.
%! op_position(Op: op, Block: block, Index: int): Where the op stands in its block.
%! op_region_count(Op: op, Count: int): How many regions the op has.
%! region_block(Owner: op, Region: int, Index: int, Block: block): The blocks of each of an op's regions, in order.
%! block_length(Block: block, Ops: int): How many ops the block directly holds.
%! edge(Block: block, Successor: block): Control can pass from the block to the successor.
%! block_successor(Block: block, Index: int, Successor: block): The same edges, in order.
%! block_argument(Block: block, Index: int, Value: value): The block defines the value on entry.
%! block_yield(Block: block, Index: int, Value: value): The block hands the value to the op that holds it.
%! block_attr(Block: block, Name: string, Content: term): An attribute of a block.
%! block_owner(Block: block, Owner: op): The block lies directly in a region of the owner.
%! block_entry(Block: block, Entry: block): The first block of the region or function that holds the block.
%! block_function(Block: block, Function: function): The function that the block is in, at any depth.
%! function_entry(Function: function, Block: block): The function's first block.
%! function_incast(Function: function, Index: int, Value: value): The function's inputs, in order.
%! function_outcast(Function: function, Index: int, Value: value): The function's results, in order.

% Names.
%! op_name(Op: op, Name: string): The name that reports give the op.
%! value_name(Value: value, Name: string): The name that reports give the value.
%! block_name(Block: block, Name: string): The name that reports give the block.
%! function_name(Function: function, Name: string): The name that reports give the function.

% An op as a statement: a signature, then a list of inputs and parts that is numbered from 0.
%! op_signature(Op: op, Signature: int, Length: int): Shared by ops that differ at most in their lists.
%! op_input(Op: op, Position: int, Value: value): The present operands, then what the op's blocks yield.
%! op_part(Op: op, Position: int, Other: op): Next the ops that it comes after, then those directly inside.
%! argument_place(Value: value, Place: int): Shared by block arguments that correspond in equal regions.
%! closes_cycle(Op: op): Every cycle of ops that wait for each other holds one of these.

% What must be there before an op runs: a list of uses and waits that is numbered from 0.
%! op_use(Op: op, Position: int, Value: value): Its operands (but not a phi's), and what its regions capture.
%! op_wait(Op: op, Position: int, Earlier: op): Next the ops that it comes after.
%! op_width(Op: op, Length: int): The length of that list.

% Orders on blocks. One block lies in another's subtree if its First is within the other's interval.
%! depth_first(Block: block, First: int, Last: int): The search from the entry, in successor order. Unreachable blocks have no row.
%! dominator_interval(Block: block, First: int, Last: int): The dominator tree.

% Dominance between ops. The dominator tree is cut into paths, so that few paths lie above any op.
%! dominator_place(Op: op, Path: block, Rank: int): An op dominates those of higher rank on its path.
%! dominator_fork(Path: block, Above: block, Limit: int): Ops of Above ranked below Limit dominate the path.
