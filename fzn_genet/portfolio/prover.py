"""The complete search, with the care that symmetry breaking needs.

The prover obeys the symmetry-breaking constraints and the other engines ignore them. So when it rules out all that is
better than a solution that breaks them, the proof stands only once it has found an equal solution that does not. If
there is none, they were not true symmetries, and the proof is made again without them.
"""

from fzn_genet.model.model import Assignment
from fzn_genet.model.root_bounds import RootBounds
from fzn_genet.portfolio.engine import Report
from fzn_genet.portfolio.stage import Stage
from fzn_genet.search.complete import Complete

OPENING_APPETITE = 6  # on a large model, the modeller's own first solution may beat all that local search has reached


class Prover:
    def __init__(self, stage: Stage, seed: int, activity: str) -> None:
        self.stage, self.seed, self.activity = stage, seed, activity
        self.search = Complete(stage.model, seed, enumerates=stage.enumerates, activity=activity)
        self.obeys_symmetry, self.seeks_twin, self.refuted = True, False, False
        self.earlier_work = 0
        self.waiting = False  # to adopt a solution, after the opening dive

    @property
    def appetite(self) -> int:
        return OPENING_APPETITE if self.waiting else 1

    @property
    def work(self) -> int:
        return self.earlier_work + self.search.work

    @property
    def exhausted(self) -> bool:
        return self.refuted or (self.search.exhausted and not self.search.refuted)

    def run(self, work: int) -> Assignment | None:
        stage = self.stage
        if self.waiting and not self.search.is_opening and stage.best:
            self.adopt(stage.best)
        if self.search.refuted:
            self.conclude()
            return None
        solution = self.search.run(work)
        if self.seeks_twin and solution:
            self.refuted = stage.offer(solution, "complete", ties=True)
            if not self.refuted:
                self.drop_symmetry()
            return None
        if stage.optimises and not self.search.refuted and (stage.model.symmetry < 0 or not self.obeys_symmetry):
            stage.raise_bound(self.search.bound)
        return solution

    def conclude(self) -> None:
        stage = self.stage
        if self.seeks_twin:
            self.drop_symmetry()
        elif self.obeys_symmetry and stage.best and stage.incumbent.breaks_symmetry_constraints():
            model = stage.model.restricted(stage.model.cost, high=stage.cost_of(stage.best))
            self.replace(Complete(model, self.seed, activity=self.activity))
            self.search.start_from(stage.best, {})
            self.seeks_twin = True
        else:
            self.refuted = True

    def drop_symmetry(self) -> None:
        self.obeys_symmetry = self.seeks_twin = False
        self.replace(Complete(self.stage.model, self.seed, breaks_symmetry=False, activity=self.activity))
        if self.stage.best:
            self.search.adopt(self.stage.best)

    def replace(self, search: Complete) -> None:
        self.earlier_work, self.search = self.work, search

    def adopt(self, solution: Assignment) -> None:
        self.waiting = False
        if self.seeks_twin:
            self.drop_symmetry()
        elif self.search.is_opening:
            self.waiting = True
        else:
            self.search.adopt(solution)

    def expect(self, cost: int) -> None:
        self.search.expect(cost)

    def heed(self, bounds: RootBounds) -> None:
        if not self.seeks_twin and not self.search.is_opening:
            self.search.heed(bounds)

    def publish(self, bounds: RootBounds) -> None:
        self.search.publish(bounds)

    def report(self) -> Report | None:
        return self.search.report()

    def start_from(self, values: Assignment, penalties: dict[int, float]) -> None:
        self.search.start_from(values, penalties)

    def statistics(self) -> dict[str, int]:
        return self.search.statistics()
