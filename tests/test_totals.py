"""Counts that are spelt as one sum for each value."""

from itertools import product

import pytest
from hypothesis import given, note, settings
from solving import randoms, solve

from fzn_genet.flatzinc.reader import parse
from fzn_genet.presolve.passes import presolve
from fzn_genet.search.complete import Complete


def counting_model(domains, spares, rows):
    """A row is (relation, [(weight, item, value)], [(weight, spare)], constant). Each test has a Boolean of its own."""
    lines = [f"var {{{','.join(map(str, domain))}}}: x{i} :: output_var;" for i, domain in enumerate(domains)]
    lines += [f"var {spare[0]}..{spare[-1]}: s{j} :: output_var;" for j, spare in enumerate(spares)]
    constraints = []
    for r, (relation, tests, others, constant) in enumerate(rows):
        for k, (_, item, value) in enumerate(tests):
            lines += [f"var bool: b{r}_{k};", f"var 0..1: n{r}_{k};"]
            constraints += [f"int_eq_reif(x{item},{value},b{r}_{k})", f"bool2int(b{r}_{k},n{r}_{k})"]
        names = [f"n{r}_{k}" for k in range(len(tests))] + [f"s{j}" for _, j in others]
        constraints.append(f"int_lin_{relation}({[term[0] for term in tests + others]},[{','.join(names)}],{constant})")
    return "\n".join([*lines, *(f"constraint {each};" for each in constraints), "solve satisfy;"])


def left_side(tests, others, items, spares):
    return sum(w * (items[i] == value) for w, i, value in tests) + sum(w * spares[j] for w, j in others)


@pytest.mark.parametrize("level", ["auto", "none"])
@settings(max_examples=8 * settings.default.max_examples)
@given(randoms)
def test_totals_lose_no_solution(level, random):
    domains, spares = [sorted(random.sample(range(4), random.choice([3, 4]))) for _ in range(4)], [range(-1, 3)] * 2
    planted = [random.choice(domain) for domain in domains], [random.choice(spare) for spare in spares]
    sign, rows = random.choice([1, -1]), []
    for value in random.sample(range(4), random.choice([3, 4, 4])) + random.sample(range(4), random.randint(0, 1)):
        items = random.sample(range(4), random.choice([3, 4, 4])) + random.sample(range(4), random.random() < 0.2)
        tests = [(sign * random.choice([1, 1, 1, 1, 2, 3, -1]), item, value) for item in items]
        others = [(random.choice([1, -1, -2]), j) for j in random.sample(range(2), random.randint(0, 2))]
        rows.append((random.choice(["le", "eq"]), tests, others, left_side(tests, others, *planted)))
    expected = {
        (*items, *values)
        for items, values in product(product(*domains), product(*spares))
        if all(
            total == constant or (relation == "le" and total < constant)
            for relation, tests, others, constant in rows
            for total in [left_side(tests, others, items, values)]
        )
    }
    flatzinc = counting_model(domains, spares, rows)
    note(flatzinc)
    _, solutions = solve(flatzinc, all_solutions=True, engine="complete", preprocess=level)
    assert {tuple(each[name] for name in ("x0", "x1", "x2", "x3", "s0", "s1")) for each in solutions} == expected


@pytest.mark.parametrize(
    ("weight", "constant", "is_refuted"), [(1, 4, True), (1, 5, False), (-1, -6, True), (-1, -5, False)]
)
def test_too_little_room_or_too_much_demand_is_refuted_without_search(weight, constant, is_refuted):
    rows = [("le", [(weight, item, value) for item in range(40)], [], constant) for value in range(8)]
    instance = parse(counting_model([range(8)] * 40, [], rows).encode(), "test.fzn")
    assert Complete(presolve(instance.model, "test.fzn").model, 1).refuted == is_refuted
