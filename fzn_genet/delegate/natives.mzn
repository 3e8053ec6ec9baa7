% Genet's predicates in terms of the standard globals, so that a delegate's own library can take them.
% A paragraph is left out if none of its predicates is called, which makes compiling quicker.
% Files are included singly, because globals.mzn does not compile with MiniZinc 2.6 and Gecode 6.2.

bool: genet_obeys_symmetry;

function array[int] of var int: genet_from(int: first, array[int] of var int: x) =
  array1d(first..first + length(x) - 1, x);

test genet_is_true(var bool: b) = if is_fixed(b) then fix(b) else false endif;

predicate genet_symmetry(var bool: holds) = genet_obeys_symmetry -> holds;

include "all_different.mzn";
include "alldifferent_except.mzn";
predicate genet_all_different(array[int] of var int: x, set of int: except) =
  if card(except) = 0 then all_different(x) else alldifferent_except(x, except) endif;

include "circuit.mzn";
predicate genet_circuit(array[int] of var int: x, int: first) =
  if length(x) = 0 then true else circuit([node - first + 1 | node in x]) endif;

include "subcircuit.mzn";
predicate genet_subcircuit(array[int] of var int: x, int: first) =
  if length(x) = 0 then true else subcircuit([node - first + 1 | node in x]) endif;

include "inverse.mzn";
predicate genet_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first) =
  if length(f) + length(g) = 0 then true
  else inverse([j - g_first + 1 | j in f], [i - f_first + 1 | i in g]) endif;

include "table.mzn";
predicate genet_table(array[int] of var int: x, array[int] of int: tuples) =
  if length(x) = 0 then true
  elseif length(tuples) = 0 then false
  elseif length(x) = 1 then x[1] in array2set(tuples)
  else table(x, array2d(1..length(tuples) div length(x), index_set(x), tuples)) endif;

include "regular.mzn";
predicate genet_regular(array[int] of var int: x, int: first_symbol, int: symbols, array[int] of int: transitions,
                        int: start, set of int: accepting) =
  let { int: states = length(transitions) div symbols; } in
  if length(x) = 0 then start in accepting
  elseif length(x) = 1 then  % Chuffed crashes on that
    x[1] in {first_symbol + k - 1 | k in 1..symbols where transitions[(start - 1) * symbols + k] in accepting diff {0}}
  else regular([symbol - first_symbol + 1 | symbol in x], states, symbols, array2d(1..states, 1..symbols, transitions),
               start, accepting intersect 1..states) endif;

include "bin_packing_load.mzn";
include "global_cardinality.mzn";
predicate genet_loads(array[int] of var int: x, array[int] of int: weights, array[int] of int: values,
                      array[int] of var int: loads) =
  if length(x) = 0 \/ length(values) = 0 then
    forall (load in loads) (load = 0)
  elseif forall (weight in weights) (weight = 1) /\ card(array2set(values)) = length(values) then
    global_cardinality(x, values, loads)
  elseif min(weights) >= 0 /\ values = [v | v in min(values)..min(values) + length(values) - 1] /\
         lb_array(x) >= min(values) /\ ub_array(x) <= max(values) then
    bin_packing_load(loads, [bin - min(values) + 1 | bin in x], weights)
  else
    forall (j in index_set(values)) (loads[j] = sum (i in index_set(x)) (weights[i] * (x[i] = values[j])))
  endif;

include "count_eq.mzn";
predicate genet_count(array[int] of var int: x, var int: value, var int: total) = count_eq(x, value, total);

include "nvalue.mzn";
predicate genet_nvalue(array[int] of var int: x, var int: total) =
  if length(x) = 0 then total = 0 else nvalue(total, x) endif;

include "cumulative.mzn";
% Gecode 6.2 fails on a demand above the capacity even if the task takes no time, so such a demand is switched off.
predicate genet_cumulative(array[int] of var int: starts, array[int] of var int: durations,
                           array[int] of var int: demands, var int: capacity) =
  forall (size in durations ++ demands) (size >= 0) /\
  cumulative(starts, durations, [
    if lb(durations[i]) <= 0 /\ ub(demands[i]) > lb(capacity) then demands[i] * (durations[i] > 0) else demands[i] endif
  | i in index_set(starts)], capacity);

include "cumulative.mzn";
include "disjunctive_strict.mzn";
predicate genet_disjunctive(array[int] of var int: starts, array[int] of var int: durations,
                            array[int] of var bool: present) =
  forall (duration in durations) (duration >= 0) /\
  if forall (i in index_set(starts)) (genet_is_true(present[i]) /\ lb(durations[i]) > 0) then
    disjunctive_strict(starts, durations)
  else
    cumulative(starts, durations, present, 1) /\  % solvers disagree on where a task of no length may be
    forall (i in index_set(starts) where lb(durations[i]) <= 0 /\ ub(bool2int(present[i])) > 0, j in index_set(starts) where i != j) (
      present[i] /\ present[j] -> starts[i] + durations[i] <= starts[j] \/ starts[j] + durations[j] <= starts[i]
    )
  endif;

include "diffn.mzn";
predicate genet_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx,
                      array[int] of var int: dy) =
  if length(x) > 1 /\ forall (size in dx ++ dy) (lb(size) > 0) then
    diffn(x, y, dx, dy)
  else  % solvers disagree on what an empty box may touch
    forall (i, j in index_set(x) where i < j) (
      x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]
    )
  endif;

include "reachable.mzn";
% Not by `connected`, since Chuffed's own lets nodes without edges through.
predicate genet_connected(array[int] of int: from, array[int] of int: to, array[int] of var bool: nodes,
                          array[int] of var bool: edges) =
  let { var index_set(nodes): root; } in
  forall (n in index_set(nodes)) (nodes[n] -> root <= n) /\
  dreachable(length(nodes), 2 * length(edges), from ++ to, to ++ from, root, nodes, edges ++ edges);

predicate genet_element(var int: index, int: first, array[int] of var int: entries, var int: result) =
  result = genet_from(first, entries)[index];

predicate genet_element_2d(var int: row, int: first_row, var int: column, int: first_column, int: columns,
                           array[int] of var int: entries, var int: result) =
  result = array2d(first_row..first_row + length(entries) div columns - 1, first_column..first_column + columns - 1,
                   entries)[row, column];

predicate genet_if_then_else(array[int] of var bool: conditions, array[int] of var int: branches, var int: result) =
  if_then_else(conditions, branches, result);

include "lex_less.mzn";
include "lex_lesseq.mzn";
predicate genet_lex(array[int] of var int: x, array[int] of var int: y, bool: strict, var bool: holds) =
  if genet_is_true(holds) then
    if strict then lex_less(x, y) else lex_lesseq(x, y) endif
  else
    let { int: n = min(length(x), length(y)); array[1..n + 1] of var bool: rest; } in
    holds = rest[1] /\ rest[n + 1] = (length(x) + strict <= length(y)) /\
    forall (i in 1..n) (rest[i] = (x[i] < y[i] \/ x[i] = y[i] /\ rest[i + 1]))
  endif;

include "increasing.mzn";
predicate genet_increasing(array[int] of var int: x, bool: strict, var bool: holds) =
  if genet_is_true(holds) /\ not strict then increasing(x)
  else holds = forall (i in 2..length(x)) (x[i - 1] + strict <= x[i]) endif;

include "value_precede_chain.mzn";
predicate genet_precede(array[int] of int: chain, array[int] of var int: x, var bool: holds) =
  if length(chain) < 2 \/ length(x) = 0 then
    holds
  elseif genet_is_true(holds) then
    value_precede_chain(chain, x)
  else
    let {
      array[int] of var int: rank = [sum (k in index_set(chain)) (k * (value = chain[k])) | value in x];
      array[0..length(x)] of var 0..length(chain): highest;
    } in
    highest[0] = 0 /\ forall (i in index_set(x)) (highest[i] = max(highest[i - 1], rank[i])) /\
    holds = forall (i in index_set(x)) (rank[i] <= highest[i - 1] + 1)
  endif;

% MiniZinc orders sets as their sorted lists, and Gecode's own set_le does not.
predicate genet_set_order(var set of int: x, var set of int: y, bool: strict, var bool: holds) =
  let {
    array[int] of int: values = [v | v in ub(x) union ub(y)];
    int: n = length(values);
    array[1..n + 1] of var bool: rest;
  } in
  holds = rest[1] /\ rest[n + 1] = (not strict) /\
  forall (i in 1..n) (
    rest[i] = if (values[i] in x) = (values[i] in y) then rest[i + 1]
              elseif values[i] in x then exists (j in i + 1..n) (values[j] in y)
              else not exists (j in i + 1..n) (values[j] in x) endif
  );
predicate genet_set_le(var set of int: x, var set of int: y) = genet_set_order(x, y, false, true);
predicate genet_set_lt(var set of int: x, var set of int: y) = genet_set_order(x, y, true, true);
predicate genet_set_le_reif(var set of int: x, var set of int: y, var bool: b) = genet_set_order(x, y, false, b);
predicate genet_set_lt_reif(var set of int: x, var set of int: y, var bool: b) = genet_set_order(x, y, true, b);

% MiniZinc 2.6 refutes an equation of two sets that have no possible member in common, though both may be empty.
% A solver without set variables gets the operators only as functions.
predicate genet_set_eq(var set of int: x, var set of int: y) = x subset y /\ y subset x;
predicate genet_set_union(var set of int: x, var set of int: y, var set of int: z) = genet_set_eq(z, x union y);
predicate genet_set_intersect(var set of int: x, var set of int: y, var set of int: z) = genet_set_eq(z, x intersect y);
predicate genet_set_diff(var set of int: x, var set of int: y, var set of int: z) = genet_set_eq(z, x diff y);
predicate genet_set_symdiff(var set of int: x, var set of int: y, var set of int: z) = genet_set_eq(z, x symdiff y);

% MiniZinc 2.9 aborts on a direct call of int2float.
predicate genet_int2float(var int: x, var float: y) = y = int2float(x);
