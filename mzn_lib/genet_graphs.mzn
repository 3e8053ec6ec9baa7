% The graph globals in terms of genet_connected.
include "genet_natives.mzn";

predicate genet_one_piece(array[int] of int: from, array[int] of int: to, array[int] of var bool: ns,
                          array[int] of var bool: es) =
  let { int: shift = if length(ns) = 0 then 0 else 1 - min(index_set(ns)) endif; } in
  genet_connected([node + shift | node in from], [node + shift | node in to], array1d(ns), array1d(es));

predicate genet_arborescence(array[int] of int: from, array[int] of int: to, var int: root, array[int] of var bool: ns,
                             array[int] of var bool: es) =
  ns[root] /\ genet_one_piece(from, to, ns, es) /\ sum(es) = sum(ns) - 1 /\
  forall (n in index_set(ns)) (sum (e in index_set(to) where to[e] = n) (es[e]) + (root = n) = ns[n]);
