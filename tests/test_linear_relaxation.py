"""On integer programs too large for brute force, bounds and optima equal those of SciPy's solver."""

from itertools import permutations
from math import ceil
from random import Random

import numpy as np
from fzn_genet.search.inspection import SolverInspector
from hypothesis import assume, given, settings
from scipy.optimize import milp
from solving import randoms

from fzn_genet.flatzinc.reader import parse
from fzn_genet.model.meaning import find_fault
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.search.complete import Complete
from fzn_genet.search.lns import Lns

many = settings(max_examples=2 * settings.default.max_examples)


class Program:
    """Its rows leave a little room around one random point."""

    def __init__(self, random, size):
        self.highs = [random.choice([1, 1, 1, 5, 300]) for _ in range(size)]
        self.costs = [random.randint(-30, 30) for _ in range(size)]
        self.rows = [[random.randint(-9, 9) * (random.random() < 0.3) for _ in range(size)] for _ in range(size)]
        point = [random.randint(0, high) for high in self.highs]
        self.limits = [int(np.dot(row, point)) + random.randint(0, 12) for row in self.rows]
        names = ",".join(f"x{i}" for i in range(size))
        items = [f"var 0..{high}: x{i} :: output_var" for i, high in enumerate(self.highs)] + ["var int: cost"]
        items += [
            f"constraint int_lin_le({row},[{names}],{at})" for row, at in zip(self.rows, self.limits, strict=True)
        ]
        items += [f"constraint int_lin_eq({[*self.costs, -1]},[{names},cost],0)", "solve minimize cost;"]
        self.model = presolve(parse(";\n".join(items).encode(), "test.fzn").model, "test.fzn").model

    def optimum(self, whole):
        rows, exact = (self.rows, -np.inf, self.limits), {"mip_rel_gap": 0}
        return milp(self.costs, integrality=whole, bounds=(0, self.highs), constraints=rows, options=exact).fun


@many
@given(randoms)
def test_the_root_bound_is_the_linear_optimum_or_better(random):
    program = Program(random, random.randint(5, 24))
    bound = SolverInspector(program.model, 1, True).relaxed_bound()
    assert ceil(program.optimum(0) - 0.05) <= bound <= round(program.optimum(1))


@many
@given(randoms)
def test_the_prover_ends_at_the_optimum(random):
    program = Program(random, random.randint(5, 24))
    search, best = Complete(program.model, 1, relaxes_from=0), None
    while not search.exhausted:
        best = search.run(10**6) or best
    assert search.refuted
    assert best[program.model.cost] == round(program.optimum(1))


@many
@given(randoms)
def test_lns_reaches_the_optimum(random):
    program = Program(random, random.randint(12, 24))
    model, optimum = program.model, round(program.optimum(1))
    search, best = Lns(model, make_plan(model), 1, relaxes_from=0), Complete(model, 1).run(10**9)
    assume(not search.exhausted)
    search.adopt(best)
    while best[model.cost] > optimum and search.work < 10**9 and not search.exhausted:
        best = search.run(10**6) or best
        assert find_fault(model, best) is None
    assert best[model.cost] == optimum


def test_lns_solves_for_many_quantities_a_few_at_a_time():
    """Sixty periods, in each of which five plants with set-up costs share a demand."""
    random, items, constraints, terms, optimum = Random(1), [], [], {}, 0
    for period in range(60):
        plants = [(f"{period}_{k}", random.randint(1, 9), random.randint(50, 400)) for k in range(5)]
        for name, price, setup in plants:
            items += [f"var 0..100: made{name} :: output_var", f"var 0..1: on{name} :: output_var"]
            constraints.append(f"int_lin_le([1,-100],[made{name},on{name}],0)")
            terms |= {f"made{name}": price, f"on{name}": setup}
        constraints.append(f"int_lin_le({[-1] * 5},[{','.join(f'made{name}' for name, *_ in plants)}],-170)")
        optimum += min(100 * a[1] + 70 * b[1] + a[2] + b[2] for a, b in permutations(plants, 2))
    constraints.append(f"int_lin_eq({[*terms.values(), -1]},[{','.join(terms)},cost],0)")
    items += ["var int: cost", *(f"constraint {each}" for each in constraints), "solve minimize cost;"]
    model = presolve(parse(";\n".join(items).encode(), "test.fzn").model, "test.fzn").model
    search, best = Lns(model, make_plan(model), 1, relaxes_from=0), Complete(model, 1).run(10**9)
    search.adopt(best)
    while best[model.cost] > optimum and search.work < 10**9:
        best = search.run(10**6) or best
        assert find_fault(model, best) is None
    assert best[model.cost] == optimum
