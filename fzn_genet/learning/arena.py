"""Runs settings on instances and scores them against the defaults."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, log, sqrt
from statistics import fmean

from fzn_genet.learning.cases import Case
from fzn_genet.learning.genetic import Genome
from fzn_genet.learning.runs import Outcome, primal_integral, solve
from fzn_genet.learning.slga import Space
from fzn_genet.learning.study import Study

START_UP = 0.03  # seconds that a run takes before its own clock starts
LEFT_OUT = 0.8  # of the loading time
HOPELESS = 1.5  # times the default's time on an instance, after which a run is cut off
LOSS = 2  # a slowdown counts so many times over, which favours steady settings over lucky ones
BEHIND = 4  # in the sum of scores, after which a setting leaves the race
CHANGE = 1.03  # what each option away from its default must gain
PATIENCE = 0.02  # what a second counts for in a primal integral even when the best is already found


class Arena:
    def __init__(self, study: Study, space: Space, limit: float) -> None:
        self.study, self.space, self.limit = study, space, limit
        self.outcomes: dict[Case, dict[tuple[Genome, int], Outcome]] = defaultdict(dict)
        self.finished: set[Case] = set()  # by any run so far
        self.best: dict[Case, int] = {}

    def run(self, genomes: Sequence[Genome], cases: Sequence[Case], seed: int, *, caps: bool = True) -> None:
        runs = [(genome, case) for case in cases for genome in genomes if (genome, seed) not in self.outcomes[case]]
        calls = [
            (case, self.space.options(genome), self.cap(case, seed) if caps else self.limit, seed)
            for genome, case in runs
        ]
        for (genome, case), outcome in zip(runs, self.study.map(solve, calls, Outcome, "threads"), strict=True):
            self.outcomes[case][genome, seed] = outcome
            if outcome.finished:
                self.finished.add(case)
            for _, cost in outcome.trace[-1:]:
                self.best[case] = min(cost, self.best.get(case, cost))

    def cap(self, case: Case, seed: int) -> float:
        return round(min(self.limit, HOPELESS * self.outcomes[case][self.space.default, seed].seconds + 0.1), 2)

    def is_barren(self, case: Case) -> bool:
        return case not in self.finished and case not in self.best

    def seconds(self, genome: Genome, case: Case, seed: int) -> float:
        """The time to finish, or the primal integral on an instance that no run has finished."""
        outcome = self.outcomes[case][genome, seed]
        area = primal_integral(outcome.trace, self.best.get(case), outcome.seconds)
        if case not in self.finished:
            return START_UP + area + PATIENCE * outcome.seconds
        if outcome.finished:
            return net_seconds(outcome)
        # Charged by the default's time, or one stall of the machine on a tiny instance would put a setting out.
        usual = self.outcomes[case].get((self.space.default, seed), outcome)
        overrun = min(max(outcome.seconds / usual.seconds, 1), HOPELESS)
        return net_seconds(usual) * overrun * (2 + area / outcome.seconds)

    def table(self, genomes: Sequence[Genome], cases: Sequence[Case], seed: int) -> list[list[float]]:
        """For each setting and instance, the logarithm of its time over the default's."""
        self.run([self.space.default], cases, seed, caps=False)
        self.run(genomes, cases, seed)
        usual = [self.seconds(self.space.default, case, seed) for case in cases]
        return [[log(self.seconds(g, case, seed) / u) for case, u in zip(cases, usual, strict=True)] for g in genomes]

    def weight(self, case: Case) -> float:
        """A hard instance says more about large ones than an easy one, which any setting may lose by bad luck."""
        return sqrt(net_seconds(self.outcomes[case][self.space.default, self.study.effort.seed]))

    def weighted(
        self, genomes: Sequence[Genome], cases: Sequence[Case], seed: int, among: Sequence[Case] = ()
    ) -> list[list[float]]:
        """The table, with weights whose mean is 1 over the cases that these are `among`."""
        rows, mean = self.table(genomes, cases, seed), fmean(map(self.weight, among or cases))
        return [[each * self.weight(case) / mean for each, case in zip(row, cases, strict=True)] for row in rows]

    def costs(self, cases: Sequence[Case], seed: int, genomes: Sequence[Genome]) -> list[float]:
        """A race, instance by instance. A setting that falls far behind stops, and gets the worst score on the rest."""
        totals, racing = dict.fromkeys(genomes, 0.0), list(dict.fromkeys(genomes))
        stride = max(1, self.study.jobs // len(racing))
        for first in range(0, len(cases), stride):
            table = self.weighted(racing, cases[first : first + stride], seed, among=cases)
            scores = {genome: sum(map(score, row)) for genome, row in zip(racing, table, strict=True)}
            for genome in totals:
                totals[genome] += scores.get(genome, max(0, *scores.values()))
            lead = min(totals[genome] for genome in racing)
            racing = [genome for genome in racing if totals[genome] < lead + BEHIND]
        return [exp(totals[genome] / len(cases)) * CHANGE ** sum(map(bool, genome)) for genome in genomes]


def net_seconds(outcome: Outcome) -> float:
    """Most of the loading is left out. It is noisy, and it hides on a small instance what a large one gains."""
    return START_UP + outcome.seconds - LEFT_OUT * outcome.loading


def score(log_ratio: float) -> float:
    return max(log_ratio, LOSS * log_ratio)
