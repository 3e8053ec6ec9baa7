include "genet_helpers.mzn";

predicate fzn_seq_precede_chain_set_reif(array[int] of var set of int: X, var bool: b) =
  let { array[int] of var int: top = array1d(index_set(X), [max(X[i] union {0}) | i in index_set(X)]); } in
  if length(X) > 0 then genet_precede([v | v in 1..ub_array(top)], top, b) else b endif;
