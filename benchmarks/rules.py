"""Gil-Gala and others' experiment: filter sets, then SM-GP against plain GP, and both against the classical rules."""

import sys
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

import click
from rule_filters import evolved_against_classical, filters_of_rules
from scipy.stats import mannwhitneyu
from timing import HERE, print_table

from fzn_genet.learning.evolution import Evolution
from fzn_genet.learning.rule_trials import cost_table
from fzn_genet.learning.study import Effort, Study

sys.path.append(str(HERE.parent / "examples"))
from tardiness_data import write

MODEL = HERE.parent / "examples" / "tardiness.mzn"


def leaders(folder, training, small, brood, seconds, seed):
    """The best rule at half the time and at the end, from random rules alone, as in the paper."""
    with Study(f"{brood}-{seed}", MODEL, folder / "rules", Effort(seconds, quiet=True, seed=seed)) as study:
        evolution, found = Evolution(study, training, Random(seed), seeded=False), []

        def is_over():
            found.append((study.progress, evolution.best[1]))
            return study.progress >= 1

        evolution.run(small if brood > 1 else [], brood, is_over)
    return [[program for at, program in found if at <= share or at == found[0][0]][-1] for share in (0.5, 1)]


@click.command()
@click.option("--seconds", default=15.0, show_default=True, help="For one run")
@click.option("--seeds", default=10, show_default=True)
@click.option("--tests", default=1000, show_default=True, help="Unseen instances")
def main(seconds, seeds, tests):
    with TemporaryDirectory() as name:
        folder = Path(name)
        with Study("load", MODEL, folder / "rules", Effort(quiet=True)) as study:
            sets = {"training": (50, 60, 10, 1), "small": (1000, 10, 3, 2), "tests": (tests, 60, 10, 3)}
            training, small, unseen = (study.load(write(folder / key, *shape)) for key, shape in sets.items())
            filters_of_rules(study, training, small)
            evolved_against_classical(study, training, small, unseen, 4 * seconds)
        rows, costs = [], {}
        for label, brood in (("GP", 1), ("SM-GP", 50)):
            runs = [leaders(folder, training, small, brood, seconds, seed) for seed in range(seeds)]
            for moment, programs in zip(("half the time", "the end"), zip(*runs, strict=True), strict=True):
                costs[f"{label} at {moment}"] = list(map(fmean, cost_table(programs, unseen)))
    for label, each in costs.items():
        chance = mannwhitneyu(each, costs["GP at the end"], alternative="less").pvalue
        rows.append([label, f"{median(each):.1f}", f"{chance:.3f}"])
    print_table(["rule", "tardiness on unseen instances", "p that it is below GP's at the end by chance"], rows)


if __name__ == "__main__":
    main()
