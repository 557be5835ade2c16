// The sum of (i + step)^2 for i below n, written with more ops than it needs.
func.func @sum(%n: index, %step: i32) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = arith.constant 0 : i32
  %total = scf.for %i = %zero to %n step %one iter_args(%acc = %start) -> (i32) {
    %k = arith.index_cast %i : index to i32
    %left = arith.addi %k, %step : i32
    %right = arith.addi %step, %k : i32
    %unread = arith.subi %left, %acc : i32
    %square = arith.muli %left, %right : i32
    %next = arith.addi %acc, %square : i32
    scf.yield %next : i32
  }
  func.return %total : i32
}

func.func @count_down(%from: i32) {
  %step = arith.constant 1 : i32
  cf.br ^again(%from : i32)
^again(%count: i32):
  %less = arith.subi %count, %step : i32
  %more = arith.cmpi sgt, %less, %step : i32
  cf.cond_br %more, ^again(%less : i32), ^done
^done:
  func.return
}
