"""An exchange swaps a stretch of two rows, or of two columns, in all the arrays that have them."""

import re
from itertools import combinations
from random import Random

import numpy as np
import pytest
from commands import flatten, write
from fzn_genet.search.inspection import NetworkInspector
from solving import read

from fzn_genet.presolve.passes import make_plan, presolve

ROSTERS = {
    "numbers": """array[1..4, 1..5] of var 0..2: shift; array[1..4, 1..5] of var 0..2: ward;
                  constraint forall (d in 1..5) (exists (n in 1..4) (shift[n, d] = 1 /\\ ward[n, d] = 2));""",
    "flags": """array[1..4, 1..5, 0..2] of var 0..1: on;
                constraint forall (n in 1..4, d in 1..5) (sum(on[n, d, ..]) = 1);
                constraint forall (s in 0..2) (
                  forall (d in 1..5) (sum(on[.., d, s]) <= 2) /\\ forall (n in 1..4) (sum(on[n, .., s]) <= 3));""",
}


def swaps(table, axis, across):
    for a, b in combinations(range(table.shape[axis]), 2):
        for first, last in combinations(range(table.shape[across] + 1), 2):
            swapped = table.copy()
            view = np.moveaxis(swapped, (axis, across), (0, 1))
            view[[a, b], first:last] = view[[b, a], first:last]
            yield swapped


@pytest.mark.parametrize(("roster", "axes"), [("numbers", {0: 1, 1: 0}), ("flags", {0: 1, 1: 0, 2: 1})])
def test_exchanges_swap_stretches(roster, axes, tmp_path):
    instance = read(flatten(tmp_path, write(tmp_path, "model.mzn", ROSTERS[roster])))
    reduction, random, used = presolve(instance.model, roster), Random(1), set()
    network = NetworkInspector(make_plan(reduction.model), 1)

    def table():
        text = instance.output.render(reduction.restore(network.solution())).decode()
        arrays = [np.fromstring(cells, int, sep=",").reshape(4, 5, -1) for cells in re.findall(r"\[(.*)\]", text)]
        return np.concatenate(arrays, axis=2)

    for _ in range(100):
        network.make([(var, random.randint(0, 2)) for var in network.domains()])
        before = table()
        network.exchange(random.choice(list(network.domains())), random.randrange(len(axes)), random.randrange(60))
        after = table()
        along = {axis for axis in axes if any(np.array_equal(after, each) for each in swaps(before, axis, axes[axis]))}
        assert along or np.array_equal(after, before)
        used |= along if len(along) == 1 else set()
    assert used == set(axes)
