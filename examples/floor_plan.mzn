% Departments to rooms, for the least walking. With `apart`, the first two may not be close.
include "all_different.mzn";

int: rooms;
array[1..rooms, 1..rooms] of int: trips;
array[1..rooms, 1..rooms] of int: distance;
int: apart;

array[1..rooms] of var 1..rooms: room;

constraint all_different(room);
constraint distance[room[1], room[2]] >= apart;
solve minimize sum (a, b in 1..rooms where a < b) ((trips[a, b] + trips[b, a]) * distance[room[a], room[b]]);
