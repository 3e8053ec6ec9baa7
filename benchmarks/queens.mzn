% n queens as three all_different constraints.
include "all_different.mzn";

int: n;
array[1..n] of var 1..n: row;

constraint all_different(row);
constraint all_different([row[column] + column | column in 1..n]);
constraint all_different([row[column] - column | column in 1..n]);
