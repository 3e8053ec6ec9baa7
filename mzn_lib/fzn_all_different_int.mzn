include "genet_helpers.mzn";

predicate fzn_all_different_int(array[int] of var int: x) = genet_all_different(x, {});
