"""What the benchmarks share: flattening for Genet, timing one run of the solver, and printing a table."""

import subprocess
import sysconfig
from pathlib import Path
from time import perf_counter

HERE = Path(__file__).parent
FZN_GENET = str(Path(sysconfig.get_path("scripts"), "fzn-genet"))


def flatten(target: Path, *files: Path) -> Path:
    subprocess.run(["minizinc", "--solver", "genet", "-c", "--no-output-ozn", "--fzn", target, *files], check=True)
    return target


def time_to_solve(flatzinc: Path, limit: float, *flags: str) -> float:
    """Seconds from start to exit; infinite if there is no solution within the limit."""
    began = perf_counter()
    command = [FZN_GENET, "-t", str(int(1000 * limit)), *flags, flatzinc]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return perf_counter() - began if b"----------" in output else float("inf")


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)
