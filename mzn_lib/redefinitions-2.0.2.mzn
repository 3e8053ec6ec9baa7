include "genet_helpers.mzn";

predicate symmetry_breaking_constraint(var bool: b :: promise_ctx_monotone) = genet_symmetry(b);
predicate symmetry_breaking_constraint_reif(var bool: b, var bool: holds) = holds <-> b;
predicate redundant_constraint(var bool: b) = b;

predicate array_var_bool_element_nonshifted(var int: idx, array[int] of var bool: x, var bool: c) =
  array_var_bool_element(idx + 1 - min(index_set(x)), array1d(x), c);
predicate array_var_int_element_nonshifted(var int: idx, array[int] of var int: x, var int: c) =
  genet_element(idx, genet_first(x), array1d(x), c);
predicate array_var_float_element_nonshifted(var int: idx, array[int] of var float: x, var float: c) =
  array_var_float_element(idx + 1 - min(index_set(x)), array1d(x), c);
predicate array_var_set_element_nonshifted(var int: idx, array[int] of var set of int: x, var set of int: c) =
  array_var_set_element(idx + 1 - min(index_set(x)), array1d(x), c);
