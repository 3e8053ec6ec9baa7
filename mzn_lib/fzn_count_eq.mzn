include "genet_helpers.mzn";

predicate fzn_count_eq(array[int] of var int: x, var int: y, var int: c) = genet_count(x, y, c);
