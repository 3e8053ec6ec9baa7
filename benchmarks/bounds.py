"""Spieker and Gotlieb's table of estimators, with Genet's default and the bare probe beside it.

Gap is the bound over the true objective, pruned the share of the objective's domain that the bound removes, and cut the
share of instances whose optimum it removes too. All are on instances that were left out of the fit.
"""

from pathlib import Path
from random import Random
from statistics import fmean

import click
from joblib import Parallel, delayed
from sklearn.model_selection import KFold
from timing import print_table

from fzn_genet.learning.calibration import Calibration
from fzn_genet.learning.cases import data_files
from fzn_genet.learning.estimators import ESTIMATORS
from fzn_genet.learning.labels import read_labels
from fzn_genet.learning.runs import sight
from fzn_genet.learning.study import Effort, Study
from fzn_genet.learning.training import find_costs
from fzn_genet.profile.bounds import Sighting

SHIFT = 0.01  # the paper gives none
RISK = 0.03


def unprobed(sighting):
    features = {name: value for name, value in sighting.features.items() if not name.startswith("probe")}
    return Sighting(features, sighting.root, sighting.root, sighting.ceiling, sighting.ceiling)


def bounds_for(sightings, costs, known, unknown, seed):
    """By each column of the table."""
    known_costs, plain = [costs[row] for row in known], list(map(unprobed, sightings))
    paper, bounds = Calibration([plain[row] for row in known], known_costs, RISK, SHIFT, seed), {}
    for name in ESTIMATORS:
        regressor = paper.fit(name, range(len(known)))
        inputs = [paper.scaling.apply(plain[row].features) for row in unknown]
        bounds[name] = [plain[row].cost_at(regressor.predict(each)) for row, each in zip(unknown, inputs, strict=True)]
    if seed == 0:
        own = Calibration([sightings[row] for row in known], known_costs, RISK, 0, seed)
        model = own.model(own.choose(list(map(own.appraise, ESTIMATORS))))
        bounds["probe"] = [sightings[row].cost for row in unknown]
        estimates = [model.estimate(sightings[row]) for row in unknown]
        bounds["default"] = [cost if e is None else e for e, cost in zip(estimates, bounds["probe"], strict=True)]
    return {name: list(zip(unknown, each, strict=True)) for name, each in bounds.items()}


def cell(pairs, sightings, costs):
    gap = fmean(bound / costs[row] for row, bound in pairs if costs[row])
    pruned = fmean((sightings[r].ceiling - b) / max(sightings[r].ceiling - sightings[r].root, 1) for r, b in pairs)
    return f"{gap:.{3 if gap < 1.2 else 1}f}, {pruned:.0%}, {fmean(bound < costs[row] for row, bound in pairs):.1%}"


@click.command()
@click.option("--family", "families", type=(Path, Path), multiple=True, metavar="MODEL LABELS.csv")
@click.option("--sample", default=500, show_default=True)
@click.option("--repeats", default=2, show_default=True)
@click.option("--cache", type=Path, default="bounds", help="Where the probes are kept")
def main(families, sample, repeats, cache):
    """A family's data is under its model's folder. Each cell is gap, pruned, cut."""
    columns, rows = [*ESTIMATORS, "probe", "default"], []
    for model, table in families:
        labels = read_labels(table, data_files([model.parent]))
        with Study("bounds", model, cache, Effort(quiet=True)) as study:
            cases = study.load(Random(1).sample(sorted(labels), min(sample, len(labels))))
            seen = study.map(sight, [(case, 1) for case in cases], list[Sighting], "processes")
            seen = {case: found[0] for case, found in zip(cases, seen, strict=True) if found}
            costs = find_costs(study, cases, seen, labels, None)
        sightings, costs = [seen[case] for case in costs], list(costs.values())
        splits = [
            (*s, seed) for seed in range(repeats) for s in KFold(10, shuffle=True, random_state=seed).split(costs)
        ]
        folds = Parallel(-1)(delayed(bounds_for)(sightings, costs, *split) for split in splits)
        cells = [cell([pair for fold in folds for pair in fold.get(name, ())], sightings, costs) for name in columns]
        rows.append([f"{model.parent.name} ({len(costs)})", *cells])
    print_table(["", *columns], rows)


if __name__ == "__main__":
    main()
