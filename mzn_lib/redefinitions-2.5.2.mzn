include "genet_helpers.mzn";

function var int: genet_flat_index(var int: row, var int: column, set of int: rows, set of int: columns) =
  (row - min(rows)) * card(columns) + column - min(columns) + 1;

predicate array_var_int_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var int: x, var int: c) =
  genet_element_2d(idx1, min(index_set_1of2(x)), idx2, min(index_set_2of2(x)), card(index_set_2of2(x)), array1d(x), c);
predicate array_var_bool_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var bool: x,
                                              var bool: c) =
  array_var_bool_element(genet_flat_index(idx1, idx2, index_set_1of2(x), index_set_2of2(x)), array1d(x), c);
predicate array_var_float_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var float: x,
                                               var float: c) =
  array_var_float_element(genet_flat_index(idx1, idx2, index_set_1of2(x), index_set_2of2(x)), array1d(x), c);
predicate array_var_set_element2d_nonshifted(var int: idx1, var int: idx2, array[int, int] of var set of int: x,
                                             var set of int: c) =
  array_var_set_element(genet_flat_index(idx1, idx2, index_set_1of2(x), index_set_2of2(x)), array1d(x), c);
