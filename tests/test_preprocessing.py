"""Each level removes something that the level before it leaves."""

from itertools import pairwise

from fzn_genet.core.options import Settings
from fzn_genet.flatzinc.reader import parse
from fzn_genet.portfolio.incumbent import Incumbent
from fzn_genet.portfolio.stage import Stage

MODEL = b"""
var 1..9: a; var 1..9: b; var 1..9: c;
var {1,3}: d; var {1,3}: e; var 1..3: f;
var 1..2: g; var 1..2: h; var 1..3: i;
var {1,3}: j; var {1,3}: k; var 0..4: l;
constraint int_lt(a, b); constraint int_lt(b, c);
constraint genet_all_different([d, e, f], {});
constraint int_ne(g, h); constraint int_ne(g, i); constraint int_ne(h, i);
constraint int_ne(j, k); constraint int_ne(j, l); constraint int_ne(k, l);
solve satisfy;
"""


def values_left(level):
    instance = parse(MODEL, "test.fzn")
    model = Stage(instance.model, None, Settings(preprocess=level), Incumbent(instance, 1, print), print).model
    return sum(high - low for var in range(len(model)) for low, high in model.domain(var)) + sum(
        len(model.domain(var)) - 1 for var in range(len(model))
    )


def test_levels_differ():
    counts = [values_left(level) for level in ("none", "bounds", "ac", "sac-bounds", "sac")]
    assert all(before > after for before, after in pairwise(counts)), counts
