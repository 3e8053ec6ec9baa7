include "genet_helpers.mzn";

predicate fzn_value_precede_chain_set_reif(array[int] of int: c, array[int] of var set of int: x, var bool: b) =
  let { array[2..length(c)] of var bool: ordered; } in
  forall (i in 2..length(c)) (genet_precede_in_sets(array1d(c)[i - 1], array1d(c)[i], x, ordered[i])) /\
  (b <-> forall (ordered));
