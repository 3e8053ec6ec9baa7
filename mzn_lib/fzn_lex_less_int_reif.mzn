include "genet_helpers.mzn";

predicate fzn_lex_less_int_reif(array[int] of var int: x, array[int] of var int: y, var bool: c) =
  genet_lex(x, y, true, c);
