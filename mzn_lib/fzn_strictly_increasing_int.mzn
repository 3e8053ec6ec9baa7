include "genet_helpers.mzn";

predicate fzn_strictly_increasing_int(array[int] of var int: x) = genet_increasing(x, true, true);
