% Each step picks a machine. Jobs are charged for lateness, and the first two may not start close together.
include "cumulative.mzn";

int: jobs;
int: steps;
int: machines;
array[1..jobs, 1..steps, 1..machines] of int: duration;
array[1..jobs] of int: due;

array[1..jobs, 1..steps] of var 0..sum(duration): start;
array[1..jobs, 1..steps] of var 1..machines: machine;
array[1..jobs, 1..steps] of var int: end =
  array2d(1..jobs, 1..steps, [start[j, s] + duration[j, s, machine[j, s]] | j in 1..jobs, s in 1..steps]);

constraint forall (j in 1..jobs, s in 2..steps) (end[j, s - 1] <= start[j, s]);
constraint forall (m in 1..machines) (
  cumulative(array1d(start), [duration[j, s, m] | j in 1..jobs, s in 1..steps],
             [machine[j, s] = m | j in 1..jobs, s in 1..steps], 1)
);
constraint abs(start[1, 1] - start[2, 1]) >= 3;
solve minimize sum (j in 1..jobs) (max(0, end[j, steps] - due[j]));
