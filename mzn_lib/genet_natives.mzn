% The predicates that Genet reads beside the FlatZinc builtins.
% FlatZinc arrays are flat and start at 1, so index sets travel as `first` and `columns` arguments.

predicate genet_all_different(array[int] of var int: x, set of int: except);
predicate genet_circuit(array[int] of var int: x, int: first);
predicate genet_subcircuit(array[int] of var int: x, int: first);
predicate genet_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate genet_table(array[int] of var int: x, array[int] of int: tuples);
predicate genet_regular(array[int] of var int: x, int: first_symbol, int: symbols, array[int] of int: transitions,
                        int: start, set of int: accepting);

% loads[j] is the total weight of the x[i] that equal values[j].
predicate genet_loads(array[int] of var int: x, array[int] of int: weights, array[int] of int: values,
                      array[int] of var int: loads);
predicate genet_count(array[int] of var int: x, var int: value, var int: count);
predicate genet_nvalue(array[int] of var int: x, var int: count);

predicate genet_cumulative(array[int] of var int: starts, array[int] of var int: durations,
                           array[int] of var int: demands, var int: capacity);
% Of any two present tasks, one ends by the time that the other starts.
predicate genet_disjunctive(array[int] of var int: starts, array[int] of var int: durations,
                            array[int] of var bool: present);
predicate genet_diffn(array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx,
                      array[int] of var int: dy);

predicate genet_connected(array[int] of int: from, array[int] of int: to, array[int] of var bool: nodes,
                          array[int] of var bool: edges);

predicate genet_element(var int: index, int: first, array[int] of var int: entries, var int: result);
predicate genet_element_2d(var int: row, int: first_row, var int: column, int: first_column, int: columns,
                           array[int] of var int: entries, var int: result);
predicate genet_if_then_else(array[int] of var bool: conditions, array[int] of var int: branches, var int: result);

predicate genet_lex(array[int] of var int: x, array[int] of var int: y, bool: strict, var bool: holds);
predicate genet_increasing(array[int] of var int: x, bool: strict, var bool: holds);
predicate genet_precede(array[int] of int: chain, array[int] of var int: x, var bool: holds);

% Exact search requires `holds`; local search may ignore it.
predicate genet_symmetry(var bool: holds);
