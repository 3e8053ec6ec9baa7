% Jobs in one order through a line of machines, with finishing times bounded by inequalities.
include "all_different.mzn";

int: jobs;
int: machines;
array[1..machines, 1..jobs] of int: duration;

array[1..jobs] of var 1..jobs: job;
array[1..machines, 1..jobs] of var 0..sum(duration): finish;

constraint all_different(job);
constraint forall (m in 1..machines, k in 1..jobs) (
  finish[m, k] >= (if k > 1 then finish[m, k - 1] else 0 endif) + duration[m, job[k]] /\
  finish[m, k] >= (if m > 1 then finish[m - 1, k] else 0 endif) + duration[m, job[k]]
);
solve minimize finish[machines, jobs];
