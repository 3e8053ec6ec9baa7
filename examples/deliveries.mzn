% Vehicle routes over predecessors. The nodes after the customers are copies of the depot, one for each vehicle.
include "circuit.mzn";

int: customers;
int: vehicles;
int: capacity;
array[1..customers] of int: demand;
array[0..customers, 0..customers] of int: distance;  % 0 is the depot
set of int: Node = 1..customers + vehicles;
function int: place(int: node) = if node <= customers then node else 0 endif;

array[Node] of var Node: previous;
array[Node] of var 0..capacity: delivered;

constraint circuit(previous);
constraint forall (c in 1..customers) (delivered[c] = delivered[previous[c]] + demand[c]);
constraint forall (d in customers + 1..customers + vehicles) (delivered[d] = 0);
solve minimize sum (n in Node) ([distance[place(m), place(n)] | m in Node][previous[n]]);
