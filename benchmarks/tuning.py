"""Tunes on small instances, then times unseen larger ones with the profile and with the backend's defaults."""

from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import click
from timing import print_table

from fzn_genet.learning.runs import Outcome, solve
from fzn_genet.learning.study import Effort, Study
from fzn_genet.learning.tuning import tune


@click.command()
@click.argument("model", type=Path)
@click.option("--small", type=Path, multiple=True)
@click.option("--large", type=Path, multiple=True)
@click.option("--backend", "backends", multiple=True, default=("none", "gecode", "chuffed"))
@click.option("--budget", default=60.0, show_default=True)
@click.option("--jobs", type=int)
@click.option("--limit", default=10.0, show_default=True, help="A run that does not finish counts as this")
@click.option("--seeds", default=1, show_default=True)
def main(model, small, large, backends, budget, jobs, limit, seeds):
    rows = []
    for backend in backends:
        with TemporaryDirectory() as folder:
            effort, path = Effort(budget, jobs, quiet=True), Path(folder, "profile.json")
            tuning = tune(model, small, path, effort, delegate=backend).tuning
            if tuning.speedup == 1:
                rows.append([model.stem, "kept", "", f"--delegate {backend}"])
                continue
            with Study("time", model, path, effort) as study:
                cases, settings = study.load(large), ({"delegate": backend}, {"profile": str(path)})
                calls = [(case, each, limit, seed + 7) for case in cases for each in settings for seed in range(seeds)]
                seconds = [outcome.seconds for outcome in study.map(solve, calls, Outcome, "threads")]
        times = [median(seconds[first : first + seeds]) for first in range(0, len(seconds), seeds)]
        pairs = list(zip(times[::2], times[1::2], strict=True))
        speedup = geometric_mean(usual / tuned for usual, tuned in pairs)
        detail = ", ".join(f"{usual:.2f} to {tuned:.2f}" for usual, tuned in pairs)
        flags = " ".join(f"--{key} {value}" for key, value in tuning.settings.items())
        rows.append([model.stem, f"{speedup:.2f} ({tuning.speedup} expected)", detail, flags])
    print_table(["model", "speed-up", "seconds", "settings"], rows)


if __name__ == "__main__":
    main()
