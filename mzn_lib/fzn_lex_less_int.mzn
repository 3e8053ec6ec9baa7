include "genet_helpers.mzn";

predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y) = genet_lex(x, y, true, true);
