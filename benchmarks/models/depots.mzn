% Which depots to open, and which one serves each shop.
array[int] of int: rent;
array[int] of int: capacity;
array[int] of int: demand;
array[int, int] of int: haulage;  % by shop and depot

set of int: Depot = index_set(rent);
set of int: Shop = index_set(demand);
array[Depot] of var bool: is_open;
array[Shop] of var Depot: supplier;

constraint forall (s in Shop) (is_open[supplier[s]]);
constraint forall (d in Depot) (sum (s in Shop where supplier[s] = d) (demand[s]) <= capacity[d]);
solve :: int_search(supplier, first_fail, indomain_min)
  minimize sum (d in Depot) (rent[d] * is_open[d]) + sum (s in Shop) (haulage[s, supplier[s]]);
