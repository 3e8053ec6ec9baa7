% An absent task starts at 0, unless the user has switched that off. Written so, presolve sees whose start it shares.
predicate fzn_alternative(var opt int: s0, var int: d0, array[int] of var opt int: s, array[int] of var int: d) =
  sum (i in index_set(s)) (occurs(s[i])) = occurs(s0) /\ d0 = sum (i in index_set(s)) (occurs(s[i]) * d[i]) /\
  forall (i in index_set(s)) (
    if mzn_check_absent_zero() then
      deopt(s[i]) = if occurs(s[i]) then deopt(s0) else 0 endif
    else
      occurs(s[i]) -> deopt(s[i]) = deopt(s0)
    endif
  );
