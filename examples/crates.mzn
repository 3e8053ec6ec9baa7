% As few crates as possible, as a 0/1 matrix. The first two goods may not share one.
int: limit;
int: crates;
array[int] of int: weight;
set of int: Item = index_set(weight);

array[Item, 1..crates] of var 0..1: inside;
array[1..crates] of var 0..1: used;

constraint forall (i in Item) (sum(inside[i, ..]) = 1);
constraint forall (c in 1..crates) (sum (i in Item) (weight[i] * inside[i, c]) <= limit * used[c]);
constraint forall (c in 1..crates) (inside[1, c] + inside[2, c] <= 1);
solve minimize sum(used);
