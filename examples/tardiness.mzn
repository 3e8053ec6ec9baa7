% One machine whose capacity changes over time, for least total tardiness. tardiness_data.py writes instances.
include "cumulative.mzn";

array[int] of int: duration;
array[int] of int: due;
array[int] of int: begins;    % of each period; the last lasts for ever
array[int] of int: capacity;  % in each period

set of int: Job = index_set(duration);
set of int: Period = index_set(begins);
int: horizon = max(begins) + sum(duration);
array[Period] of int: ends = begins[2..length(begins)] ++ [horizon];

array[Job] of var 0..horizon: start;

% What the machine lacks of its greatest capacity is taken up by a fixed task.
constraint cumulative(start ++ begins, duration ++ [ends[p] - begins[p] | p in Period],
                      [1 | j in Job] ++ [max(capacity) - capacity[p] | p in Period], max(capacity));
constraint forall (j in Job) (start[j] + duration[j] <= horizon);
solve minimize sum (j in Job) (max(0, start[j] + duration[j] - due[j]));
