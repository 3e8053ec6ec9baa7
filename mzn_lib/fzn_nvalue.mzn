include "genet_helpers.mzn";

predicate fzn_nvalue(var int: n, array[int] of var int: x) = genet_nvalue(x, n);
