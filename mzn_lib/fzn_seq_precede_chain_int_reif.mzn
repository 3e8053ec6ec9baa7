include "genet_helpers.mzn";

predicate fzn_seq_precede_chain_int_reif(array[int] of var int: X, var bool: b) =
  if length(X) > 0 then genet_precede([v | v in 1..ub_array(X)], X, b) else b endif;
