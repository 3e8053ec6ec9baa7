"""Solves an instance: presolves it, runs the workers, and says what was proved."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from time import monotonic

from fzn_genet.core.options import Settings
from fzn_genet.flatzinc.reader import Instance
from fzn_genet.portfolio.incumbent import Incumbent, Solution
from fzn_genet.portfolio.lineup import lineup
from fzn_genet.portfolio.stage import Stage
from fzn_genet.portfolio.worker import Worker
from fzn_genet.presolve.passes import WIDENING, WIDEST_REACH, first_reach


class Verdict(Enum):
    OPTIMAL = "the solution is optimal"
    ALL_FOUND = "there are no more solutions"
    UNSATISFIABLE = "there is no solution"
    ENOUGH = "it has as many solutions as were asked for"
    STUCK = "no engine can go further"
    BEYOND_REACH = "a proof would need bounds on the unbounded variables"
    STOPPED = "it was stopped"


class Solving:
    def __init__(
        self, instance: Instance, settings: Settings, announce: Callable[[Solution], None], log: Callable[[str], None]
    ) -> None:
        self.instance, self.settings, self.log = instance, settings, log
        wanted = (settings.solution_limit or None) if settings.wants_many else 1
        self.incumbent = Incumbent(instance, wanted, announce)
        self.stage: Stage | None = None
        self.workers: list[Worker] = []
        self.search_began: float | None = None
        self.stopped = False

    def run(self) -> Verdict:
        """A model that needed assumed bounds is solved again, with wider ones, until a proof needs none."""
        model, reach = self.instance.model, None
        while True:
            stage = self.stage = Stage(model, reach, self.settings, self.incumbent, self.log)
            self.log(f"presolved: {len(stage.model)} variables, {stage.model.row_count} constraints")
            if not stage.refuted and not self.stopped:
                self.search(stage)
            best = self.incumbent.best
            if self.incumbent.has_enough:
                return Verdict.ENOUGH
            if not stage.refuted:
                return Verdict.STOPPED if self.stopped else Verdict.STUCK
            if not stage.assumes_bounds:
                return Verdict.UNSATISFIABLE if not best else Verdict.OPTIMAL if stage.optimises else Verdict.ALL_FOUND
            reach = (reach or first_reach(model)) * WIDENING
            if reach > WIDEST_REACH * WIDENING:
                return Verdict.BEYOND_REACH
            if best and stage.optimises:
                model = model.restricted(model.cost, high=best.cost - 1)

    def search(self, stage: Stage) -> None:
        self.search_began = self.search_began or monotonic()
        workers = [Worker(stage, lineup(stage, number)) for number in range(self.settings.threads)]
        self.workers += workers
        with ThreadPoolExecutor(len(workers)) as pool:
            for _ in pool.map(self.work, workers):
                pass

    def work(self, worker: Worker) -> None:
        try:
            worker.run()
        except BaseException:
            worker.stage.finished.set()
            raise

    def stop(self) -> None:
        self.stopped = True
        if self.stage:
            self.stage.finished.set()

    def statistics(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for worker in self.workers:
            for member in worker.members:
                totals.update(member.engine.statistics() if member.engine else {})
        return dict(totals)

    def shares(self) -> str:
        work: Counter[str] = Counter()
        solutions: Counter[str] = Counter()
        for worker in self.workers:
            for member in worker.members:
                work[member.entry.name] += member.total_work
                solutions[member.entry.name] += member.solutions
        return ", ".join(f"{name} {work[name] / work.total():.0%} ({solutions[name]})" for name in +work)
