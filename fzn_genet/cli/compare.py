"""`genet compare`: races Genet against other solvers on the user's own instances."""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fzn_genet.cli.learn import FILE, SECONDS
from fzn_genet.core.errors import GenetError
from fzn_genet.core.installation import write_configuration
lazy from fzn_genet.learning.cases import data_files
lazy from fzn_genet.learning.labels import read_labels
lazy from fzn_genet.learning.plots import plot_races
lazy from fzn_genet.learning.races import Referee, installed_solvers
lazy from fzn_genet.learning.standings import Race, race_lines, summary_lines


@click.command()
@click.argument("model", type=FILE)
@click.argument("data", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--solver", "rivals", multiple=True, help="A solver and its flags; may be repeated  [default: all]")
@click.option("--seconds", type=SECONDS, default=10, show_default=True, help="For each run, after flattening")
@click.option("--threads", type=click.IntRange(1), default=1, metavar="N", help="For each solver that takes -p")
@click.option("--seed", type=click.IntRange(1, 2**31 - 1), default=1, metavar="N", help="For each that takes -r")
@click.option("--labels", type=FILE, help="Best-known values, in the columns 'instance' and 'objective'")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), default="compare.png", show_default=True)
def compare(
    model: Path,
    data: tuple[Path, ...],
    rivals: tuple[str, ...],
    seconds: float,
    threads: int,
    seed: int,
    labels: Path | None,
    plot: Path,
) -> None:
    """Race Genet against the installed solvers on MODEL, and check their answers.

    DATA is .dzn or .json files, or folders of them.
    """
    files = data_files(data)
    if data and not files:
        raise GenetError("no .dzn or .json file was found")
    if not plot.resolve().parent.is_dir():
        raise GenetError(f"{plot}: there is no such folder")
    known, races = read_labels(labels, files) if labels else {}, []
    try:
        solvers = {name: shlex.split(name) for name in ("genet", *(rivals or installed_solvers()))}
    except ValueError as error:
        raise GenetError(f"--solver: {error}") from None
    with TemporaryDirectory() as folder:
        referee = Referee(model, write_configuration(Path(folder)), solvers, seconds, threads, seed)
        for file in files or [model]:
            races.append(Race(str(file), referee.race(file), referee.goal, seconds, known.get(file)))
            click.echo("\n".join([*race_lines(races[-1]), ""]))
    click.echo("\n".join(summary_lines(races)))
    if referee.goal != "sat":
        plot_races(plot, {race.name: race.curves() for race in races})
        click.echo(f"\nThe objective over time is in {plot}")
    if all(result.problem for race in races for result in race.results.values()):
        raise GenetError("no solver could run on this input")
