"""Runs solvers through MiniZinc, one at a time, and has another confirm each one's last solution."""

import json
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fzn_genet.core.errors import GenetError
from fzn_genet.core.installation import minizinc, one_line

PROOFS = ("OPTIMAL_SOLUTION", "UNSATISFIABLE", "ALL_SOLUTIONS")
OBJECTIVE = re.compile(r"^_objective = (.*);$", re.MULTILINE)
UNMARKED = "mzn_ignore_symmetry_breaking_constraints = true; mzn_ignore_redundant_constraints = true;"
CHECKING_TIME = 60_000  # milliseconds


@dataclass
class Result:
    trace: list[tuple[float, float]] = field(default_factory=list)  # seconds after flattening, and the objective
    solution: str = ""
    status: str = ""
    ended: float = 0
    problem: str = ""
    is_right: bool | None = None  # None if the check did not finish

    @property
    def is_proof(self) -> bool:
        return self.status in PROOFS


def installed_solvers() -> list[str]:
    """Those that can run as they are, with free search where they have it."""
    found = {
        solver["id"].rpartition(".")[2]: "-f" in solver.get("stdFlags", [])
        for solver in json.loads(minizinc("--solvers-json"))
        if not (solver.get("requiredFlags") or solver.get("isGUIApplication") or "tool" in solver.get("tags", []))
        and "unknown" not in solver["version"]
    }
    return [name + " -f" * is_free for name, is_free in found.items() if name != "genet"]


class Referee:
    def __init__(
        self, model: Path, genet: Path, solvers: dict[str, list[str]], seconds: float, threads: int, seed: int
    ) -> None:
        self.model, self.genet, self.seconds = model.resolve(), genet, seconds
        interface = json.loads(minizinc("--solver", str(genet), "--model-interface-only", str(self.model)))
        self.goal: str = interface["method"]
        self.checker = ["gecode", "-G", "std"] if "gecode -f" in installed_solvers() else [str(genet)]
        self.commands = {label: self.command(words, threads, seed) for label, words in solvers.items()}

    def command(self, words: list[str], threads: int, seed: int) -> list[str]:
        name, *flags = words or [""]
        name = str(self.genet) if name.lower() == "genet" else name
        try:
            offered = json.loads(minizinc("--solver-json", name)).get("stdFlags", [])
        except GenetError, ValueError:
            raise GenetError(f"MiniZinc has no solver '{name}'; see `minizinc --solvers`") from None
        flags += ["-p", str(threads)] * ("-p" in offered) + ["-r", str(seed)] * ("-r" in offered)
        return [name, *flags, "--solver-time-limit", str(round(1000 * self.seconds)), *["-i"] * (self.goal != "sat")]

    def race(self, data: Path) -> dict[str, Result]:
        """`data` is the model itself if that needs none."""
        files = [str(self.model), *["-d", str(data.resolve())] * (data.resolve() != self.model)]
        results = {label: run(*command, *files) for label, command in self.commands.items()}
        for result in results.values():
            result.is_right = self.confirm(result, files) if result.trace else None
        return results

    def confirm(self, result: Result, files: list[str]) -> bool | None:
        """The solution goes back in as data. What the model keeps private may then be chosen better, but not worse."""
        answer = self.genet.with_name("answer.dzn")
        answer.write_text(OBJECTIVE.sub("", result.solution) + UNMARKED, encoding="utf-8")
        flags = ["--allow-multiple-assignments", "--solver-time-limit", str(CHECKING_TIME)]
        check, claim = run(*self.checker, *flags, *files, str(answer)), result.trace[-1][1]
        if check.trace and (check.trace[-1][1] - claim) * (-1 if self.goal == "max" else 1) <= 1e-6 * (claim % 1 > 0):
            return True
        return False if check.is_proof else None


def run(*arguments: str) -> Result:
    flags = ["--json-stream", "-s", "--output-time", "--output-mode", "dzn", "--output-objective"]
    command = ["minizinc", *flags, "--solver", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    result, flattening = Result(), 0.0
    for message in messages(done.stdout):
        flattening = message.get("statistics", {}).get("flatTime", flattening)
        result.ended = max(result.ended, message.get("time", 0) / 1000 - flattening)
        if message["type"] == "solution":
            result.solution = message["output"].get("dzn", "")
            objective = OBJECTIVE.search(result.solution)
            result.trace.append((result.ended, json.loads(objective[1]) if objective else 0))
        elif message["type"] == "status":
            result.status = message["status"]
        elif message["type"] == "error":
            result.problem = one_line(message.get("message") or message["what"])
    if done.returncode or result.status == "ERROR":
        result.problem = result.problem or one_line(done.stderr) or "it failed"
    return result


def messages(output: str) -> list[dict[str, Any]]:
    """Some solvers print lines of their own among MiniZinc's, and statistics that are not JSON."""
    found = []
    for line in output.split("\n"):
        with suppress(ValueError):
            found += [json.loads(line, strict=False)] if line.startswith('{"type"') else []
    return found
