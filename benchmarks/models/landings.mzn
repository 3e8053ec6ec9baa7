% When, and on which runway, each plane lands. Planes on one runway keep a distance that depends on their weights.
int: runways;
array[int] of int: earliest;
array[int] of int: target;
array[int] of int: latest;
array[int] of int: weight;         % a class
array[int, int] of int: distance;  % by the classes of the leader and the follower

set of int: Plane = index_set(target);
array[Plane] of var min(earliest)..max(latest): time;
array[Plane] of var 1..runways: runway;

constraint forall (p in Plane) (time[p] in earliest[p]..latest[p]);
constraint forall (p, q in Plane where p < q) (
  runway[p] = runway[q] ->
  time[p] + distance[weight[p], weight[q]] <= time[q] \/ time[q] + distance[weight[q], weight[p]] <= time[p]
);
solve :: seq_search([int_search(time, smallest, indomain_min), int_search(runway, input_order, indomain_min)])
  minimize sum (p in Plane) (weight[p] * (max(0, target[p] - time[p]) + 2 * max(0, time[p] - target[p])));
