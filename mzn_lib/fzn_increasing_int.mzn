include "genet_helpers.mzn";

predicate fzn_increasing_int(array[int] of var int: x) = genet_increasing(x, false, true);
