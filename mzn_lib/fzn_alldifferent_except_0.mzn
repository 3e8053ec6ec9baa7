include "genet_helpers.mzn";

predicate fzn_alldifferent_except_0(array[int] of var int: vs) = genet_all_different(vs, {0});
