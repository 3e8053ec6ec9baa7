% Each task is done in one of several modes, within a budget, by a crew that is short-handed for a while.
include "cumulative.mzn";

int: tasks;
int: modes;
array[1..tasks, 1..modes] of int: duration;
array[1..tasks, 1..modes] of int: workers;
array[1..tasks, 1..modes] of int: price;
array[int, 1..2] of int: precedes;
int: crew;
int: budget;
array[1..3] of int: holiday;  % its start, its length, and how many are away

array[1..tasks] of var 0..sum(duration): start;
array[1..tasks] of var 1..modes: mode;
array[1..tasks] of var int: length = [duration[t, mode[t]] | t in 1..tasks];

constraint forall (k in index_set_1of2(precedes)) (start[precedes[k, 1]] + length[precedes[k, 1]] <= start[precedes[k, 2]]);
constraint cumulative(start ++ [holiday[1]], length ++ [holiday[2]], [workers[t, mode[t]] | t in 1..tasks] ++ [holiday[3]], crew);
constraint sum (t in 1..tasks) (price[t, mode[t]]) <= budget;
solve minimize max (t in 1..tasks) (start[t] + length[t]);
