"""However a route's loads and times are spelled, its specialist knows them, and finds the best route by itself."""

import pytest
from commands import flatten, write
from hypothesis import given, settings
from solving import randoms, read

from fzn_genet.portfolio.structures import recognise
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.presolve.survey import Survey
from fzn_genet.search.complete import Complete

MAP = """include "globals.mzn";
set of int: Stop = 1..6;
array[Stop] of int: east; array[Stop] of int: north; array[Stop] of int: size; array[Stop] of int: opens;
function int: at(array[int] of int: place, int: node) = if node in Stop then place[node] else 0 endif;
array[Node, Node] of int: way =
  array2d(Node, Node, [1 + abs(at(east, a) - at(east, b)) + abs(at(north, a) - at(north, b)) | a, b in Node]);
array[Node] of var 0..200: time;
array[Node] of var 0..16: load;
constraint forall (i in Stop) (time[i] in opens[i]..opens[i] + 90);
"""
TWO_VANS = """set of int: Node = 1..10; set of int: Tail = 1..8; set of int: Head = Stop union 9..10;
array[Node] of var Node: next;
constraint circuit(next) /\\ next[9] = 8 /\\ next[10] = 7 /\\ forall (i in 7..8) (time[i] = 0 /\\ load[i] = 0);
solve minimize sum (i in Tail) (way[i, next[i]]);
"""
ONE_VAN = """set of int: Node = 1..7;
array[Node] of var Node: next;
constraint circuit(next) /\\ time[7] = 0;
solve minimize sum (i in Node) (way[i, next[i]]);
"""
ARCS = """set of int: Node = 1..7;
array[Node, Node] of var 0..1: x;
constraint forall (i in Node) (x[i, i] = 0) /\\ time[7] = 0 /\\ load[7] = 0 /\\ sum(x[7, ..]) <= 2;
constraint forall (i in Stop) (sum(x[i, ..]) = 1 /\\ sum(x[.., i]) = 1);
solve minimize sum (i, j in Node) (way[i, j] * x[i, j]);
"""
SPELLINGS = {
    "elements": TWO_VANS
    + """constraint forall (i in Tail) (
           time[next[i]] >= time[i] + way[i, next[i]] /\\ load[next[i]] = load[i] + at(size, i));""",
    "slack": TWO_VANS
    + """array[Tail] of var 0..200: wait;
         constraint forall (i in Tail) (time[next[i]] = time[i] + wait[i] + way[i, next[i]]);""",
    "implications": TWO_VANS
    + """constraint forall (i in Tail, j in Head where i != j) (
           next[i] = j -> time[j] >= time[i] + way[i, j] /\\ load[j] = load[i] + at(size, j));""",
    "predecessors": TWO_VANS
    + """array[Node] of var Node: last;
         constraint forall (i in Node) (next[last[i]] = i /\\ last[next[i]] = i);
         constraint forall (j in Head) (
           time[j] = max(at(opens, j), time[last[j]] + way[last[j], j]) /\\ load[j] = load[last[j]] + at(size, j));""",
    "pairs": TWO_VANS
    + """array[Node] of var 1..2: van;
         array[Tail] of int: change = size[1..3] ++ [-size[i] | i in 1..3] ++ [0, 0];
         constraint forall (k in 1..2) (van[6 + k] = k /\\ van[8 + k] = k);
         constraint forall (i in 1..3) (van[i] = van[i + 3] /\\ time[i] < time[i + 3]);
         constraint forall (i in Tail) (time[next[i]] >= time[i] + way[i, next[i]] /\\
                                        load[next[i]] = load[i] + change[i] /\\ van[next[i]] = van[i]);""",
    "guards": ONE_VAN + "constraint forall (i in Node) (next[i] != 7 -> time[next[i]] >= time[i] + way[i, next[i]]);",
    "arcs that imply": ARCS
    + "constraint forall (i in Node, j in Stop where i != j) (x[i, j] = 1 -> load[j] = load[i] + size[j]);",
    "arcs with big M": ARCS
    + """constraint forall (i in Node, j in Stop where i != j) (
           time[j] >= time[i] + way[i, j] - 300 * (1 - x[i, j]) /\\
           load[j] >= load[i] + size[j] - 30 * (1 - x[i, j]));""",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=settings.default.max_examples // 16)
@given(random=randoms)
def test_routes_are_known_whole(spelling, random, tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    ranges = {"east": (0, 6), "north": (0, 6), "size": (3, 5), "opens": (0, 60)}
    data = "".join(f"{name} = {[random.randint(*span) for _ in range(6)]};" for name, span in ranges.items())
    instance = read(flatten(folder, write(folder, "model.mzn", MAP + SPELLINGS[spelling] + data)))
    model = presolve(instance.model, spelling).model
    (routes,) = (each for each in recognise(Survey(model), make_plan(model)) if each.specialist == "ruin and recreate")
    engine, prover = routes.build(1), Complete(model, 1)
    costs = [solution[model.cost] for _ in range(5) if (solution := engine.run(1_000_000))]
    assert engine.appetite == 1
    assert all(solution[model.cost] >= costs[-1] for solution in iter(lambda: prover.run(10**9), None))
