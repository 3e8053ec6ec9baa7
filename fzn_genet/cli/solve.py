"""`fzn-genet`: the FlatZinc solver that MiniZinc calls."""

import os
import sys
from pathlib import Path
from time import monotonic
from typing import Any

import click

from fzn_genet import __version__
from fzn_genet.cli.running import run_command
from fzn_genet.core.options import OPTIONS
lazy from fzn_genet.cli.session import Session

BEGAN = monotonic()


@click.command(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("path", metavar="FILE.fzn", type=click.Path(path_type=Path))
@click.option("-a", "all_solutions", is_flag=True, help="Print all solutions, or every better one")
@click.option("-i", "intermediate", is_flag=True, help="Print better solutions as they are found")
@click.option("-n", "solution_limit", type=click.IntRange(0), metavar="N", help="Stop after N solutions; 0 for all")
@click.option("-f", is_flag=True, expose_value=False, help="Accepted; the search is always free")
@click.option("-p", "threads", type=click.IntRange(1, 1024), default=1, metavar="N", help="Search on N threads")
@click.option("-r", "seed", type=int, default=1, metavar="SEED", help="Seed the random choices")
@click.option("-s", "statistics", is_flag=True, help="Print statistics")
@click.option("-t", "time_limit", type=int, metavar="MS", help="Stop after MS milliseconds")
@click.option("-v", "verbose", is_flag=True, help="Log progress to standard error")
@click.option("--minizinc-exe", metavar="PATH", help="The MiniZinc that finds delegates; MiniZinc passes this itself")
@click.version_option(__version__)
def solve(path: Path, **options: Any) -> None:
    """Solves a FlatZinc file that MiniZinc has compiled for Genet."""
    Session(path, {name: value for name, value in options.items() if value is not None}, BEGAN).run()


solve.params[-1:-1] = [
    click.Option([each.flag], type=click.Choice(each.values, False) if each.values else str, help=each.help)
    for each in OPTIONS.values()
]


def main() -> None:
    status = 1
    try:
        status = run_command(solve, "fzn-genet")
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(status)  # without waiting for the search threads, or freeing their memory
