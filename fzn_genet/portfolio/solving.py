"""Solves an instance: presolves it, runs the workers or a delegate, and says what was proved."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from fzn_genet.core.options import Settings
from fzn_genet.flatzinc.reader import Instance
from fzn_genet.portfolio.incumbent import Incumbent, Solution
from fzn_genet.portfolio.lineup import lineup
from fzn_genet.portfolio.run import Figures, Verdict
from fzn_genet.portfolio.stage import Stage
from fzn_genet.portfolio.worker import Worker
from fzn_genet.presolve.passes import WIDENING, WIDEST_REACH, first_reach
lazy from fzn_genet.portfolio.delegation import Delegation
lazy from fzn_genet.portfolio.guidance import Guidance


class Solving:
    def __init__(
        self,
        instance: Instance,
        settings: Settings,
        announce: Callable[[Solution], None],
        log: Callable[[str], None],
        guidance: Guidance | None = None,
        delegate: Callable[[Stage], Delegation] | None = None,
    ) -> None:
        self.instance, self.settings, self.log, self.announce = instance, settings, log, announce
        self.guidance, self.delegate, self.optimises = guidance, delegate, instance.optimises
        wanted = (settings.solution_limit or None) if settings.wants_many else 1
        self.incumbent = Incumbent(instance, wanted, self.note)
        self.stage: Stage | None = None
        self.workers: list[Worker] = []
        self.delegation: Delegation | None = None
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
                self.incumbent.bound = best.cost if best else self.incumbent.bound
                return Verdict.proved(has_solution=best is not None, optimises=stage.optimises)
            reach = (reach or first_reach(model)) * WIDENING
            if reach > WIDEST_REACH * WIDENING:
                return Verdict.BEYOND_REACH
            if best and stage.optimises:
                model = model.restricted(model.cost, high=best.cost - 1)

    def search(self, stage: Stage) -> None:
        self.search_began = self.search_began or monotonic()
        self.delegation = self.delegate(stage) if self.delegate else None
        probe = self.guidance.prepare(stage, self.workers) if self.guidance else None
        if delegation := self.delegation:
            if stage.optimises:
                worker = probe or self.hire(stage, 0, "egenet")
                worker.run(until=lambda: delegation.is_due(worker))
            if not delegation.run():
                return
            self.log(f"the model's numbers may pass {delegation.backend.name}'s range, so Genet goes on by itself")
        engine = "auto" if delegation else self.settings.engine
        first = probe if probe and engine == "auto" else self.hire(stage, 0, engine)
        workers = [first, *(self.hire(stage, number, engine) for number in range(1, self.settings.threads))]
        with ThreadPoolExecutor(len(workers)) as pool:
            for _ in pool.map(self.work, workers):
                pass

    def hire(self, stage: Stage, number: int, engine: str) -> Worker:
        self.workers.append(Worker(stage, lineup(stage, number, engine)))
        return self.workers[-1]

    def work(self, worker: Worker) -> None:
        try:
            worker.run()
        except BaseException:
            worker.stage.finished.set()
            raise

    def note(self, solution: Solution) -> None:
        if self.settings.verbose and self.optimises:
            self.log(f"{solution.engine}: " + ", ".join(f"{name} {value}" for name, value in self.progress().items()))
        self.announce(solution)

    def stop(self) -> None:
        self.stopped = True
        if self.stage:
            self.stage.finished.set()
        if self.delegation:
            self.delegation.children.stop()

    def progress(self) -> Figures:
        best, bound = self.incumbent.best, self.incumbent.bound
        figures: Figures = {"objective": self.instance.objective(best.cost)} if best else {}
        if bound is not None:
            bound = min(bound, best.cost) if best else bound
            figures["objectiveBound"] = self.instance.objective(bound)
            if best:
                figures["gap"] = round((best.cost - bound) / max(abs(best.cost), abs(bound), 1), 6)
        return figures

    def statistics(self) -> Figures:
        model = self.instance.model
        totals = Counter(nSolutions=self.incumbent.count, variables=len(model), propagators=model.row_count)
        totals.update(self.delegation.statistics if self.delegation else {})
        for worker in self.workers:
            for member in worker.members:
                totals.update(member.engine.statistics() if member.engine else {})
        figures: Figures = {**totals, **(self.progress() if self.optimises else {})}
        return figures | (self.guidance.statistics(self.incumbent) if self.guidance else {})

    def summary(self) -> list[str]:
        work: Counter[str] = Counter()
        solutions: Counter[str] = Counter()
        for worker in self.workers:
            for member in worker.members:
                work[member.entry.name] += member.total_work
                solutions[member.entry.name] += member.solutions
        shares = ", ".join(f"{name} {work[name] / work.total():.0%} ({solutions[name]})" for name in +work)
        fate = self.guidance and self.guidance.fate(self.incumbent)
        return [f"work (and solutions): {shares}"] * bool(shares) + [f"the estimate was {fate}"] * bool(fate)
