include "genet_helpers.mzn";

predicate fzn_disjunctive(array[int] of var int: s, array[int] of var int: d) =
  genet_nonnegative(d) /\ genet_disjunctive(s, d, [d[i] > 0 | i in index_set(s)]);
