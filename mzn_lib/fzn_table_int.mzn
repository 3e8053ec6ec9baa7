include "genet_helpers.mzn";

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) = genet_table(x, array1d(t));
