% Vehicle routes over 0/1 arcs, with Miller-Tucker-Zemlin rows for the loads.
int: customers;
int: vehicles;
int: capacity;
array[1..customers] of int: demand;
array[0..customers, 0..customers] of int: distance;

array[0..customers, 0..customers] of var bool: drives;
array[1..customers] of var 0..capacity: load;

constraint forall (i in 0..customers) (not drives[i, i]);
constraint forall (c in 1..customers) (
  sum (i in 0..customers) (drives[i, c]) = 1 /\ sum (j in 0..customers) (drives[c, j]) = 1 /\ load[c] >= demand[c]
);
constraint sum (c in 1..customers) (drives[0, c]) <= vehicles;
constraint forall (i, j in 1..customers where i != j) (load[j] >= load[i] + demand[j] - capacity * (1 - drives[i, j]));
solve minimize sum (i, j in 0..customers) (distance[i, j] * drives[i, j]);
