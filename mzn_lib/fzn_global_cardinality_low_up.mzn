include "genet_helpers.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: x, array[int] of int: cover, array[int] of int: lbound,
                                        array[int] of int: ubound) =
  genet_loads_between(x, genet_ones(x), cover, array1d(lbound), array1d(ubound));
