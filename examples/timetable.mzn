% Exams into periods: no student sits two at once, each period has so many seats, and close pairs are avoided.
include "bin_packing.mzn";

int: exams;
int: periods;
int: seats;
array[1..exams] of int: candidates;
array[int, 1..3] of int: shared;  % two exams, and how many students sit both

array[1..exams] of var 1..periods: period;

constraint bin_packing(seats, period, candidates);
constraint forall (k in index_set_1of2(shared)) (period[shared[k, 1]] != period[shared[k, 2]]);

var int: back_to_back = sum (k in index_set_1of2(shared)) (
  shared[k, 3] * (abs(period[shared[k, 1]] - period[shared[k, 2]]) = 1)
);
solve minimize back_to_back;

output ["period = \(period)\nstudents with exams back to back: \(back_to_back)\n"];
