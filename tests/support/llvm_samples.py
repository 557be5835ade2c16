"""A module with every shape of instruction that is hard to scan."""

ODDITIES = r"""
%0 = type { i32, i32 }
%T = type { i32, %0 }
%"a, b" = type <{ i8, [2 x %T] }>
$c = comdat any
@g = global i32 0
@"s; %x" = private constant [9 x i8] c"@g \22 ;\0A}\00"
@0 = global ptr blockaddress(@f, %x)
@alias = alias i32, ptr @g
@chosen = ifunc void (), ptr @resolver
declare i32 @h(i32, ...) memory(none) "key"="memory(write) }"
declare i32 @personality(...)
declare void @take(ptr addrspace(1), <vscale x 2 x i1>, target("spirv.Image", i32, 1))

define ptr @resolver() {
  ret ptr @win
}

define internal { i32, i8 } @f(i32, ptr byval(%T) %T, <4 x i32> %v, i32 %"é\22") comdat($c) personality ptr @personality {
  %2 = add nuw nsw i32 %0, %"é\22"
  %a = alloca %0, i32 %2, align 4
  %far = alloca i8, addrspace(5)
  %q = getelementptr inbounds nuw %T, ptr %T, i32 0, i32 1
  %qs = getelementptr i8, ptr %q, <4 x i32> %v
  %l = load atomic volatile i8, ptr %q syncscope("a, b") seq_cst, align 1
  %whole = load %"a, b", ptr %q, !nontemporal !0
  %part = extractvalue %"a, b" %whole, 1, 0, 1
  %back = insertvalue %0 %part, i32 %0, 1
  store %0 %back, ptr getelementptr inbounds (%T, ptr @g, i64 1)
  switch i32 %2, label %x [ i32 1, label %x  i32 -2, label %"y: ;" ], !prof !1
x:
  %p = phi ptr [ blockaddress(@f, %w), %1 ], [ blockaddress(@f, %w), %1 ]
  %pair = phi %0 [ { i32 1, i32 2 }, %1 ], [ { i32 1, i32 2 }, %1 ]
  %s = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 poison>
  %c = tail call fastcc noundef range(i32 0, 4) i32 (i32, ...) @h(i32 signext %2, ptr %p, %0 %pair) nounwind [ "deopt"(i32 %2, i32 1), "b"() ]
  %cast = call addrspace(0) %0 inttoptr (i64 16 to ptr)(i32 %c)
  %i = invoke i32 %p(i32 %c) [ "deopt"(i32 %0) ] to label %"y: ;" unwind label %z
"y: ;":
  %e = callbr i32 asm sideeffect "a %x, ; !dbg !1", "=r,r,!i"(i32 %2) to label %w [label %u]
w:
  indirectbr ptr blockaddress(@f, %w), [label %more, label %u]
more:
  %r = atomicrmw volatile add ptr %q, i32 1 seq_cst
  %k = cmpxchg weak ptr %q, i32 1, i32 %r acq_rel monotonic
  %next = va_arg ptr %q, %0
  %splat = icmp samesign ult <4 x i32> %v, splat (i32 1)
  %one = extractelement <4 x i1> %splat, i32 %r
  %real = uitofp nneg i32 %r to x86_fp80
  %minus = fneg nnan nsz x86_fp80 %real
  %moved = addrspacecast ptr %q to ptr addrspace(1)
  call void @take(ptr addrspace(1) %moved, <vscale x 2 x i1> zeroinitializer, target("spirv.Image", i32, 1) poison)
  fence seq_cst
  br i1 %one, label %w, label %u
u:
  unreachable
nowhere:
  %none = phi i32
  %itself = add i32 %itself, 1
  %round = bitcast ptr %round to ptr
  switch i32 %itself, label %u []
z:
  %lp = landingpad { ptr, i32 } cleanup catch ptr @g filter [1 x ptr] [ptr @g]
  resume { ptr, i32 } %lp
}

define void @win() personality ptr @personality {
  invoke void @win() to label %ok unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %handler] unwind label %clean
handler:
  %p = catchpad within %s [ptr @g, i32 0]
  call void @win() [ "funclet"(token %p) ]
  catchret from %p to label %ok
clean:
  %c = cleanuppad within none []
  cleanupret from %c unwind to caller
ok:
  ret void
}

define i32 @1(i32 %x, ...) {
  %r = musttail call i32 (i32, ...) @h(i32 %x, ...)
  ret i32 %r
}

!0 = !{i32 1}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
"""
