include "genet_helpers.mzn";

predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y) = genet_lex(x, y, false, true);
