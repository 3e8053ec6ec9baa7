include "genet_helpers.mzn";

predicate fzn_increasing_bool(array[int] of var bool: x) = genet_increasing(x, false, true);
