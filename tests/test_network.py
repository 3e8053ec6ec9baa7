"""Incremental values and whole-domain prices equal the plain definition along random moves."""

import pytest
from catalogue import CATALOGUE
from fzn_genet.search.inspection import NetworkInspector
from hypothesis import given, note, settings
from random_models import RandomModel, parse_solution
from solving import randoms

from fzn_genet.flatzinc.reader import parse
from fzn_genet.model.meaning import find_fault
from fzn_genet.presolve.passes import make_plan, presolve

KINDS = [name for name in sorted(CATALOGUE) if not name.startswith(("set_", "bool_")) and not name.endswith("_imp")]


def check_moves(model, random):
    flatzinc = model.flatzinc()
    note(flatzinc)
    instance = parse(flatzinc.encode(), "test.fzn")
    reduction = presolve(instance.model, "test.fzn", keep_all_solutions=True)
    if reduction.model.infeasible:
        return
    plan = make_plan(reduction.model)
    network = NetworkInspector(plan, 1)
    domains = {var: [v for low, high in runs for v in range(low, high + 1)] for var, runs in network.domains().items()}
    network.shuffle_weights()
    for step in range(12 if domains else 1):
        if domains:
            var = random.choice(sorted(domains))
            whole_domain = [[(var, value)] for value in domains[var][:64]]
            compound = [[(v, random.choice(domains[v])) for v in domains if random.random() < 0.5] for _ in range(9)]
            for moves in (whole_domain, compound):
                assert network.prices(moves) == pytest.approx([network.score(move) for move in moves], abs=1e-6)
            network.make(random.choice(compound))
            network.wander(step % 3)
        fresh = NetworkInspector(plan, step + 2)
        fresh.make(network.state())
        assert network.violations() == fresh.violations()
        values = reduction.restore(network.solution())
        if not any(network.violations()):
            assert find_fault(instance.model, values) is None
            assert parse_solution(instance.output.render(values)) in model.assignments
        else:
            assert find_fault(reduction.model, network.solution()) or len(plan.model) > len(reduction.model)


@pytest.mark.parametrize("name", KINDS)
@given(randoms)
def test_each_kind(name, random):
    check_moves(RandomModel(random, [name]), random)


def test_a_single_partner_is_a_definition():
    text = b"""var {1,2,3,11,12,13}: x; var {1,2,3,11,12,13}: y; var int: gap;
               constraint int_lin_eq([1,-1,-1],[x,y,gap],0); constraint int_abs(gap,10); solve satisfy;"""
    assert len(make_plan(presolve(parse(text, "test.fzn").model, "test.fzn").model).decisions) == 1


@settings(max_examples=12 * settings.default.max_examples)
@given(randoms)
def test_mixed_models(random):
    check_moves(RandomModel(random, optimises=True), random)
