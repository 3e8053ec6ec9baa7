"""Puts a profile's priority rule and bound model to work on one instance."""

from fzn_genet.portfolio.incumbent import Incumbent
from fzn_genet.portfolio.lineup import lineup
from fzn_genet.portfolio.run import Figures
from fzn_genet.portfolio.stage import Stage
from fzn_genet.portfolio.worker import Worker
from fzn_genet.profile.bounds import Sighting
from fzn_genet.profile.features import model_features
from fzn_genet.profile.format import Profile
lazy from fzn_genet.profile.rules import parse_rule

PROBE_WORK = 50_000_000
PROBE_PASSES = 150  # more work, for each unit of the model's size


class Guidance:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.estimate: int | None = None
        self.verdict = ""  # on an estimate that was never put to the test

    def prepare(self, stage: Stage, workers: list[Worker]) -> Worker | None:
        """Returns the worker that ran the probe, if one was needed, so that its search can go on."""
        if self.profile.rule:
            stage.rule = parse_rule(self.profile.rule.formula)
        if not self.profile.bounds or not stage.optimises:
            return None
        workers.append(Worker(stage, lineup(stage, 0, "auto")))
        sighting = probe(workers[-1])
        if stage.finished.is_set():
            self.verdict = "not needed"
        elif (estimate := self.profile.bounds.estimate(sighting)) is None:
            self.verdict = "withheld, as the instance is unlike the training data"
        else:
            self.estimate = stage.estimate = estimate
            stage.log(f"estimate: an objective of {stage.objective(estimate)} should be within reach")
        return workers[-1]

    def fate(self, incumbent: Incumbent) -> str:
        if self.estimate is None:
            return self.verdict
        if incumbent.best and incumbent.best.cost <= self.estimate:
            return "reached"
        return "refuted" if incumbent.bound is not None and incumbent.bound > self.estimate else "given up"

    def statistics(self, incumbent: Incumbent) -> Figures:
        figures: Figures = {"estimateOutcome": f'"{fate}"'} if (fate := self.fate(incumbent)) else {}
        if self.estimate is not None:
            figures["objectiveEstimate"] = incumbent.instance.objective(self.estimate)
        return figures


def probe(worker: Worker) -> Sighting:
    """Searches for a set amount of work, and says what is then known. Training and solving both see just this."""
    stage = worker.stage
    model, budget = stage.model, PROBE_WORK + PROBE_PASSES * stage.model.size
    root, ceiling = model.lowest(model.cost), model.domain(model.cost)[-1][1]
    worker.run(until=lambda: worker.work >= budget // 4)
    early = stage.cost_of(stage.best) if stage.best else ceiling
    worker.run(until=lambda: worker.work >= budget)
    cost = stage.cost_of(stage.best) if stage.best else ceiling
    bound = cost if stage.refuted else min(cost, root if stage.incumbent.bound is None else stage.incumbent.bound)
    span = max(cost - root, 1)
    search = {
        "has solution": int(stage.best is not None),
        "cost": cost,
        "bound": bound,
        "open": cost - bound,
        "open percent": 100 * (cost - bound) / max(abs(cost), abs(bound), 1),
        "bound gain percent": 100 * (bound - root) / span,
        "late gain percent": 100 * (early - cost) / span,
        "last gain percent": 100 * worker.gained_at / max(worker.work, 1),
        "solutions": stage.incumbent.count,
    }
    features = model_features(stage.incumbent.instance.model) | {f"probe {name}": search[name] for name in search}
    return Sighting(features, root, bound, cost, ceiling)
