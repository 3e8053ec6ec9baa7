include "genet_helpers.mzn";

predicate fzn_value_precede_chain_int(array[int] of int: T, array[int] of var int: X) =
  genet_precede_chain(array1d(T), X, true);
