pure_kind("add"; "sub"; "const"; "copy").
effectful(Op)      :- kind(Op, ("input"; "print")).
identity_op(Op)    :- kind(Op, "copy").
commutative_op(Op) :- kind(Op, "add").
