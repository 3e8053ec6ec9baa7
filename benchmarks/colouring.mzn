% Colours a graph's nodes so that no edge joins two of one colour.
int: n;
int: m;
int: k;
array[1..m, 1..2] of 1..n: edge;

array[1..n] of var 1..k: colour;

constraint forall (e in 1..m) (colour[edge[e, 1]] != colour[edge[e, 2]]);
