% The cheapest stations that reach every district. With `rivals`, at most one of those may be built.
int: sites;
array[1..sites] of int: price;
array[int] of set of 1..sites: reached_from;
set of 1..sites: rivals;

array[1..sites] of var 0..1: built;

constraint forall (district in reached_from) (sum (s in district) (built[s]) >= 1);
constraint sum (s in rivals) (built[s]) <= 1;
solve minimize sum (s in 1..sites) (price[s] * built[s]);
