% What any rule file may derive to change the graph or its report. Including a shipped file brings none of these.

%! delete(Op: op): Remove the op, with all that it holds.
%! replace(Value: value, With: value): Every use of the value uses the other. An output's name moves along.
%! merge(Op: op, Into: op): Replace each result of the op by that of the other, and delete it.
%! rewire(Op: op, Index: int, With: value): One operand of one op becomes another value.
%! annotate_value(Value: value, Key: string, Item: term): Add the item to a list that is recorded on the value.

% Gathering ops into groups, which the fact `op_group` reports in the next round.
%! contract_edge(Source: op, Target: op, Rank: int): Join the ends' groups, unless that makes a cycle or a lower rank can.
%! keep_order(Earlier: op, Later: op): Groups must respect this order, as well as the graph's own edges.
%! keep_apart(Earlier: op, Later: op): The same, and the two may not share a group.
%! ignore_order(Earlier: op, Later: op): Groups need not respect this edge, which goes round a loop.
%! assign_cluster(Op: op, Id: term): The op's cluster in the output. It counts in the round that changes nothing else.

% For people.
%! report_tree(Node: term, Parent: term, Detail: formula): The table format draws this tree, and not the `#show`s.
