include "genet_helpers.mzn";

predicate fzn_subcircuit(array[int] of var int: x) =
  genet_all_in(x, index_set(x)) /\ genet_subcircuit(x, genet_first(x));
