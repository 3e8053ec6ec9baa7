include "genet_helpers.mzn";

predicate fzn_alldifferent_except(array[int] of var int: vs, set of int: S) = genet_all_different(vs, S);
