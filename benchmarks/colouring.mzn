% Colours a graph's nodes so that no edge joins two of one colour.
int: n;
int: k;
array[int, 1..2] of 1..n: edge;

array[1..n] of var 1..k: colour;

constraint forall (e in index_set_1of2(edge)) (colour[edge[e, 1]] != colour[edge[e, 2]]);
