"""For any model with a schedule: how well filters rank priority rules, and how an evolved one does on unseen data."""

from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

import click
from filters import compare_filters
from scipy.stats import wilcoxon
from timing import print_table

from fzn_genet.learning.cases import data_files
from fzn_genet.learning.evolution import CLASSICAL, Evolution
from fzn_genet.learning.rule_trials import cost_table
from fzn_genet.learning.runs import Outcome, solve
from fzn_genet.learning.study import Effort, Study
from fzn_genet.profile.rules import parse_rule

RUNS, GENERATIONS, SOLVED = 15, 6, 40


def filters_of_rules(study, training, small):
    """The candidates are bred by short runs of plain GP from random rules, and each has a total cost of its own."""
    rules = {}
    for seed in range(RUNS):
        evolution = Evolution(study, training, Random(seed), seeded=False)
        for _ in range(GENERATIONS):
            rules.update(evolution.generation([], 1))
    print(f"{len(rules)} rules")
    compare_filters(list(rules), evolution.table(list(rules.values()), small), splits=5)


def evolved_against_classical(study, training, small, unseen, seconds):
    """Ends the study, whose profile then gives the solver its first solutions."""
    evolution, end = Evolution(study, training, Random(1)), study.seconds + seconds
    evolution.run(small, 50, lambda: study.seconds > end)
    rule = evolution.conclude(training)
    formulas = {rule.formula: rule.formula, **CLASSICAL}
    costs = cost_table(list(map(parse_rule, formulas.values())), unseen)
    chances = ["", *(f"{wilcoxon(costs[0], each, alternative='less').pvalue:.3f}" for each in costs[1:])]
    rows = [[name, f"{fmean(each):.1f}", p] for name, each, p in zip(formulas, costs, chances, strict=True)]
    print_table(["rule", "cost on unseen instances", "p that the evolved one is lower by chance"], rows)
    study.save(rule=rule)
    rows = []
    for label, options in (("without", {}), ("with", {"profile": str(study.path)})):
        outcomes = study.map(solve, [(case, options, 0.5, 1) for case in unseen[:SOLVED]], Outcome, "threads")
        seconds, first = map(fmean, zip(*(outcome.trace[0] for outcome in outcomes), strict=True))
        rows.append([label, f"{first:.1f}", f"{seconds:.3f}", f"{fmean(each.trace[-1][1] for each in outcomes):.1f}"])
    print_table(["profile", "first solution", "at seconds", "solution at 0.5 s"], rows)


@click.command()
@click.argument("model", type=Path)
@click.argument("large", type=Path)
@click.argument("small", type=Path)
@click.option("--seconds", default=60.0, show_default=True, help="Of evolution")
def main(model, large, small, seconds):
    large, small = Random(1).sample(data_files([large]), 400), Random(1).sample(data_files([small]), 200)
    with TemporaryDirectory() as folder, Study("rules", model, Path(folder, "rules"), Effort(quiet=True)) as study:
        training, unseen, small = map(study.load, (large[:200], large[200:], small))
        filters_of_rules(study, training[::4], small)
        evolved_against_classical(study, training, small, unseen, seconds)


if __name__ == "__main__":
    main()
