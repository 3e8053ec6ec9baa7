% A ward's roster: cover each shift, follow the rest rules, grant wishes, and share the nights fairly.
include "global_cardinality.mzn";
include "regular.mzn";

enum Shift = {Off, Early, Late, Night};
array[int, int] of int: needed;  % by day, for the three working shifts
array[int, int] of int: wish;    % by nurse and day: the number of a shift, or 0
array[int] of int: contract;     % shifts in the period

set of int: Day = index_set_1of2(needed);
set of int: Nurse = index_set(contract);
array[Nurse, Day] of var Shift: shift;

constraint forall (d in Day) (
  let { array[1..3] of var 0..card(Nurse): on_duty; } in
  global_cardinality(shift[.., d], [Early, Late, Night], on_duty) /\ forall (s in 1..3) (on_duty[s] >= needed[d, s])
);
% No early after a late; nights come in twos or threes, and are followed by two days off.
constraint forall (n in Nurse) (regular(enum2int(shift[n, ..]), 7, 4, [|
  1, 2, 3, 4 | 1, 2, 3, 4 | 1, 0, 3, 4 | 0, 0, 0, 5 | 7, 0, 0, 6 | 7, 0, 0, 0 | 1, 0, 0, 0
|], 1, 1..7));
constraint forall (n in Nurse, d in 1..card(Day) - 5) (exists (e in d..d + 5) (shift[n, e] = Off));

array[Nurse] of var int: worked = [count (d in Day) (shift[n, d] != Off) | n in Nurse];
array[Nurse] of var int: nights = [count (d in Day) (shift[n, d] = Night) | n in Nurse];
var int: refused = count (n in Nurse, d in Day where wish[n, d] > 0) (shift[n, d] != to_enum(Shift, wish[n, d]));
var int: split_weekends = count (n in Nurse, d in Day where d mod 7 = 6) ((shift[n, d] = Off) != (shift[n, d + 1] = Off));
solve minimize 3 * refused + 5 * split_weekends + 4 * sum (n in Nurse) (abs(worked[n] - contract[n]))
  + 10 * (max(nights) - min(nights));
