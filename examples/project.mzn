% A project under renewable resources, with explicit end times.
include "cumulative.mzn";

int: tasks;
int: resources;
array[1..tasks] of int: duration;
array[1..resources, 1..tasks] of int: demand;
array[1..resources] of int: capacity;
array[int, 1..2] of int: precedes;

array[1..tasks] of var 0..sum(duration): start;
array[1..tasks] of var int: end = [start[t] + duration[t] | t in 1..tasks];

constraint forall (k in index_set_1of2(precedes)) (end[precedes[k, 1]] <= start[precedes[k, 2]]);
constraint forall (r in 1..resources) (cumulative(start, duration, demand[r, ..], capacity[r]));
solve minimize max(end);
