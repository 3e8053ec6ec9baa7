"""Every explanation holds in every solution, and the solutions are those of the plain meaning."""

import pytest
from catalogue import CATALOGUE
from fzn_genet.search.inspection import SolverInspector
from hypothesis import assume, given, note, settings
from random_models import RandomModel, as_set, parse_solution
from solving import randoms

from fzn_genet.flatzinc.reader import parse
from fzn_genet.model.model import Assignment
from fzn_genet.presolve.passes import presolve

KINDS = [name for name in sorted(CATALOGUE) if not name.startswith(("set_", "bool_")) and not name.endswith("_imp")]


def holds(literal, values):
    side, bound = literal
    return (-1) ** side * values[side // 2] >= bound


def check_explanations(model, seed, relaxes=False):
    flatzinc = model.flatzinc()
    note(flatzinc)
    instance = parse(flatzinc.encode(), "test.fzn")
    reduction = presolve(instance.model, "test.fzn", keep_all_solutions=True)
    inspector = None if reduction.model.infeasible else SolverInspector(reduction.model, seed, True)
    explored = inspector.explore(2000, relaxes) if inspector else ([], [])
    assume(explored)
    solutions, inferences = explored
    printed = [instance.output.render(reduction.restore(Assignment(values))) for values in solutions]
    assert as_set(map(parse_solution, printed)) == as_set(model.assignments)
    literals = {literal for premises, conclusion in inferences for literal in (*premises, conclusion) if literal}
    models_of = {
        literal: sum(holds(literal, values) << i for i, values in enumerate(solutions)) for literal in literals
    }
    for premises, conclusion in inferences:
        counterexamples = (1 << len(solutions)) - 1 & ~models_of.get(conclusion, 0)
        for premise in premises:
            counterexamples &= models_of[premise]
        assert not counterexamples, (premises, conclusion)


@pytest.mark.parametrize("name", KINDS)
@given(randoms)
def test_each_kind(name, random):
    check_explanations(RandomModel(random, [name]), random.getrandbits(32))


@settings(max_examples=8 * settings.default.max_examples)
@given(randoms)
def test_mixed_models(random):
    check_explanations(RandomModel(random), random.getrandbits(32))


@settings(max_examples=24 * settings.default.max_examples)
@given(randoms)
def test_linear_relaxation(random):
    check_explanations(RandomModel(random, optimises=random.random() < 0.8), random.getrandbits(32), relaxes=True)
