% A job shop as a MIP modeller would write it: a 0/1 variable and two big-M rows for each pair on a machine.
int: jobs;
int: steps;
array[1..jobs, 1..steps] of 1..steps: machine;
array[1..jobs, 1..steps] of int: duration;
int: big = sum(duration);

array[1..jobs, 1..steps] of var 0..big: start;
var 0..big: makespan;

constraint forall (j in 1..jobs, s in 2..steps) (start[j, s] - start[j, s - 1] >= duration[j, s - 1]);
constraint forall (j in 1..jobs) (makespan - start[j, steps] >= duration[j, steps]);
constraint forall (i, j in 1..jobs, s, t in 1..steps where i < j /\ machine[i, s] = machine[j, t]) (
  let { var 0..1: first; } in
  start[i, s] + duration[i, s] <= start[j, t] + 2 * big * (1 - first) /\
  start[j, t] + duration[j, t] <= start[i, s] + 2 * big * first
);
solve minimize makespan;
