% Permutation generation, in binary constraints: a permutation with given monotonies and advances.
include "table.mzn";

int: n;
array[1..n - 1] of bool: rises;  % the next entry is larger
array[1..n - 1] of bool: advances;  % the next larger value is to the right

array[1..n] of var 1..n: entry;

array[int] of int: pairs = [
  [left, right][side]
  | left, right in 1..n
    where left != right /\ (right != left + 1 \/ advances[left]) /\ (left != right + 1 \/ not advances[right]),
    side in 1..2
];
array[int, 1..2] of int: allowed = array2d(1..length(pairs) div 2, 1..2, pairs);

constraint forall (i, j in 1..n where i < j) (table([entry[i], entry[j]], allowed));
constraint forall (i in 1..n - 1) (if rises[i] then entry[i] < entry[i + 1] else entry[i] > entry[i + 1] endif);
