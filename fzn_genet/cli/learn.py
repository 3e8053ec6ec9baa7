"""The commands that write and explain a profile. Each imports its libraries only when it runs."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from fzn_genet.profile.description import describe
from fzn_genet.profile.format import Profile, read_profile
lazy from fzn_genet.learning import evolution, training, tuning
lazy from fzn_genet.learning.study import Effort

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
SECONDS = click.FloatRange(0, 10**7, min_open=True)


def learner(learn: Callable[..., Profile]) -> click.Command:
    """Adds what all three take, and ends with the profile in words."""

    @click.command()
    @click.argument("model", type=FILE)
    @click.argument("data", nargs=-1, required=True, type=click.Path(path_type=Path))
    @click.option("--profile", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write")
    @click.option("--budget", type=SECONDS, default=300, show_default=True, metavar="SECONDS", help="How long to take")
    @click.option("--jobs", type=click.IntRange(1), metavar="N", help="Trials at once  [default: one for each core]")
    @click.option("--cluster", metavar="ADDRESS", help="Run the trials on this Dask scheduler's workers")
    @click.option("--seed", type=click.IntRange(0, 2**31), default=1, metavar="N", help="Seed the random choices")
    @wraps(learn)
    def command(budget: float, jobs: int | None, cluster: str | None, seed: int, **arguments: Any) -> None:
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            profile = learn(effort=Effort(budget, jobs, cluster, seed), **given)
        except KeyboardInterrupt:
            raise click.Abort("interrupted; finished trials are kept, and the same command resumes") from None
        click.echo("\n".join(describe(profile)))

    return command


trial_time = click.option("--trial-time", type=SECONDS, metavar="SECONDS", help="The limit for one run")


@learner
@click.option("--delegate", metavar="SOLVER", help="Fix the backend: gecode, chuffed, or none for Genet's own engines")
@click.option("--start", type=click.Choice(["auto", "random", "lfb", "lfg"], False), help="The first population")
@click.option("--gene", "genes", multiple=True, metavar="OPTION", help="Tune only this option; may be repeated")
@trial_time
def tune(**arguments: Any) -> Profile:
    """Find the settings under which MODEL solves fastest.

    DATA is .dzn or .json files, or folders of them. The same command resumes an interrupted run.
    """
    return tuning.tune(**arguments)


@learner
@click.option("--labels", type=FILE, help="A CSV file with the columns 'instance' and 'objective'")
@click.option("--estimator", metavar="NAME", help="trees, network, either with -asymmetric, svm, linear or auto")
@click.option("--risk", type=click.FloatRange(0.001, 0.5), help="The chance of cutting off the optimum [default: 0.03]")
@click.option("--shift", type=click.FloatRange(0, 1), help="Move each label this share of the way to a safe bound")
@trial_time
def train(**arguments: Any) -> Profile:
    """Learn to estimate the objective of MODEL.

    DATA is .dzn or .json files, or folders of them. The same command resumes an interrupted run.
    """
    return training.train(**arguments)


@learner
@click.option("--small", multiple=True, type=click.Path(path_type=Path), help="Small instances to screen offspring on")
@click.option("--brood", type=click.IntRange(1), metavar="N", help="Offspring screened for each kept  [default: 50]")
def evolve(**arguments: Any) -> Profile:
    """Evolve a priority rule for the schedule in MODEL.

    DATA is .dzn or .json files, or folders of them. The same command resumes an interrupted run.
    """
    return evolution.evolve(**arguments)


@click.command()
@click.argument("profile", type=click.Path(path_type=Path))
def show(profile: Path) -> None:
    """Say what a profile holds, and what it gained."""
    click.echo("\n".join(describe(read_profile(profile))))
