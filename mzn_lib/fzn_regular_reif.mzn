include "genet_helpers.mzn";

predicate fzn_regular_reif(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F,
                           var bool: b) =
  genet_accepts(x, Q, 1..S, d, q0, F, b);
