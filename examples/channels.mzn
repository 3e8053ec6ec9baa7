% As few distinct radio channels as possible, when the masts of each group must all differ.
include "all_different.mzn";
include "nvalue_fn.mzn";

int: masts;
array[int] of set of 1..masts: groups;

array[1..masts] of var 1..masts: channel;

constraint forall (group in groups) (all_different([channel[m] | m in group]));
solve minimize nvalue(channel);
