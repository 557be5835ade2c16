"""Valid MLIR, each with what `simplify` must make of it. See `without_marked_lines` for the marks."""

CASES = {}

CASES["commutative operands"] = """
func.func @f(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32 // gone
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32 // now: return %0, %0, %2, %3 : i32, i32, i32, i32
}
"""

CASES["flags and attributes"] = """
func.func @f(%a: i32, %x: f32) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a overflow<nsw> : i32
  %2 = arith.addi %a, %a {my.tag = 1 : i32} : i32
  %3 = arith.addi %a, %a {my.tag = 1 : i8} : i32
  %4 = arith.addi %a, %a {my.tag = @f} : i32
  %5 = arith.addi %a, %a {my.tag = "@f"} : i32
  %6 = arith.addi %a, %a {my.tag} : i32
  %7 = arith.addi %a, %a {my.tag = true} : i32
  %8 = arith.addi %a, %a {my.tag = [1]} : i32
  %9 = arith.addi %a, %a {my.tag = array<i64: 1>} : i32
  %10 = arith.addi %a, %a {my.tag = distinct[0]<>} : i32
  %11 = arith.addi %a, %a {my.tag = distinct[1]<>} : i32
  %12 = arith.addf %x, %x : f32
  %13 = arith.addf %x, %x fastmath<nnan> : f32
  "my.use"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13) : (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, f32, f32) -> ()
  return
}
"""

CASES["float bits"] = """
func.func @f() {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  %2 = arith.constant 0x7FC00001 : f32
  %3 = arith.constant 0x7F800001 : f32
  %4 = arith.constant 0x7f800001 : f32 // gone
  %5 = arith.constant 0.000000e+00 : f32 // gone
  "my.use"(%0, %1, %2, %3, %4, %5) : (f32, f32, f32, f32, f32, f32) -> () // now: "my.use"(%0, %1, %2, %3, %3, %0) : (f32, f32, f32, f32, f32, f32) -> ()
  %6 = arith.constant dense<0x7FC00000> : tensor<2xf32>
  %7 = arith.constant dense<0x7FC00001> : tensor<2xf32>
  %8 = arith.constant dense<[0.0, 0.0]> : tensor<2xf32>
  %9 = arith.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %10 = arith.constant dense<0> : tensor<2xi32>
  "my.use"(%6, %7, %8, %9, %10) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xi32>) -> ()
  %11 = "arith.constant"() <{value = 0x7FFFC000000000000001 : f80}> : () -> f80
  %12 = "arith.constant"() <{value = 0x7FFFC000000000000002 : f80}> : () -> f80
  %13 = arith.constant 0x7FF0000000000001 : f64
  %14 = arith.constant 0x7FF8000000000001 : f64
  %15 = arith.constant 0x7C01 : f16
  %16 = arith.constant 0x7E01 : f16
  "my.use"(%11, %12, %13, %14, %15, %16) : (f80, f80, f64, f64, f16, f16) -> ()
  return
}
"""

CASES["containers of one shape"] = """
func.func @f(%a: i32) {
  %0 = builtin.unrealized_conversion_cast %a : i32 to tensor<4xf32>
  %1 = builtin.unrealized_conversion_cast %a : i32 to vector<4xf32>
  %2 = builtin.unrealized_conversion_cast %a : i32 to memref<4xf32>
  %3 = builtin.unrealized_conversion_cast %a : i32 to tensor<4xf32, "coded">
  %4 = builtin.unrealized_conversion_cast %a : i32 to vector<[4]xf32>
  %5 = builtin.unrealized_conversion_cast %a : i32 to tensor<i32>
  %6 = builtin.unrealized_conversion_cast %a : i32 to i32 // gone
  "my.use"(%0, %1, %2, %3, %4, %5) : (tensor<4xf32>, vector<4xf32>, memref<4xf32>, tensor<4xf32, "coded">, vector<[4]xf32>, tensor<i32>) -> ()
  "my.use"(%6) : (i32) -> () // now: "my.use"(%a) : (i32) -> ()
  return
}
"""

CASES["a splat too large to spell out"] = """
func.func @f() -> tensor<1000000x1000000xf32> {
  %0 = arith.constant dense<1.0> : tensor<1000000x1000000xf32>
  %1 = arith.constant dense<1.0> : tensor<1000000x1000000xf32> // gone
  %2 = arith.addf %0, %1 : tensor<1000000x1000000xf32> // now: %2 = arith.addf %0, %0 : tensor<1000000x1000000xf32>
  return %2 : tensor<1000000x1000000xf32>
}
"""

CASES["memory"] = """
func.func @f(%x: f32, %i: index) -> (f32, f32, f32) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %unused = memref.alloc() : memref<4xf32> // gone
  %size = memref.dim %a, %i : memref<4xf32> // gone
  %before = memref.load %a[%i] : memref<4xf32>
  memref.store %x, %a[%i] : memref<4xf32>
  %after = memref.load %a[%i] : memref<4xf32>
  %other = memref.load %b[%i] : memref<4xf32>
  %unread = memref.load %b[%i] : memref<4xf32> // gone
  return %before, %after, %other : f32, f32, f32
}
"""

CASES["llvm"] = """
"llvm.func"() <{function_type = !llvm.func<void (ptr, i64)>, sym_name = "f"}> ({
^bb0(%p: !llvm.ptr, %n: i64):
  %0 = "llvm.load"(%p) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32 // gone
  %1 = "llvm.load"(%p) <{ordering = 0 : i64, volatile_}> : (!llvm.ptr) -> i32
  %2 = "llvm.load"(%p) <{alignment = 4 : i64, ordering = 4 : i64}> : (!llvm.ptr) -> i32
  %3 = "llvm.alloca"(%n) <{elem_type = !llvm.struct<packed (i8, i32)>}> : (i64) -> !llvm.ptr
  %4 = "llvm.alloca"(%n) <{elem_type = !llvm.struct<packed (i8, i32)>}> : (i64) -> !llvm.ptr
  "llvm.store"(%3, %4) <{ordering = 0 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  %5 = "llvm.mlir.undef"() : () -> !llvm.struct<packed (i8, i32)>
  %6 = "llvm.mlir.undef"() : () -> !llvm.struct<(i8, i32)>
  "my.use"(%5, %6) : (!llvm.struct<packed (i8, i32)>, !llvm.struct<(i8, i32)>) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
"""

CASES["llvm in custom syntax"] = """
llvm.func @f(%p: !llvm.ptr, %n: i64) -> i64 {
  %0 = llvm.mlir.constant(1 : i64) : i64
  %1 = llvm.mlir.constant(1 : i64) : i64 // gone
  %2 = llvm.add %0, %1 : i64 // now: %2 = llvm.add %0, %0 : i64
  %3 = llvm.load %p : !llvm.ptr -> i64 // gone
  llvm.store %2, %p : i64, !llvm.ptr
  llvm.return %2 : i64
}
"""

CASES["symbols and calls"] = """
"memref.global"() <{sym_name = "g", sym_visibility = "private", type = memref<4xf32>}> : () -> ()
func.func private @declared(%named: i32) -> i32
func.func private @uncalled(%a: i32) {
  %0 = func.call @declared(%a) : (i32) -> i32
  %1 = func.call @declared(%a) : (i32) -> i32
  return
}
"""

CASES["loops"] = """
func.func @f(%c: i1, %n: index) {
  scf.for %i = %n to %n step %n { // gone
    %0 = arith.addi %i, %i : index // gone
  } // gone
  scf.for %i = %n to %n step %n {
    %0 = arith.addi %i, %i : index // gone
    "my.print"(%i) : (index) -> ()
  }
  scf.while () : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  scf.execute_region {
    cf.br ^spin
  ^spin:
    cf.cond_br %c, ^spin, ^out
  ^out:
    scf.yield
  }
  scf.execute_region { // gone
    scf.yield // gone
  } // gone
  return
}
"""

CASES["branches"] = """
func.func @f(%c: i1, %a: i32) -> i32 {
  %top = arith.muli %a, %a : i32
  %r = scf.if %c -> (i32) {
    %0 = arith.muli %a, %a : i32 // gone
    %1 = arith.subi %0, %a : i32 // now: %1 = arith.subi %top, %a : i32
    scf.yield %1 : i32
  } else {
    %0 = arith.subi %top, %a : i32
    scf.yield %0 : i32
  }
  cf.cond_br %c, ^left, ^right
^left:
  %l = arith.subi %top, %a : i32
  cf.br ^join(%l : i32)
^right:
  %same = arith.muli %a, %a : i32 // gone
  cf.br ^join(%same : i32) // now: cf.br ^join(%top : i32)
^join(%j: i32):
  %late = arith.subi %top, %a : i32
  %sum = arith.addi %late, %r : i32
  return %sum : i32
}
"""

CASES["equal ops with regions and several results"] = """
func.func @f(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %p:2 = scf.if %c -> (i32, i32) { scf.yield %a, %b : i32, i32 } else { scf.yield %b, %a : i32, i32 }
  %x, %y = scf.if %c -> (i32, i32) { scf.yield %a, %b : i32, i32 } else { scf.yield %b, %a : i32, i32 } // gone
  %q:2 = scf.if %c -> (i32, i32) { scf.yield %b, %a : i32, i32 } else { scf.yield %a, %b : i32, i32 }
  "my.use"(%p#0) : (i32) -> ()
  return %y, %x, %q#1 : i32, i32, i32 // now: return %p#1, %p#0, %q#1 : i32, i32, i32
}
"""

CASES["unknown ops"] = """
func.func @f(%a: i32) {
  %0 = "my.addi"(%a, %a) : (i32, i32) -> i32
  %1 = "my.addi"(%a, %a) : (i32, i32) -> i32
  %2 = arith.addi %a, %a : i32
  %3 = arith.addi %a, %a : i32
  "my.holder"(%2) ({
    %4 = arith.addi %a, %a : i32
    %5 = arith.muli %3, %3 : i32
    "my.end"() : () -> ()
  }) : (i32) -> ()
  %pinned = arith.subi %a, %a {dont_touch} : i32
  return
}
"my.library"() ({
  func.func @inner() {
    %0 = arith.constant 1 : i32
    return
  }
}) : () -> ()
"""

CASES["isolation"] = """
%top = arith.constant 1 : i32
"my.use"(%top) : (i32) -> ()
func.func @f() -> i32 {
  %0 = arith.constant 1 : i32
  return %0 : i32
}
builtin.module @inner {
  %0 = arith.constant 1 : i32
  %1 = arith.constant 1 : i32 // gone
  "my.use"(%0, %1) : (i32, i32) -> () // now: "my.use"(%0, %0) : (i32, i32) -> ()
}
"llvm.mlir.global"() <{global_type = i32, linkage = #llvm.linkage<internal>, sym_name = "g"}> ({
  %0 = arith.constant 1 : i32
  "llvm.return"(%0) : (i32) -> ()
}) : () -> ()
"""

CASES["a graph region"] = """
module {
  "my.use"(%second, %ring) : (i32, i32) -> () // now: "my.use"(%first, %ring) : (i32, i32) -> ()
  %first = arith.addi %one, %one : i32
  %second = arith.addi %one, %one : i32 // gone
  %one = arith.constant 1 : i32
  %ring = arith.addi %back, %first : i32
  %back = arith.muli %ring, %one : i32
  %lost = arith.addi %lost, %one : i32 // gone
}
"""

CASES["an unreachable block"] = """
func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %0 : i32
^nowhere:
  %1 = arith.subi %a, %a : i32 // gone
  %2 = arith.muli %a, %a : i32
  return %2 : i32
}
"""

CASES["a name that means another value where it is needed"] = """
func.func @f(%c: i1, %a: i32) {
  cf.br ^first
^second:
  %late = arith.addi %a, %a : i32 // gone
  scf.if %c {
    %x = arith.muli %a, %a : i32
    "my.use"(%x, %late) : (i32, i32) -> () // now: "my.use"(%x, %kept0) : (i32, i32) -> ()
  }
  return
^first:
  %x = arith.addi %a, %a : i32 // now: %kept0 = arith.addi %a, %a : i32
  "my.use"(%x) : (i32) -> () // now: "my.use"(%kept0) : (i32) -> ()
  cf.br ^second
}
"""

CASES["one name for several operands of an affine map"] = """
func.func @f(%m: memref<4x4xf32>) -> f32 {
  %i = arith.constant 0 : index
  %j = arith.constant 0 : index // gone
  "my.use"(%i) : (index) -> ()
  %0 = affine.load %m[%j, %j] : memref<4x4xf32> // now: %0 = affine.load %m[%i, %i] : memref<4x4xf32>
  return %0 : f32
}
"""

CASES["lines that look alike"] = """
func.func @f(%c: i1, %a: i32, %longer: i32) -> i32 {
  %0 = arith.subi %a, %longer {my.format = "%d"} : i32
  %1 = arith.subi %a, %longer {my.format = "%s"} : i32
  %2 = arith.subi %a, %longer : i32
  %3 = arith.subi %longer, %a : i32 loc("a.c":1:2)
  %4 = arith.subi %longer, %a : i32 // gone
  %5 = arith.cmpi slt, %a, %4 : i32 // now: %5 = arith.cmpi slt, %a, %3 : i32
  %6 = arith.cmpi slt, %longer, %3 : i32 loc("a.c":3:4)
  "my.use"(%0, %1, %2, %5, %6) : (i32, i32, i32, i1, i1) -> ()
  scf.if %c {
    "my.use"() : () -> ()
    scf.yield
  }
  %7 = scf.execute_region -> i32 {
    scf.yield
      %4 : i32 // now: %3 : i32
  }
  return %7 : i32
}
"""

CASES["tensors"] = """
func.func @f(%t: tensor<4xf32>, %i: index) -> (f32, tensor<?xf32>) {
  %same = tensor.cast %t : tensor<4xf32> to tensor<4xf32> // gone
  %wide = tensor.cast %same : tensor<4xf32> to tensor<?xf32> // now: %wide = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %size = tensor.dim %wide, %i : tensor<?xf32> // gone
  %0 = tensor.extract %t[%i] : tensor<4xf32>
  %1 = tensor.extract %same[%i] : tensor<4xf32> // gone
  %2 = math.sqrt %1 : f32 // now: %2 = math.sqrt %0 : f32
  %3 = math.sqrt %0 : f32 // gone
  %4 = arith.mulf %2, %3 : f32 // now: %4 = arith.mulf %2, %2 : f32
  return %4, %wide : f32, tensor<?xf32>
}
"""

CASES["what irlog does not model"] = r"""
// Aliases, locations, resources and comments. An odd " and a %name do no harm here.
#map = affine_map<(d0)[s0] -> (d0 + s0 - s0)>
#early = loc("a.c":1:1)
#set = affine_set<(d0) : (d0 - 1 >= 0)>
!thing = !my.thing<"a > b", (i32) -> i32>
module @"na\C3\AFve" attributes {my.text = "é // \00\FF\"", "my.odd key" = #my<"opaque">, my.set = #set, my.link = #my.link<http://a>} {
  func.func @f(%a: !thing {my.arg} loc("a.c":1:2)) -> tensor<2xi32> {
    %0 = arith.constant dense_resource<one> : tensor<2xi32> loc(#later)
    %1 = arith.constant dense_resource<two> : tensor<2xi32> loc(fused<"why">["a.c":1:2 to 3:4, #early])
    %2 = arith.constant dense_resource<one> : tensor<2xi32> loc(callsite("g" at #early)) // gone
    "my.op"(%a, // a comment in an op
            %1) <{map = #map, typed = #my.attr<1> : i32, s = "s" : i32}> {where = loc("b.c":5:6), sparse = sparse<[[0]], [1]> : tensor<2xi32>} : (!thing, tensor<2xi32>) -> () loc(unknown)
    "my.use"(%0) : (tensor<2xi32>) -> ()
    return %2 : tensor<2xi32> // now: return %0 : tensor<2xi32>
  } loc(#later)
}
#later = loc("a.c":7:8)

{-#
  dialect_resources: {builtin: {one: "0x040000000100000002000000", two: "0x040000000300000004000000"}},
  external_resources: {mine: {flag: true}}
#-}
"""
