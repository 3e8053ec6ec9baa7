include "genet_graphs.mzn";

predicate fzn_dtree(array[int] of int: from, array[int] of int: to,
                    var int: r, array[int] of var bool: ns, array[int] of var bool: es) =
  genet_arborescence(from, to, r, ns, es);
