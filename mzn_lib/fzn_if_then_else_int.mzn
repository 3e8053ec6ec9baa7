include "genet_helpers.mzn";

predicate fzn_if_then_else_int(array[int] of var bool: c, array[int] of int: x, var int: y) =
  genet_if_then_else(c, x, y);
