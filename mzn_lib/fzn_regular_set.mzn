include "genet_helpers.mzn";

predicate fzn_regular_set(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                          set of int: F) =
  genet_all_in(x, S) /\ genet_regular(x, min(S), card(S), array1d(d), q0, F);

predicate fzn_regular(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                      set of int: F) =
  fzn_regular_set(x, Q, S, d, q0, F);
