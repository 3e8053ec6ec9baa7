"""The best solution, shared by all workers. Nothing gets in without passing the checker."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b
from threading import Lock

from fzn_genet.flatzinc.output import Output
from fzn_genet.flatzinc.reader import Instance
from fzn_genet.model.meaning import find_fault
from fzn_genet.model.model import Assignment


class WrongSolution(Exception):
    """An engine's solution failed the check."""


@dataclass(frozen=True)
class Solution:
    values: Assignment  # of the model as it was read
    cost: int
    engine: str
    output: Output

    def text(self) -> bytes:
        return self.output.render(self.values)


class Incumbent:
    def __init__(self, instance: Instance, wanted: int | None, announce: Callable[[Solution], None]) -> None:
        """`wanted` is how many solutions of a satisfaction problem will do; None for all."""
        self.instance, self.wanted, self.announce = instance, wanted, announce
        self.best: Solution | None = None
        self.bound: int | None = None  # no solution costs less
        self.count = 0
        self.seen: set[bytes] = set()
        self.lock = Lock()

    @property
    def has_enough(self) -> bool:
        return not self.instance.optimises and self.wanted is not None and self.count >= self.wanted

    def offer(self, values: Assignment, engine: str, *, ties: bool = False) -> bool:
        """Returns whether the solution was better, or new."""
        model = self.instance.model
        if fault := find_fault(model, values):
            raise WrongSolution(fault)
        cost = values[model.cost] if self.instance.optimises else 0
        with self.lock:
            if self.instance.optimises:
                if self.best and cost >= self.best.cost + ties:
                    return False
            elif self.has_enough or not self.is_new(values):
                return False
            self.best = Solution(values, cost, engine, self.instance.output)
            self.count += 1
            self.announce(self.best)
            return True

    def is_new(self, values: Assignment) -> bool:
        if self.wanted == 1:
            return True
        before = len(self.seen)
        self.seen.add(blake2b(self.instance.output.render(values), digest_size=16).digest())
        return len(self.seen) > before

    def breaks_symmetry_constraints(self) -> bool:
        model = self.instance.model
        if self.best is None or model.symmetry < 0:
            return False
        return find_fault(model, self.best.values.replacing(model.symmetry, 1)) is not None
