"""How well a filter set ranks solver settings that had no part in choosing it, beside random filters."""

from pathlib import Path
from random import Random
from statistics import fmean

import click
import numpy as np
from timing import print_table

from fzn_genet.learning.arena import Arena
from fzn_genet.learning.filters import agreement, choose_filter
from fzn_genet.learning.slga import Slga
from fzn_genet.learning.study import Effort, Study
from fzn_genet.learning.tuning import make_space

SIZE = 5


def compare_filters(whole, parts, splits=10):
    """Half the candidates choose the filter, and the other half judge it."""
    whole, parts, chosen, drawn = np.array(whole), np.array(parts), [], []
    for random in map(Random, range(splits)):
        order = random.sample(range(len(whole)), len(whole))
        known, unknown = order[::2], order[1::2]
        chosen.append(
            agreement(whole[unknown], parts[unknown], choose_filter(whole[known], parts[known], SIZE, random))
        )
        drawn += [
            agreement(whole[unknown], parts[unknown], random.sample(range(parts.shape[1]), SIZE)) for _ in range(20)
        ]
    rows = [
        [name, *(f"{f(taus):.3f}" for f in (fmean, min, max))] for name, taus in (("GA", chosen), ("random", drawn))
    ]
    print_table(["filter", "mean tau-b", "worst", "best"], rows)


@click.command()
@click.argument("model", type=Path)
@click.argument("data", type=Path, nargs=-1)
@click.option("--settings", default=60, show_default=True)
@click.option("--limit", default=1.0, show_default=True)
@click.option("--cache", type=Path, default="filters", help="Where the timed runs are kept")
@click.option("--repeats", default=2, show_default=True, help="Of each run, on other seeds")
def main(model, data, settings, limit, cache, repeats):
    """The filter comes from the half of DATA that the defaults solve soonest, and must rank as all of DATA does."""
    space = make_space(None, ())
    slga = Slga(space, Random(1))
    genomes = list(dict.fromkeys(genome for _ in range(settings) for genome in slga.random_start()))[:settings]
    with Study("filters", model, cache, Effort(quiet=True)) as study:
        arena, cases = Arena(study, space, limit), study.load(data)
        for seed in range(1, repeats + 1):
            arena.run([space.default, *genomes], cases, seed, caps=False)
        cases.sort(key=lambda case: arena.seconds(space.default, case, 1))
        table = np.mean([arena.table(genomes, cases, seed) for seed in range(1, repeats + 1)], axis=0)
    compare_filters(table.sum(axis=1), table[:, : len(cases) // 2])


if __name__ == "__main__":
    main()
