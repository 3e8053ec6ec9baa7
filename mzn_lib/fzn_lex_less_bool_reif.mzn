include "genet_helpers.mzn";

predicate fzn_lex_less_bool_reif(array[int] of var bool: x, array[int] of var bool: y, var bool: c) =
  genet_lex(x, y, true, c);
