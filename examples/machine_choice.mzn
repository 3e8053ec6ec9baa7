% The shop of alternatives.mzn, with a variable for each step's machine.
include "cumulative.mzn";

int: jobs;
int: steps;
int: machines;
array[1..jobs, 1..steps, 1..machines] of int: duration;
int: horizon = sum (j in 1..jobs, s in 1..steps) (max(duration[j, s, ..]));

array[1..jobs, 1..steps] of var 0..horizon: start;
array[1..jobs, 1..steps] of var 1..machines: machine;
array[1..jobs, 1..steps] of var 1..max(duration): length;
var 0..horizon: makespan;

constraint forall (j in 1..jobs, s in 1..steps) (
  length[j, s] = duration[j, s, machine[j, s]] /\
  start[j, s] + length[j, s] <= if s = steps then makespan else start[j, s + 1] endif
);
constraint forall (m in 1..machines) (
  cumulative(array1d(start), array1d(duration[.., .., m]), [machine[j, s] = m | j in 1..jobs, s in 1..steps], 1)
);
solve minimize makespan;
