% A puzzle: completes a Latin square.
include "all_different.mzn";

array[int, int] of int: given;  % 0 for a hole

set of int: Line = index_set_1of2(given);
array[Line, Line] of var Line: square;

constraint forall (i, j in Line where given[i, j] > 0) (square[i, j] = given[i, j]);
constraint forall (i in Line) (all_different(square[i, ..]) /\ all_different(square[.., i]));
solve :: int_search(square, first_fail, indomain_min) satisfy;
