include "genet_helpers.mzn";

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) = genet_table(x, array1d(t));
