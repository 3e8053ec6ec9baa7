include "genet_helpers.mzn";

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: w) =
  genet_all_in(bin, index_set(load)) /\ genet_loads(bin, w, [b | b in index_set(load)], load);
