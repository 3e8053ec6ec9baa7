"""What the portfolio asks of a search."""

from typing import Protocol

from fzn_genet.model.model import Assignment
from fzn_genet.model.root_bounds import RootBounds

type Report = tuple[Assignment, dict[int, float]]  # values that need not be a solution, and blame by variable


class Engine(Protocol):
    @property
    def work(self) -> int:
        """Counted effort so far. A unit takes a few nanoseconds."""

    @property
    def appetite(self) -> float:
        """How many times its usual share of the time it deserves, from what it has seen of the model."""

    @property
    def exhausted(self) -> bool:
        """It has nothing more to offer."""

    @property
    def refuted(self) -> bool:
        """It has proved that there is no further solution: no better one, or no new one."""

    def run(self, work: int) -> Assignment | None:
        """Searches for about so much work, without the GIL, and returns its best solution if that is new."""

    def adopt(self, solution: Assignment) -> None:
        """Takes note of a better solution from another engine."""

    def expect(self, cost: int) -> None:
        """Aims at a cost that is likely, but not sure, to be within reach."""

    def report(self) -> Report | None:
        """Where it has got to, for other engines to start from while there is no solution."""

    def start_from(self, values: Assignment, penalties: dict[int, float]) -> None: ...

    def heed(self, bounds: RootBounds) -> None:
        """Narrows its search to what the others have left open."""

    def publish(self, bounds: RootBounds) -> None:
        """Adds what it has fixed or bounded at its root."""

    def statistics(self) -> dict[str, int]: ...
