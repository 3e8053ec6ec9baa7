include "genet_helpers.mzn";

predicate fzn_lex_lesseq_int_reif(array[int] of var int: x, array[int] of var int: y, var bool: c) =
  genet_lex(x, y, false, c);
