include "genet_helpers.mzn";

predicate fzn_value_precede_int_reif(int: s, int: t, array[int] of var int: x, var bool: b) =
  genet_precede_chain([s, t], x, b);
