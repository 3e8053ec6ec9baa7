include "genet_helpers.mzn";

predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
  genet_all_in(x, 1..S) /\ genet_regular(x, 1, S, array1d(d), q0, F);
