% How much of each product to make in each week, when a set-up costs money and time, and stock costs money.
array[int, int] of int: demand;  % by product and week
array[int] of int: setup_cost;
array[int] of int: setup_time;
array[int] of int: holding_cost;
int: hours;

set of int: Product = index_set_1of2(demand);
set of int: Week = index_set_2of2(demand);
array[Product, Week] of var 0..hours: made;
array[Product, Week] of var 0..1: is_set_up;
array[Product, 0..max(Week)] of var 0..sum(demand): stock;

constraint forall (p in Product) (stock[p, 0] = 0);
constraint forall (p in Product, w in Week) (
  stock[p, w] = stock[p, w - 1] + made[p, w] - demand[p, w] /\ made[p, w] <= sum(demand[p, w..]) * is_set_up[p, w]
);
constraint forall (w in Week) (sum (p in Product) (made[p, w] + setup_time[p] * is_set_up[p, w]) <= hours);
solve minimize sum (p in Product, w in Week) (setup_cost[p] * is_set_up[p, w] + holding_cost[p] * stock[p, w]);
