include "genet_helpers.mzn";

predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts) =
  genet_loads(x, genet_ones(x), cover, counts);
