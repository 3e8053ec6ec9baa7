include "genet_helpers.mzn";

predicate fzn_bin_packing(int: c, array[int] of var int: bin, array[int] of int: w) =
  let { array[int] of int: bins = if length(bin) = 0 then [] else [b | b in dom_array(bin)] endif; } in
  genet_loads_between(bin, w, bins, [0 | b in bins], [c | b in bins]);
