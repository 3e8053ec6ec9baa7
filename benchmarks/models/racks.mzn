% Configures racks: each is one of the models on sale, and holds cards within its slots and its power.
include "table.mzn";

int: racks;
array[int, 1..3] of int: on_sale;  % power, slots and price; the first is no rack at all
array[int] of int: draw;           % by type of card
array[int] of int: wanted;
array[int, 1..2] of int: apart;    % types that must not share a rack

set of int: Rack = 1..racks;
set of int: Card = index_set(draw);
array[Rack] of var int: power;
array[Rack] of var int: slots;
array[Rack] of var int: price;
array[Rack, Card] of var 0..max(on_sale[.., 2]): cards;

constraint forall (r in Rack) (
  table([power[r], slots[r], price[r]], on_sale) /\
  sum(cards[r, ..]) <= slots[r] /\ sum (c in Card) (draw[c] * cards[r, c]) <= power[r] /\
  forall (p in index_set_1of2(apart)) (cards[r, apart[p, 1]] = 0 \/ cards[r, apart[p, 2]] = 0)
);
constraint forall (c in Card) (sum(cards[.., c]) = wanted[c]);
constraint symmetry_breaking_constraint(forall (r in 2..racks) (price[r - 1] >= price[r]));
solve minimize sum(price);
