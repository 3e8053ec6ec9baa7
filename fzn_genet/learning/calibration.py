"""Picks an estimator by cross-validation, and gives it the margin that its out-of-fold errors call for."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor
from random import Random
from statistics import fmean

import numpy as np
from sklearn.model_selection import KFold

from fzn_genet.learning.estimators import ESTIMATORS, Array, fit_scaling
from fzn_genet.profile.bounds import BoundModel, Sighting, remoteness
from fzn_genet.profile.regressors import Layer, Network, Regressor

FOLDS = 5
FEWEST_OPEN = 10  # instances that the probe leaves open; with fewer, the estimate is just the probe's cost
MOST_FITTED = 1500  # instances in one fit; the rest still calibrate
LEAST_GAIN = 0.15  # of the probe's excess; an estimator that removes less is not worth its risk
PROBE = "probe"  # as an estimator
LENIENCE = 2.0  # times the remotest training instance, which leaves room for larger ones


@dataclass(frozen=True)
class Appraisal:
    estimator: str
    margin: float
    estimates: list[int]  # out of fold
    excess: float  # of those over the true costs, on average, as a share
    cut_off: float  # the share of them that are below


def instances_needed(risk: float) -> int:
    """A new instance is as likely as any of n old ones to have the worst error, so the risk is at least 1 / (n + 1)."""
    return max(FEWEST_OPEN, ceil(1 / risk - 1e-9) - 1)


def excess_of(estimates: Sequence[int], costs: Sequence[int]) -> float:
    pairs = zip(estimates, costs, strict=True)
    return fmean(max(estimate - cost, 0) / max(abs(estimate), abs(cost), 1) for estimate, cost in pairs)


class Calibration:
    def __init__(
        self, sightings: Sequence[Sighting], costs: Sequence[int], risk: float, shift: float, seed: int
    ) -> None:
        self.sightings, self.costs, self.risk, self.shift, self.seed = sightings, costs, risk, shift, seed
        self.scaling = fit_scaling([sighting.features for sighting in sightings])
        self.inputs: Array = np.array([self.scaling.apply(sighting.features) for sighting in sightings])
        self.shares: Array = np.array([each.share_of(cost) for each, cost in zip(sightings, costs, strict=True)])

    def fit(self, estimator: str, rows: Sequence[int]) -> Regressor:
        """The label shift moves each label part of the way to the probe's cost."""
        rows = [row for row in rows if self.sightings[row].bound < self.sightings[row].cost]
        if len(rows) < FEWEST_OPEN or estimator == PROBE:
            return Network([Layer([[0.0] * self.inputs.shape[1]], [1.0])])
        rows = Random(self.seed).sample(rows, min(len(rows), MOST_FITTED))
        return ESTIMATORS[estimator](
            self.inputs[rows], self.shares[rows] + self.shift * (1 - self.shares[rows]), self.seed
        )

    def appraise(self, estimator: str) -> Appraisal:
        predictions = [0.0] * len(self.costs)
        for known, unknown in KFold(FOLDS, shuffle=True, random_state=self.seed).split(self.inputs):
            regressor = self.fit(estimator, known.tolist())
            for row in unknown:
                predictions[row] = regressor.predict(self.inputs[row].tolist())
        triples = list(zip(self.sightings, self.costs, predictions, strict=True))
        needs = [each.share_of(cost - 0.5) - share if cost > each.bound else -1 for each, cost, share in triples]
        misses = max(floor(self.risk * (len(needs) + 1) + 1e-9) - 1, 0)
        margin = max(sorted(needs)[-1 - misses], 0 if self.shift else -1)
        estimates = [each.cost_at(share + margin) for each, _, share in triples]
        cut_off = fmean(estimate < cost for estimate, cost in zip(estimates, self.costs, strict=True))
        return Appraisal(estimator, margin, estimates, excess_of(estimates, self.costs), cut_off)

    def choose(self, appraisals: Sequence[Appraisal]) -> Appraisal:
        probes = [sighting.cost for sighting in self.sightings]
        probe = Appraisal(PROBE, 0.0, probes, excess_of(probes, self.costs), 0.0)
        best = min(appraisals, key=lambda appraisal: appraisal.excess)
        return best if best.excess < (1 - LEAST_GAIN) * probe.excess else probe

    def model(self, best: Appraisal) -> BoundModel:
        probed = excess_of([sighting.cost for sighting in self.sightings], self.costs)
        return BoundModel(
            estimator=best.estimator,
            instances=len(self.costs),
            risk=self.risk,
            gain=round(1 - best.excess / probed, 3) if probed else 0.0,
            margin=best.margin,
            radius=LENIENCE * max(0.5, *map(remoteness, self.inputs.tolist())),
            scaling=self.scaling,
            regressor=self.fit(best.estimator, range(len(self.costs))),
        )
