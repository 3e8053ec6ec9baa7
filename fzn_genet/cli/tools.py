"""`genet`: everything but solving."""

import sys
from pathlib import Path

import click

from fzn_genet import __version__
from fzn_genet.cli.compare import compare
from fzn_genet.cli.doctor import examine
from fzn_genet.cli.learn import evolve, show, train, tune
from fzn_genet.cli.running import run_command
from fzn_genet.core.installation import FILE_NAME, user_folder, write_configuration

folder_option = click.option(
    "--dir", "folder", type=click.Path(file_okay=False, path_type=Path), help="Instead of MiniZinc's user folder"
)


@click.group(commands=[tune, train, evolve, show, compare], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def genet() -> None:
    """Sets up Genet, the solver behind `minizinc --solver genet`, and teaches it your models."""


@genet.command()
@folder_option
def register(folder: Path | None) -> None:
    """Tell MiniZinc about this installation."""
    click.echo(f"Registered in {write_configuration(folder or user_folder())}")


@genet.command()
@folder_option
def unregister(folder: Path | None) -> None:
    """Remove the registration."""
    path = (folder or user_folder()) / FILE_NAME
    click.echo(f"Removed {path}" if path.exists() else f"There is no {path}")
    path.unlink(missing_ok=True)


@genet.command()
def doctor() -> None:
    """Check the whole chain by solving a model."""
    for finding in examine():
        click.echo(f"ok: {finding}")


def main() -> None:
    sys.exit(run_command(genet, "genet"))
