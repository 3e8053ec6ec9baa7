% Cut the panels from as short a length of fabric as possible. Those without a grain may be turned.
include "diffn.mzn";

int: width;
array[int, 1..2] of int: size;
set of int: Panel = index_set_1of2(size);
set of Panel: turnable;

array[Panel] of var 0..width: x;
array[Panel] of var 0..sum(size): y;
array[Panel] of var 1..2: side;
array[Panel] of var int: across = [size[p, side[p]] | p in Panel];
array[Panel] of var int: along = [size[p, 3 - side[p]] | p in Panel];

constraint forall (p in Panel diff turnable) (side[p] = 1);
constraint forall (p in Panel) (x[p] + across[p] <= width);
constraint diffn(x, y, across, along);
solve minimize max (p in Panel) (y[p] + along[p]);
