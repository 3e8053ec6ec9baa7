% A tour as the order of its stops.
include "all_different.mzn";

int: stops;
array[1..stops, 1..stops] of int: distance;

array[1..stops] of var 1..stops: visit;

constraint all_different(visit) /\ visit[1] = 1;
solve minimize sum (k in 1..stops) (distance[visit[k], visit[k mod stops + 1]]);
