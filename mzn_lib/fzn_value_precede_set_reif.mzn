include "genet_helpers.mzn";

predicate fzn_value_precede_set_reif(int: s, int: t, array[int] of var set of int: x, var bool: b) =
  genet_precede_in_sets(s, t, x, b);
