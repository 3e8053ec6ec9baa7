"""For any model with a schedule: how well filters rank priority rules, and how an evolved one does on unseen data."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
from filters import compare_filters
from timing import print_table

from fzn_genet.learning.cases import data_files
from fzn_genet.learning.evolution import CLASSICAL, Evolution, evolve
from fzn_genet.learning.programs import grow
from fzn_genet.learning.rule_trials import cost_table
from fzn_genet.learning.study import Effort, Study
from fzn_genet.profile.rules import parse_rule

TRAINING, SMALL, UNSEEN, RULES = 50, 200, 100, 600


def filters_of_rules(study, training, small):
    """The candidates are random rules and bred ones, each with a total cost of its own."""
    random = Random(0)
    evolution, programs = Evolution(study, training, random), [grow(3, random) for _ in range(RULES // 2)]
    rules = dict(zip(evolution.totals(programs, training), programs, strict=True))
    for _ in range(RULES // 50):
        rules.update(evolution.generation([], 1))
    compare_filters(list(rules), evolution.table(list(rules.values()), small), splits=5)


def mean_cost(program, cases):
    return sum(cost_table([program], cases)[0]) / len(cases)


def classical_rows(cases):
    return [[name, f"{mean_cost(parse_rule(formula), cases):.1f}"] for name, formula in CLASSICAL.items()]


@click.command()
@click.argument("model", type=Path)
@click.argument("large", type=Path)
@click.argument("small", type=Path)
@click.option("--profile", type=Path, required=True)
@click.option("--budget", default=30.0, show_default=True)
def main(model, large, small, profile, budget):
    large, small = (
        Random(1).sample(data_files([large]), TRAINING + UNSEEN),
        Random(1).sample(data_files([small]), SMALL),
    )
    with TemporaryDirectory() as folder, Study("filters", model, Path(folder, "rules"), Effort(quiet=True)) as study:
        filters_of_rules(study, study.load(large[:TRAINING]), study.load(small))
        unseen = study.load(large[TRAINING:])
    rule = evolve(model, large[:TRAINING], profile, Effort(budget, quiet=True), small=small).rule
    evolved = [rule.formula, f"{mean_cost(parse_rule(rule.formula), unseen):.1f}"]
    print_table(["rule", "cost on unseen instances"], [*classical_rows(unseen), evolved])


if __name__ == "__main__":
    main()
