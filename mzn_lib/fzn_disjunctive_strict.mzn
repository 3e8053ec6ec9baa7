include "genet_helpers.mzn";

predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  genet_nonnegative(d) /\ genet_disjunctive(s, d, [true | i in index_set(s)]);
