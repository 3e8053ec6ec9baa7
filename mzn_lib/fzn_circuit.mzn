include "genet_helpers.mzn";

predicate fzn_circuit(array[int] of var int: x) = genet_all_in(x, index_set(x)) /\ genet_circuit(x, genet_first(x));
