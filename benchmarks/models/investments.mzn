% Which projects to fund, and in which year, within each year's budget and staff. Some need others to be done first.
array[int] of int: worth;
array[int, 1..3] of int: spend;  % in each year of the project
array[int] of int: staff;
array[int, 1..2] of int: before;
array[int] of int: budget;       % by year
int: people;

set of int: Project = index_set(worth);
set of int: Year = index_set(budget);
set of int: Start = 1..max(Year) - 2;
array[Project, Start] of var 0..1: starts;

constraint forall (p in Project) (sum(starts[p, ..]) <= 1);
constraint forall (y in Year) (
  sum (p in Project, s in Start where y - s in 0..2) (spend[p, y - s + 1] * starts[p, s]) <= budget[y] /\
  sum (p in Project, s in Start where y - s in 0..2) (staff[p] * starts[p, s]) <= people
);
constraint forall (k in index_set_1of2(before), s in Start) (
  starts[before[k, 2], s] <= sum (t in 1..s - 1) (starts[before[k, 1], t])
);
solve maximize sum (p in Project, s in Start) (worth[p] * (21 - s) div 20 * starts[p, s]);
