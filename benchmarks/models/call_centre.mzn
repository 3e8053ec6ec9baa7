% How many agents start each pattern of work, so that every half hour is covered at the least cost.
array[int] of int: calls;            % agents needed in each half hour
array[int] of set of int: covers;    % by pattern
array[int] of int: wage;
int: most_patterns;

set of int: Pattern = index_set(wage);
array[Pattern] of var 0..max(calls): agents;

constraint forall (t in index_set(calls)) (sum (p in Pattern where t in covers[p]) (agents[p]) >= calls[t]);
constraint count (p in Pattern) (agents[p] > 0) <= most_patterns;
solve minimize sum (p in Pattern) (wage[p] * agents[p]);
