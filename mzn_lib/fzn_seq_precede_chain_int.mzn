include "genet_helpers.mzn";

predicate fzn_seq_precede_chain_int(array[int] of var int: X) =
  if length(X) > 0 then genet_precede([v | v in 1..ub_array(X)], X, true) else true endif;
