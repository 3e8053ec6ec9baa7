include "genet_helpers.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  genet_all_in(f, index_set(invf)) /\ genet_all_in(invf, index_set(f)) /\
  genet_inverse(f, genet_first(f), invf, genet_first(invf));
