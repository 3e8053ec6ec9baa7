% Weighted partial MaxSAT. A clause is a set of signed variable numbers.
int: n_vars;
int: n_hard;
int: n_soft;
array[1..n_hard] of set of int: hard;
array[1..n_soft] of set of int: soft;
array[1..n_soft] of int: weight;

array[1..n_vars] of var bool: truth;

predicate satisfied(set of int: literals) =
  clause([truth[v] | v in literals where v > 0], [truth[-v] | v in literals where v < 0]);

constraint forall (literals in hard) (satisfied(literals));
solve minimize sum (k in 1..n_soft) (weight[k] * (not satisfied(soft[k])));
