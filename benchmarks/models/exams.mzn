% Exams into periods: no student sits two at once, the seats suffice, and a student's exams lie far apart.
include "bin_packing.mzn";

int: periods;
int: seats;
array[int] of int: size;
array[int, 1..3] of int: shared;  % two exams, and how many students sit both

array[index_set(size)] of var 1..periods: period;
array[0..periods - 1] of int: strain = array1d(0..periods - 1, [0, 16, 8, 4, 2, 1] ++ [0 | _ in 7..periods]);

constraint bin_packing(seats, period, size);
constraint forall (p in index_set_1of2(shared)) (period[shared[p, 1]] != period[shared[p, 2]]);
solve :: int_search(period, dom_w_deg, indomain_min)
  minimize sum (p in index_set_1of2(shared)) (shared[p, 3] * strain[abs(period[shared[p, 1]] - period[shared[p, 2]])]);
