"""Trials of the solver: a timed run in a process of its own, or the probe alone."""

import re
import subprocess
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import OPTIONS, Settings
from fzn_genet.learning.cases import Case
from fzn_genet.portfolio.guidance import probe
from fzn_genet.portfolio.incumbent import Incumbent
from fzn_genet.portfolio.lineup import lineup
from fzn_genet.portfolio.run import Verdict
from fzn_genet.portfolio.stage import Stage
from fzn_genet.portfolio.worker import Worker
from fzn_genet.profile.bounds import Sighting

SOLVER = [sys.executable, "-c", "from fzn_genet.cli.solve import main; main()"]
FINISHES = [each.value for each in (Verdict.OPTIMAL, Verdict.ALL_FOUND, Verdict.UNSATISFIABLE, Verdict.ENOUGH)]


class Outcome(Struct):
    seconds: float  # the whole limit, if it did not finish
    finished: bool
    trace: list[tuple[float, int]]  # when each better cost came
    loading: float = 0  # seconds that no setting changes: start-up, reading and the hand-over


def primal_integral(trace: Sequence[tuple[float, float]], best: float | None, seconds: float) -> float:
    """The gap to the best, which is 1 before any solution, summed over so many seconds."""
    gaps = [(min(at, seconds), abs(cost - (best or 0)) / max(abs(cost), abs(best or 0), 1)) for at, cost in trace]
    steps = pairwise([(0.0, 1.0), *gaps, (seconds, 0.0)])
    return sum(max(end - start, 0) * min(gap, 1) for (start, gap), (end, _) in steps)


def solve(case: Case, options: dict[str, str], limit: float, seed: int) -> Outcome:
    flags = [word for name, value in options.items() for word in (OPTIONS[name].flag, value)]
    with TemporaryDirectory() as folder:
        path = Path(folder, "trial.fzn")
        path.write_bytes(case.flatzinc)
        command = [*SOLVER, "-v", "-r", str(seed), "-t", str(round(1000 * limit)), *flags, str(path)]
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    log = done.stderr.decode(errors="replace")
    if "because it received SIG" in log or done.returncode == -2:
        raise GenetError("a trial was interrupted; give the same command again to resume")
    found = re.findall(r"(?m)^% +(\S+) s  [^:\n]+: objective (-?\d+)", log)
    trace = [(float(at), -int(objective) if case.maximises else int(objective)) for at, objective in found]
    ending = re.search(r"(\S+) s  the search ended because (.*)", log)
    if ending and ending[2] in FINISHES:
        steps = re.findall(r"(\S+) s  (read|presolved|handed over)", log)
        first = {step: float(at) for at, step in reversed(steps)}
        handing = first.get("handed over", first["presolved"]) - first["presolved"]
        return Outcome(float(ending[1]), True, trace, first["read"] + handing)
    return Outcome(limit, False, trace)


def presolved(case: Case, seed: int = 1) -> Stage:
    instance = case.instance()
    return Stage(instance.model, None, Settings(seed=seed), Incumbent(instance, 1, ignore), ignore)


def sight(case: Case, seed: int) -> list[Sighting]:
    """Empty if presolve refuses the instance, or shows that it has no solution."""
    try:
        stage = presolved(case, seed)
    except GenetError:
        return []
    return [] if stage.refuted else [probe(Worker(stage, lineup(stage, 0, "auto")))]


def ignore(_: object) -> None:
    pass
