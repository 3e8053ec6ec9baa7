include "genet_helpers.mzn";

predicate fzn_if_then_else_bool(array[int] of var bool: c, array[int] of bool: x, var bool: y) =
  genet_if_then_else(c, x, y);
