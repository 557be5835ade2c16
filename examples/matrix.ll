; Sums a square matrix with its entries scaled. Only `main` is exported.

@cells = internal constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@reducers = internal constant [1 x ptr] [ptr @sum]

define internal i32 @sum(ptr %cells, i32 %size, i32 %scale) {
entry:
  br label %rows

rows:
  %row = phi i32 [ 0, %entry ], [ %next_row, %row_done ]
  %before = phi i32 [ 0, %entry ], [ %total, %row_done ]
  br label %columns

columns:
  %column = phi i32 [ 0, %rows ], [ %next_column, %columns ]
  %partial = phi i32 [ %before, %rows ], [ %total, %columns ]
  %visits = phi i32 [ 0, %rows ], [ %next_visits, %columns ]
  %start = mul i32 %row, %size
  %again = mul i32 %size, %row
  %index = add i32 %again, %column
  %address = getelementptr i32, ptr %cells, i32 %index
  %cell = load i32, ptr %address
  %factor = shl i32 %scale, 1
  %scaled = mul i32 %cell, %factor
  %total = add i32 %partial, %scaled
  %next_visits = add i32 %visits, 1
  %next_column = add i32 %column, 1
  %more_columns = icmp slt i32 %next_column, %size
  br i1 %more_columns, label %columns, label %row_done

row_done:
  %next_row = add i32 %row, 1
  %more_rows = icmp slt i32 %next_row, %size
  br i1 %more_rows, label %rows, label %done

done:
  ret i32 %total
}

define internal i32 @ping(i32 %n) {
  %result = call i32 @pong(i32 %n)
  ret i32 %result
}

define internal i32 @pong(i32 %n) {
  %result = call i32 @ping(i32 %n)
  ret i32 %result
}

define i32 @main() {
  %reducer = load ptr, ptr @reducers
  %result = call i32 %reducer(ptr @cells, i32 2, i32 1)
  ret i32 %result
}
