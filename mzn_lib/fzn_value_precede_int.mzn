include "genet_helpers.mzn";

predicate fzn_value_precede_int(int: s, int: t, array[int] of var int: x) = genet_precede_chain([s, t], x, true);
