"""Xu and Petrie's experiment: how soon each way of searching meets a setting within 10% of the best.

Every setting is timed on a small and a large instance. The searches then look those times up, so that they can be
compared over many seeds. All have hopeless runs cut off alike.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

import click
import optuna
from timing import print_table

from fzn_genet.core.options import OPTIONS
from fzn_genet.learning.runs import Outcome, solve
from fzn_genet.learning.slga import Slga, Space
from fzn_genet.learning.study import Effort, Study

LEVELS = replace(OPTIONS["preprocess"], values=("auto", "sac-bounds", "sac"))
SPACE = Space([LEVELS, OPTIONS["variable_choice"], OPTIONS["value_choice"]], {"delegate": "gecode"})
HOPELESS = 2.5  # times the quickest so far, after which a run is cut off
NEAR = 1.4
SMALL_RUNS = 30  # for LFG's first stage


class Found(Exception):
    pass


class Meter:
    """Charges for each setting the first time that it is asked for."""

    def __init__(self, times, stops):
        self.times, self.stops, self.costs, self.spent = times, stops, {}, 0.0
        self.goal = 1.1 * min(times.values())

    def __call__(self, genomes):
        for genome in (genome for genome in genomes if genome not in self.costs):
            cap = HOPELESS * min(self.costs.values(), default=float("inf"))
            self.spent += min(self.times[genome], cap)
            self.costs[genome] = self.times[genome] if self.times[genome] <= cap else 2 * cap
            if self.stops and self.times[genome] <= self.goal:
                raise Found
        return [self.costs[genome] for genome in genomes]


def plain(slga, small, large):
    slga.search(slga.random_start(), large, bool)


def from_genetic(slga, small, large):
    slga.search(slga.learn_from_genetic(small, lambda: len(small.costs) >= SMALL_RUNS), large, bool)


def from_best(slga, small, large):
    slga.search(slga.learn_from_best(small), large, bool)


def at_random(slga, small, large):
    large(slga.breeder.random.sample(list(large.times), len(large.times)))


def parzen(slga, small, large):
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=slga.breeder.random.randrange(2**31)))
    for asked in count():
        trial = study.ask()
        genome = tuple(trial.suggest_categorical(gene.name, range(len(gene.values))) for gene in SPACE.genes)
        study.tell(trial, large([genome])[0])
        if asked > 3 * len(large.times):  # it keeps to settings that it knows
            at_random(slga, small, large)


SEARCHES = {"GA": plain, "LFG": from_genetic, "LFB": from_best, "random": at_random, "TPE": parzen}


def timetable(study, case, limit):
    """Those near the best are timed three times, so that noise does not decide which are good."""

    def seconds(genomes, seed):
        calls = [(case, SPACE.options(genome), limit, seed) for genome in genomes]
        return [outcome.seconds for outcome in study.map(solve, calls, Outcome, "threads")]

    genomes = list(SPACE.everything())
    times = dict(zip(genomes, seconds(genomes, 1), strict=True))
    near = [genome for genome in genomes if times[genome] < NEAR * min(times.values())]
    repeats = zip(*(seconds(near, seed) for seed in (1, 2, 3)), strict=True)
    return times | dict(zip(near, map(median, repeats), strict=True))


def race(search, tables, seed):
    small, large = Meter(tables[0], stops=False), Meter(tables[1], stops=True)
    with suppress(Found):
        search(Slga(SPACE, Random(seed)), small, large)
    return large.spent, small.spent + large.spent


@click.command()
@click.option("--problem", "problems", type=(Path, Path, Path), multiple=True, metavar="MODEL SMALL LARGE")
@click.option("--cache", type=Path, default="slga", help="Where the timed runs are kept")
@click.option("--limit", default=3.0, show_default=True)
@click.option("--seeds", default=30, show_default=True)
def main(problems, cache, limit, seeds):
    """Prints median seconds of evaluation on the large instance, and in brackets with the small one's too."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    rows, medians = [], {name: [] for name in SEARCHES}
    for model, *data in problems:
        with Study("slga", model, cache, Effort(quiet=True)) as study:
            tables = [timetable(study, *study.load([path]), limit) for path in data]
        good = sum(seconds <= 1.1 * min(tables[1].values()) for seconds in tables[1].values())
        for name, search in SEARCHES.items():
            medians[name].append(list(map(median, zip(*(race(search, tables, s) for s in range(seeds)), strict=True))))
        cells = ["{:.1f} ({:.1f})".format(*each[-1]) for each in medians.values()]
        rows.append([model.stem, f"{good} of {len(tables[1])}", *cells])
    means = ["{:.1f} ({:.1f})".format(*map(geometric_mean, zip(*each, strict=True))) for each in medians.values()]
    print_table(["", "good settings", *SEARCHES], [*rows, ["geometric mean", "", *means]])


if __name__ == "__main__":
    main()
