"""Searches with an outside solver. Local search runs while that loads, and leaves it a bound to beat."""

from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Timer
from time import monotonic

from fzn_genet.core.errors import DelegateFailure
from fzn_genet.delegate.backend import Answers, Backend
from fzn_genet.delegate.children import Children
from fzn_genet.delegate.handover import Handover
from fzn_genet.portfolio.incumbent import WrongSolution
from fzn_genet.portfolio.stage import Stage
from fzn_genet.portfolio.worker import Worker
from fzn_genet.search.judges import Completion

USUAL_LIMIT = 10_000  # milliseconds that the shares below are of, when no time limit is given
HEAD_START = 0.4  # of the time limit, at most, goes to local search while it keeps gaining
PATIENCE = 0.15  # of the time limit goes to an estimated bound that yields no solution


class Delegation:
    def __init__(self, stage: Stage, source: bytes, backend: Backend, children: Children) -> None:
        self.stage, self.backend, self.children = stage, backend, children
        self.began, self.limit = monotonic(), (stage.settings.time_limit or USUAL_LIMIT) / 1000
        self.obeys_symmetry = True
        self.statistics: Counter[str] = Counter()
        self.loading: Future[Handover] = ThreadPoolExecutor(1).submit(self.load, source)

    def load(self, source: bytes) -> Handover:
        stage = self.stage
        handover = Handover(source, self.backend, stage.model, stage.image)
        handover.compile(self.children, obeys_symmetry=True)
        return handover

    def is_due(self, worker: Worker) -> bool:
        """Whether local search should give way."""
        has_stalled = not self.stage.best or 2 * worker.work > 3 * worker.gained_at
        return self.loading.done() and (has_stalled or monotonic() > self.began + HEAD_START * self.limit)

    def run(self) -> bool:
        """Returns whether it has given out on a model whose numbers may pass its range."""
        stage = self.stage
        if stage.finished.is_set() and not stage.assumes_bounds:  # or else the next stage must wait for the files
            return False
        handover = self.loading.result()
        try:
            return self.pursue(handover) and not handover.is_in_range
        except DelegateFailure as failure:
            if handover.is_in_range:
                raise
            stage.log(str(failure))
            return True

    def pursue(self, handover: Handover) -> bool:
        """Returns whether the delegate has finished."""
        stage = self.stage
        completion = Completion(stage.model, handover.variables)
        low, estimate = None, stage.estimate
        while not stage.finished.is_set():
            high, count = self.cost_to_reach(), stage.incumbent.count
            is_guess = estimate is not None and (high is None or estimate < high)
            is_complete = self.search(handover, completion, low, estimate if is_guess else high, is_guess=is_guess)
            is_proof = is_complete and handover.is_in_range
            if is_guess and estimate is not None and stage.incumbent.count == count:
                low = estimate + 1 if is_proof else None
                if low is not None and stage.model.symmetry < 0:
                    stage.raise_bound(low)
                estimate = None
            elif is_proof and self.obeys_symmetry and stage.incumbent.breaks_symmetry_constraints():
                self.obeys_symmetry, low = False, None  # they were not true symmetries
                handover.compile(self.children, obeys_symmetry=False)
            else:
                if is_proof:
                    stage.refute()
                return is_complete
        return False

    def cost_to_reach(self) -> int | None:
        """A solution that breaks the symmetry constraints is optimal only once an equal one obeys them."""
        stage = self.stage
        if not stage.best or not stage.optimises:
            return None
        needs_twin = self.obeys_symmetry and stage.incumbent.breaks_symmetry_constraints()
        return stage.cost_of(stage.best) - (not needs_twin)

    def search(
        self, handover: Handover, completion: Completion, low: int | None, high: int | None, *, is_guess: bool
    ) -> bool:
        """Returns whether the delegate has covered all solutions with a cost in this range."""
        stage, name, answers = self.stage, self.backend.name, Answers()
        path = self.children.write("bounded.fzn", *handover.flatzinc(low, high, stage.best))
        stage.log(f"handed over to {name}" + ("" if high is None else f", to reach {stage.objective(high)}"))
        timer = Timer(PATIENCE * self.limit, self.children.interrupt)
        if is_guess:
            timer.start()
        command = self.backend.command(optimises=stage.optimises, has_search=handover.has_search)
        output = self.children.run(name, [*command, path])
        try:
            for solutions in answers.read(output):
                timer.cancel()
                for solution in solutions[-1:] if stage.optimises else solutions:
                    self.offer(handover, completion, solution)
                if stage.finished.is_set():
                    self.children.interrupt()
        finally:
            timer.cancel()
            output.close()
        self.statistics.update(answers.statistics)
        return answers.is_complete

    def offer(self, handover: Handover, completion: Completion, text: bytes) -> None:
        stage, name = self.stage, self.backend.name
        try:
            solution = completion.complete(handover.read(text))
            if not solution:
                raise WrongSolution("its values break a constraint")
            stage.offer(solution, name, ties=stage.incumbent.breaks_symmetry_constraints())
        except (WrongSolution, ValueError, OverflowError) as fault:
            raise DelegateFailure(f"{name} printed a wrong solution: {fault}") from None
