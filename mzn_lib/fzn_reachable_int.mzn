include "genet_graphs.mzn";

predicate fzn_reachable(int: N, int: E, array[int] of int: from, array[int] of int: to,
                        var int: r, array[int] of var bool: ns, array[int] of var bool: es) =
  ns[r] /\ genet_one_piece(from, to, ns, es);
