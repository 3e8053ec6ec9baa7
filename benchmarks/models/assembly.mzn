% The order of cars on a line, so that no station gets too many with its option in a row, and colours change seldom.
include "global_cardinality.mzn";

array[int] of int: ordered;       % by class
array[int] of int: colour;
array[int, int] of int: has;      % by class and option
array[int] of int: most;          % cars with the option, in any window
array[int] of int: window;

int: cars = sum(ordered);
set of int: Class = index_set(ordered);
array[1..cars] of var Class: line;

constraint global_cardinality(line, [c | c in Class], ordered);
var int: overload = sum (o in index_set(most), first in 1..cars - window[o] + 1) (
  max(0, sum (k in first..first + window[o] - 1) (has[line[k], o]) - most[o])
);
solve :: int_search(line, input_order, indomain_min)
  minimize 10 * overload + count (k in 2..cars) (colour[line[k - 1]] != colour[line[k]]);
