"""Estimates a cost that is within reach, from an instance's features and a short probe."""

from math import ceil, copysign, isfinite, log1p, sqrt, sumprod

from msgspec import Struct

from fzn_genet.profile.regressors import Regressor

FARTHEST = 6.0  # standard deviations; a feature beyond that counts as this far


class Sighting(Struct):
    """What is known of an instance before the search proper. Costs are minimised."""

    features: dict[str, float]
    root: int  # the least cost after presolve
    bound: int  # the least after the probe
    cost: int  # the probe's best, or else the ceiling
    ceiling: int  # the greatest cost after presolve

    def share_of(self, cost: float) -> float:
        """Where a cost lies from the probe's bound, 0, to its best, 1. That is much alike for all sizes of instance."""
        return (cost - self.bound) / max(self.cost - self.bound, 1)

    def cost_at(self, share: float) -> int:
        return self.bound + ceil(min(max(share, 0), 1) * (self.cost - self.bound) - 1e-6)


class Scaling(Struct, forbid_unknown_fields=True):
    features: list[str]
    centres: list[float]
    spreads: list[float]

    def apply(self, features: dict[str, float]) -> list[float]:
        scores = (
            (compressed(features.get(name, 0.0)) - centre) / spread
            for name, centre, spread in zip(self.features, self.centres, self.spreads, strict=True)
        )
        return [min(max(score, -FARTHEST), FARTHEST) for score in scores]


class BoundModel(Struct, forbid_unknown_fields=True):
    estimator: str
    instances: int
    risk: float  # the stated chance of cutting off the optimum
    gain: float  # the share of the probe's excess that the estimates removed, out of fold
    margin: float  # added to the predicted share
    radius: float  # an instance further than this from the centre of the training data gets no estimate
    scaling: Scaling
    regressor: Regressor

    def __post_init__(self) -> None:
        scaling, width = self.scaling, len(self.scaling.features)
        if {len(scaling.centres), len(scaling.spreads)} != {width} or 0 in scaling.spreads:
            raise ValueError("the scaling does not fit its features")
        if not self.regressor.fits(width):
            raise ValueError("the regressor does not fit its features")

    def estimate(self, sighting: Sighting) -> int | None:
        inputs = self.scaling.apply(sighting.features)
        if remoteness(inputs) > self.radius:
            return None
        share = self.regressor.predict(inputs) + self.margin
        return sighting.cost_at(share) if isfinite(share) else None


def compressed(value: float) -> float:
    return copysign(log1p(abs(value)), value)


def remoteness(inputs: list[float]) -> float:
    return sqrt(sumprod(inputs, inputs) / max(len(inputs), 1))
