% Routes over successors with time windows. Customers 1 and 2 are rivals, and 3 must be served before 4.
include "circuit.mzn";

int: customers;
int: vehicles;
int: capacity;
array[1..customers] of int: demand;
array[0..customers, 0..customers] of int: distance;
array[1..customers] of int: deadline;
set of int: Node = 1..customers + vehicles;
function int: place(int: node) = if node <= customers then node else 0 endif;
array[Node, Node] of int: travel = array2d(Node, Node, [distance[place(a), place(b)] | a, b in Node]);

array[Node] of var Node: next;
array[Node] of var 0..capacity: load;
array[Node] of var 0..max(deadline) + max(distance): arrival;
array[Node] of var 1..vehicles: vehicle;

constraint circuit(next);
constraint forall (c in 1..customers) (
  load[next[c]] >= load[c] + demand[c] /\ arrival[next[c]] >= arrival[c] + travel[c, next[c]] /\ arrival[c] <= deadline[c]
);
constraint forall (v in 1..vehicles) (
  arrival[next[customers + v]] >= travel[customers + v, next[customers + v]] /\ vehicle[customers + v] = v
);
constraint forall (n in Node) (next[n] <= customers -> vehicle[next[n]] = vehicle[n]);
constraint vehicle[1] != vehicle[2] /\ arrival[3] < arrival[4];
solve minimize sum (n in Node) (travel[n, next[n]]);
