% Jobs to people with limited hours, as a 0/1 matrix.
int: people;
int: jobs;
array[1..people, 1..jobs] of int: fee;
array[1..people, 1..jobs] of int: hours;
array[1..people] of int: available;

array[1..people, 1..jobs] of var 0..1: does;

constraint forall (j in 1..jobs) (sum (p in 1..people) (does[p, j]) = 1);
constraint forall (p in 1..people) (sum (j in 1..jobs) (hours[p, j] * does[p, j]) <= available[p]);
solve minimize sum (p in 1..people, j in 1..jobs) (fee[p, j] * does[p, j]);
