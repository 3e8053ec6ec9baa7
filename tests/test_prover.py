"""The prover among other engines."""

from fzn_genet.core.options import Settings
from fzn_genet.flatzinc.reader import parse
from fzn_genet.portfolio.incumbent import Incumbent
from fzn_genet.portfolio.prover import Prover
from fzn_genet.portfolio.stage import Stage
from fzn_genet.search.complete import Complete

UPHILL = b"""
var 0..9: x :: output_var;
var 0..9: y :: output_var;
var 0..99: cost :: output_var;
constraint int_lin_le([-2,-3],[x,y],-7);
constraint int_lin_eq([3,4,-1],[x,y,cost],0);
solve :: int_search([x,y],input_order,indomain_max,complete) minimize cost;
"""


def test_the_opening_dive_ends_before_a_solution_is_adopted():
    instance, settings = parse(UPHILL, "test.fzn"), Settings(preprocess="none")
    stage = Stage(instance.model, None, settings, Incumbent(instance, 1, print), print)
    stage.offer(Complete(stage.model.restricted(stage.model.cost, 12, 12), 1).run(10**6), "another engine")
    prover = Prover(stage, 1, "mixed")
    prover.adopt(stage.best)
    costs = [stage.cost_of(prover.run(10**6))]
    while not prover.exhausted:
        if solution := prover.run(1):
            costs.append(stage.cost_of(solution))
    assert prover.refuted
    assert costs in ([63, 10], [63, 11, 10])
