include "genet_helpers.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
  genet_nonnegative(d) /\ genet_disjunctive(genet_starts(s), d, [occurs(s[i]) /\ d[i] > 0 | i in index_set(s)]);
