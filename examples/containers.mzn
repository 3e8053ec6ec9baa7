% As few containers as possible, when some goods may not travel together.
include "bin_packing_load.mzn";

int: limit;
array[int] of int: weight;
array[int, 1..2] of int: clash;
set of int: Item = index_set(weight);

array[Item] of var Item: container;
array[Item] of var 0..limit: load;

constraint bin_packing_load(load, container, weight);
constraint forall (k in index_set_1of2(clash)) (container[clash[k, 1]] != container[clash[k, 2]]);
solve minimize sum (c in Item) (load[c] > 0);
