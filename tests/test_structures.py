"""Each spelling of a structure is recognised, and its specialist alone finds only solutions, the best among them."""

import pytest
from commands import example, flatten, minizinc, write
from hypothesis import given, settings
from random_data import draw_data
from solving import randoms, read

from fzn_genet.model.meaning import find_fault
from fzn_genet.portfolio.structures import recognise
from fzn_genet.presolve.packings import find_bins
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.presolve.survey import Survey
from fzn_genet.search.complete import Complete

SPECIALISTS = [
    ("job_shop", "critical blocks"),
    ("job_shop", "priority lists"),
    ("job_shop_big_m", "critical blocks"),
    ("flexible_shop", "priority lists"),
    ("alternatives", "critical blocks"),
    ("alternatives", "priority lists"),
    ("machine_choice", "critical blocks"),
    ("project", "priority lists"),
    ("project_modes", "priority lists"),
    ("deliveries", "ruin and recreate"),
    ("deliveries_with_rules", "ruin and recreate"),
    ("deliveries_by_arcs", "ruin and recreate"),
    ("round_trip", "or-opt"),
    ("floor_plan", "swaps"),
    ("flow_line", "insertions"),
    ("staffing", "moves and swaps"),
    ("stations", "row weights"),
    ("channels", "recolouring"),
    ("containers", "close and repair"),
    ("crates", "close and repair"),
    ("paper_rolls", "close and repair"),
    ("fabric", "skyline"),
]


@pytest.mark.parametrize(("name", "specialist"), SPECIALISTS)
def test_specialist(name, specialist, tmp_path):
    instance = read(flatten(tmp_path, *example(name)))
    reduction = presolve(instance.model, name)
    model = reduction.model
    structures = {structure.specialist: structure for structure in recognise(Survey(model), make_plan(model))}
    engine = structures[specialist].build(1)
    first = Complete(model, 1).run(10**9)
    engine.adopt(first)
    best = first[model.cost]
    optimum = minizinc("gecode -G std", *example(name))[0][-1]["_objective"]
    while best > optimum and engine.work < 500_000_000 and not engine.exhausted:
        if solution := engine.run(1_000_000):
            assert find_fault(instance.model, reduction.restore(solution)) is None
            best = solution[model.cost]
    assert best == optimum


@pytest.mark.parametrize("name", sorted({name for name, _ in SPECIALISTS}))
def test_example_is_proved(name):
    solutions, status = minizinc("genet", *example(name))
    assert status == "OPTIMAL_SOLUTION"
    assert solutions[-1]["_objective"] == minizinc("gecode -G std", *example(name))[0][-1]["_objective"]


@pytest.mark.parametrize("name", sorted({name for name, _ in SPECIALISTS}))
@settings(max_examples=settings.default.max_examples // 8)
@given(random=randoms)
def test_specialists_on_awkward_data(name, random, tmp_path_factory):
    folder = tmp_path_factory.mktemp(name)
    (folder / "data.dzn").write_text(draw_data(name, random))
    instance = read(flatten(folder, example(name)[0], folder / "data.dzn"))
    reduction = presolve(instance.model, name)
    model = reduction.model
    first = None if model.infeasible else Complete(model, 1).run(10**9)
    for structure in [] if model.infeasible else recognise(Survey(model), make_plan(model)):
        engine = structure.build(1)
        for turn in range(12 if first or not structure.needs_solution else 0):
            if first and turn == (0 if structure.needs_solution else 4):
                engine.adopt(first)
            if solution := engine.run(1_000_000):
                assert find_fault(instance.model, reduction.restore(solution)) is None


@pytest.mark.parametrize(("rule", "is_assignment"), [("true", True), ("x[1, 2] <= x[2, 3]", False)])
def test_an_assignment_has_only_items_that_a_solution_can_hold(rule, is_assignment, tmp_path):
    """The rule makes the plan define one row's choice by cases, which leaves a decision that is not in the model."""
    text = f"""array[1..30, 1..20] of var 0..1: x; constraint forall (i in 1..30) (sum(x[i, ..]) = 1) /\\ ({rule});
               constraint forall (b in 1..20) (sum (i in 3..30) ((i mod 3 + 2) * x[i, b]) <= 7);
               solve minimize sum (i in 3..30, b in 1..20) ((i * b mod 7) * x[i, b]);"""
    model = presolve(read(flatten(tmp_path, write(tmp_path, "model.mzn", text))).model, "model").model
    assert (find_bins(make_plan(model)) is not None) == is_assignment
