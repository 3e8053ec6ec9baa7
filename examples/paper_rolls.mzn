% Cut the orders from as few rolls as possible.
int: roll;
int: rolls;
array[int] of int: width;
array[int] of int: ordered;
set of int: Order = index_set(width);

array[1..rolls] of var bool: used;
array[1..rolls, Order] of var 0..max(ordered): pieces;

constraint forall (o in Order) (sum(pieces[.., o]) >= ordered[o]);
constraint forall (r in 1..rolls) (sum (o in Order) (width[o] * pieces[r, o]) <= roll * used[r]);
solve minimize sum(used);
