% Shorthands for the files that map the standard globals onto Genet's predicates.
include "genet_natives.mzn";

function int: genet_first(array[int] of var int: x) = if length(x) = 0 then 1 else min(index_set(x)) endif;

function array[int] of int: genet_ones(array[int] of var int: x) = [1 | i in index_set(x)];

function array[int] of var int: genet_starts(array[int] of var opt int: s) = [deopt(s[i]) | i in index_set(s)];

predicate genet_all_in(array[int] of var int: x, set of int: values) = forall (i in index_set(x)) (x[i] in values);

predicate genet_nonnegative(array[int] of var int: x) = forall (i in index_set(x)) (x[i] >= 0);

predicate genet_loads_between(array[int] of var int: x, array[int] of int: weights, array[int] of int: values,
                              array[int] of int: least, array[int] of int: most) =
  let { array[1..length(values)] of var 0..sum(weights): loads; } in
  forall (j in 1..length(values)) (loads[j] >= least[j] /\ loads[j] <= most[j]) /\
  genet_loads(x, weights, values, loads);

% A value that is in the chain twice must precede itself, so neither it nor any later one can occur.
predicate genet_precede_chain(array[int] of int: chain, array[int] of var int: x, var bool: holds) =
  let {
    int: distinct = min([length(chain)] ++ [i - 1 | i, j in index_set(chain) where i < j /\ chain[i] = chain[j]]);
  } in
  if distinct = length(chain) then
    genet_precede(chain, x, holds)
  else
    let { var bool: ordered; } in
    genet_precede(chain[1..distinct], x, ordered) /\
    (holds <-> ordered /\ forall (i in index_set(x), j in distinct + 1..length(chain)) (x[i] != chain[j]))
  endif;

% Where the two values first appear apart, it is `s` that is there.
predicate genet_precede_in_sets(int: s, int: t, array[int] of var set of int: x, var bool: holds) =
  genet_lex([t in x[i] | i in index_set(x)], [s in x[i] | i in index_set(x)], false, holds);

% The run of an automaton in which state 0 rejects for good.
predicate genet_accepts(array[int] of var int: x, int: states, set of int: symbols, array[int, int] of int: d, int: start,
                        set of int: accepting, var bool: holds) =
  let {
    array[int, int] of int: step = array2d(0..states, symbols, [0 | s in symbols] ++ array1d(d));
    array[int] of var int: known = [max(min(symbols), min(x[i], max(symbols))) | i in index_set(x)];
    array[0..length(x)] of var 0..states: run;
  } in
  run[0] = start /\ forall (i in 1..length(x)) (run[i] = step[run[i - 1], known[i]]) /\
  (holds <-> run[length(x)] in accepting /\ genet_all_in(x, symbols));
