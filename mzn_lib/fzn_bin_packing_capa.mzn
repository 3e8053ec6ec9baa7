include "genet_helpers.mzn";

predicate fzn_bin_packing_capa(array[int] of int: c, array[int] of var int: bin, array[int] of int: w) =
  genet_all_in(bin, index_set(c)) /\
  genet_loads_between(bin, w, [b | b in index_set(c)], [0 | b in index_set(c)], array1d(c));
