"""What a session asks of a run of the solver, and how one can end."""

from enum import Enum
from typing import Protocol

type Figures = dict[str, float | str]


class Verdict(Enum):
    OPTIMAL = "the solution is optimal"
    ALL_FOUND = "there are no more solutions"
    UNSATISFIABLE = "there is no solution"
    ENOUGH = "it has as many solutions as were asked for"
    STUCK = "no engine can go further"
    BEYOND_REACH = "a proof would need bounds on the unbounded variables"
    STOPPED = "it was stopped"

    @staticmethod
    def proved(*, has_solution: bool, optimises: bool) -> Verdict:
        return Verdict.UNSATISFIABLE if not has_solution else Verdict.OPTIMAL if optimises else Verdict.ALL_FOUND


class Printable(Protocol):
    def text(self) -> bytes: ...


class Run(Protocol):
    optimises: bool
    search_began: float | None

    def run(self) -> Verdict: ...

    def stop(self) -> None:
        """From another thread."""

    def summary(self) -> list[str]:
        """Lines for the log, at the end."""

    def statistics(self) -> Figures: ...
