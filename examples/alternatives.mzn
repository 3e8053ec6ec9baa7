% Each step of a job runs on one of the machines that can do it; a duration of 0 marks one that cannot.
include "alternative.mzn";
include "disjunctive_opt.mzn";

int: jobs;
int: steps;
int: machines;
array[1..jobs, 1..steps, 1..machines] of int: duration;
int: horizon = sum (j in 1..jobs, s in 1..steps) (max(duration[j, s, ..]));

array[1..jobs, 1..steps] of var 0..horizon: start;
array[1..jobs, 1..steps] of var 0..max(duration): length;
array[1..jobs, 1..steps, 1..machines] of var opt 0..horizon: start_on;

constraint forall (j in 1..jobs, s in 1..steps) (
  alternative(start[j, s], length[j, s], [start_on[j, s, m] | m in 1..machines where duration[j, s, m] > 0],
              [d | d in duration[j, s, ..] where d > 0]) /\
  forall (m in 1..machines where duration[j, s, m] = 0) (absent(start_on[j, s, m]))
);
constraint forall (j in 1..jobs, s in 2..steps) (start[j, s - 1] + length[j, s - 1] <= start[j, s]);
constraint forall (m in 1..machines) (disjunctive(array1d(start_on[.., .., m]), array1d(duration[.., .., m])));
solve minimize max (j in 1..jobs) (start[j, steps] + length[j, steps]);
