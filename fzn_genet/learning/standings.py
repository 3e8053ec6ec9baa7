"""Scores the results of a race, and lays them out as tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from fzn_genet.learning.races import Result
from fzn_genet.learning.runs import primal_integral


@dataclass(frozen=True)
class Race:
    name: str
    results: dict[str, Result]
    goal: str  # min, max or sat
    seconds: float
    known: int | None  # the best objective from elsewhere

    @property
    def best(self) -> float | None:
        found = [each.trace[-1][1] for each in self.results.values() if each.trace and each.is_right is not False]
        found += [self.known] if self.known is not None and self.goal != "sat" else []
        return (max if self.goal == "max" else min)(found, default=None)

    def is_false(self, result: Result) -> bool:
        """Its solution fails the check, or it has proved what another solution contradicts."""
        last = result.trace[-1][1] if result.trace else None
        return result.is_right is False or (result.is_proof and last != self.best)

    def integral(self, result: Result) -> float:
        trace = [] if result.is_right is False else result.trace
        if result.status == "UNSATISFIABLE" and self.best is None:
            trace = [(result.ended, 0)]
        return primal_integral(trace, self.best, self.seconds) / self.seconds

    def verdict(self, result: Result) -> str:
        if self.is_false(result):
            return "WRONG SOLUTION" if result.is_right is False else "FALSE PROOF"
        words = [f"proved {'optimal' if result.trace else 'unsatisfiable'} at {result.ended:.2f} s"] * result.is_proof
        words += ["checked" if result.is_right else "unchecked"] * bool(result.trace)
        return ", ".join(words + [f"error: {result.problem}"] * bool(result.problem)) or "no solution"

    def curves(self) -> dict[str, list[tuple[float, float]]]:
        return {
            label: [*result.trace, (max(self.seconds, result.ended), result.trace[-1][1])]
            for label, result in self.results.items()
            if result.trace and result.is_right is not False
        }


def race_lines(race: Race) -> list[str]:
    rows = [["solver", "objective", "first at", "last at", "integral", ""]]
    for label, result in race.results.items():
        found = ["-"] * 3
        if result.trace:
            (first, _), (last, objective) = result.trace[0], result.trace[-1]
            found = ["-" if race.goal == "sat" else str(objective), f"{first:.2f} s", f"{last:.2f} s"]
        rows.append([label, *found, f"{race.integral(result):.3f}", race.verdict(result)])
    return [race.name, *aligned(rows)]


def summary_lines(races: Sequence[Race]) -> list[str]:
    rows = [["solver", "solved", "best", "proved", "false", "integral", ""]]
    for label in races[0].results:
        runs = [(race, race.results[label]) for race in races]
        solved = [(race, result) for race, result in runs if result.trace and result.is_right is not False]
        best = sum(result.trace[-1][1] == race.best for race, result in solved)
        false = sum(race.is_false(result) for race, result in runs)
        proved = sum(result.is_proof and not race.is_false(result) for race, result in runs)
        integral = fmean(race.integral(result) for race, result in runs)
        rows.append([label, *map(str, (len(solved), best, proved, false)), f"{integral:.3f}", ""])
    return [f"All {len(races)}", *aligned(rows)]


def aligned(rows: list[list[str]]) -> list[str]:
    """Figures go to the right, between a name and a remark."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", name.ljust(widths[0]), *map(str.rjust, figures, widths[1:-1], strict=True), remark]).rstrip()
        for name, *figures, remark in rows
    ]
