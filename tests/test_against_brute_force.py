"""Solution sets, optima and verdicts equal brute force."""

import pytest
from catalogue import CATALOGUE
from hypothesis import given, note, settings, strategies
from random_models import RandomModel, as_set, parse_solution
from solving import randoms, solve

from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import CHOICES
from fzn_genet.flatzinc.reader import parse
from fzn_genet.model.meaning import find_fault
from fzn_genet.portfolio.run import Verdict
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.search.annealing import Annealing
from fzn_genet.search.complete import Complete
from fzn_genet.search.cores import Cores
from fzn_genet.search.gomea import Gomea
from fzn_genet.search.lns import Lns
from fzn_genet.search.orderings import OrderedRepair

VALUES = {choice.flag: choice.values for choice in CHOICES}
many = settings(max_examples=8 * settings.default.max_examples)


def check_enumeration(model, **options):
    flatzinc = model.flatzinc()
    note(flatzinc)
    verdict, solutions = solve(flatzinc, all_solutions=True, **options)
    assert as_set(solutions) == as_set(model.assignments)
    assert len(solutions) == len(model.assignments)
    assert verdict == (Verdict.ALL_FOUND if solutions else Verdict.UNSATISFIABLE)


def check_optimum(model, **options):
    flatzinc = model.flatzinc()
    note(flatzinc)
    verdict, solutions = solve(flatzinc, **options)
    assert as_set(solutions) <= as_set(model.assignments)
    assert (model.objective(solutions[-1]) if solutions else None) == model.optimum()
    assert verdict == (Verdict.OPTIMAL if solutions else Verdict.UNSATISFIABLE)


@pytest.mark.parametrize("name", sorted(CATALOGUE))
@given(randoms)
def test_each_predicate(name, random):
    check_enumeration(RandomModel(random, [name]), engine="complete")


@pytest.mark.parametrize("level", VALUES["--preprocess"])
@many
@given(randoms, strategies.sampled_from(["auto", "complete"]), strategies.sampled_from([1, 1, 2]))
def test_mixed_models(level, random, engine, threads):
    check_enumeration(RandomModel(random), engine=engine, preprocess=level, threads=threads)
    check_optimum(RandomModel(random, optimises=True), engine=engine, preprocess=level, threads=threads)


@many
@given(randoms)
def test_extreme_values(random):
    try:
        check_enumeration(RandomModel(random, extreme=True))
        check_optimum(RandomModel(random, optimises=True, extreme=True))
    except GenetError as error:
        assert "64 bits" in str(error)


def check_heuristic(model, build, start=None):
    """Within a little work it prints only solutions, ends at the optimum, and claims nothing false."""
    flatzinc = model.flatzinc()
    note(flatzinc)
    instance = parse(flatzinc.encode(), "test.fzn")
    reduction = presolve(instance.model, "test.fzn")
    if reduction.model.infeasible:
        assert not model.assignments
        return
    engine, found = build(reduction.model, make_plan(reduction.model)), None
    if start:
        first = start(reduction.model).run(10**9)
        if not first:
            return
        engine.adopt(first)
        found = parse_solution(instance.output.render(reduction.restore(first)))
    for _ in range(300 if model.assignments else 2):
        if solution := engine.run(100_000):
            assert find_fault(instance.model, reduction.restore(solution)) is None
            found = parse_solution(instance.output.render(reduction.restore(solution)))
            assert found in model.assignments
        if found is not None and model.objective(found) == model.optimum():
            return
    assert not model.assignments or (start and engine.exhausted and not engine.refuted)


@pytest.mark.parametrize("ordering", VALUES["--ordering"])
@settings(max_examples=4 * settings.default.max_examples)
@given(randoms, strategies.booleans())
def test_egenet(ordering, random, lcc):
    check_heuristic(RandomModel(random, optimises=True), lambda _, plan: OrderedRepair(plan, 1, ordering, lcc))


@pytest.mark.parametrize("linkage", VALUES["--linkage"])
@settings(max_examples=4 * settings.default.max_examples)
@given(randoms, strategies.booleans())
def test_gomea(linkage, random, polishes):
    check_heuristic(RandomModel(random, optimises=True), lambda _, plan: Gomea(plan, 1, linkage, polishes))


@many
@given(randoms)
def test_annealing(random):
    check_heuristic(RandomModel(random, optimises=True), lambda _, plan: Annealing(plan, 1))


@many
@given(randoms)
def test_cores(random):
    model = RandomModel(random, optimises=True)
    instance = parse(model.flatzinc().encode(), "test.fzn")
    reduced = presolve(instance.model, "test.fzn").model
    if reduced.infeasible:
        return
    cores, costs, bounds = Cores(reduced, 1), [], []
    while not cores.exhausted:
        solution = cores.run(50)
        costs += [solution[reduced.cost]] if solution else []
        bounds += [] if cores.refuted else [(cores.bound, costs[-1] if costs else None)]
    assert cores.refuted
    assert (instance.objective(costs[-1]) if costs else None) == model.optimum()
    assert all(bound <= costs[-1] or best == costs[-1] for bound, best in bounds if costs)


@many
@given(randoms)
def test_lns(random):
    check_heuristic(
        RandomModel(random, optimises=True), lambda model, plan: Lns(model, plan, 1), lambda model: Complete(model, 1)
    )
