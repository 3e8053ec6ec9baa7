"""`genet tune`: finds the settings under which a model solves fastest, and keeps them only if fresh runs agree."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from math import exp, sqrt
from pathlib import Path
from random import Random
from statistics import fmean, geometric_mean, stdev
from typing import Literal

from scipy.stats import t as student

from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import CHOICES, OPTIONS, Settings
from fzn_genet.delegate.backend import Backend
from fzn_genet.learning.arena import Arena, score
from fzn_genet.learning.cases import Case
from fzn_genet.learning.filters import choose_filter
from fzn_genet.learning.genetic import Genome
from fzn_genet.learning.plots import plot_convergence
from fzn_genet.learning.slga import Costs, Slga, Space, ranked
from fzn_genet.learning.study import Effort, Study
from fzn_genet.profile.format import STORED, Profile, Tuning

type Start = Literal["auto", "random", "lfb", "lfg"]
SURVEY, LEARNING, SEARCH = 0.15, 0.4, 0.78  # shares of the budget by which each phase ends
FEW = 3  # instances from which the first population is learned
MANY, MOST = 12, 32  # instances from which a filter is used, and that are used at all
FILTER_SIZE = 5
TRIVIAL = 0.1  # seconds of search
CLEAR_LEAD = 1.2
LEAST_GAIN, DOUBT = 0.05, 0.1  # for keeping a winner: its gain, and the chance of so much by luck


def tune(
    model: Path,
    data: Iterable[Path],
    profile: Path,
    effort: Effort | None = None,
    *,
    delegate: str | None = None,
    start: Start = "auto",
    trial_time: float | None = None,
    genes: Sequence[str] = (),
) -> Profile:
    """`delegate` fixes the backend, with "none" for Genet's own. `genes` limits the options that are tried."""
    effort, space = effort or Effort(), make_space(delegate, genes)
    with Study("tune", model, profile, effort) as study:
        cases = study.load(data, lambda count: count >= MOST or study.progress > SURVEY)
        limit = trial_time or round(min(max(effort.budget * study.jobs / 100, 1), 60), 1)
        tuner = Tuner(study, Arena(study, space, limit), cases)
        winner, speedup = tuner.run(start)
        options = space.options(winner)
        settings = {OPTIONS[name].key: value for name, value in options.items()}
        saved = study.save(tuning=Tuning(settings, round(speedup, 2), len(tuner.training + tuner.unseen)))
        plot_convergence(study.beside("png"), tuner.history, "score of the best setting, over the default's")
        return saved


def make_space(delegate: str | None, names: Sequence[str]) -> Space:
    for name in names:
        if name not in STORED:
            raise GenetError(f"'{name}' cannot be tuned; choose from {', '.join(STORED)}")
    genes = list(CHOICES)
    if delegate is None:
        installed = ["none"]
        for name in ("gecode", "chuffed"):
            with suppress(GenetError):
                installed.append(Backend(name, Settings()).name)
        genes.insert(0, replace(OPTIONS["delegate"], values=tuple(installed)))
    elif Settings(delegate=delegate).delegates:
        Backend(delegate, Settings())
    return Space([gene for gene in genes if not names or gene.key in names], {"delegate": delegate} if delegate else {})


class Tuner:
    def __init__(self, study: Study, arena: Arena, cases: list[Case]) -> None:
        self.study, self.arena, self.seed = study, arena, study.effort.seed
        self.random = Random(self.seed)
        self.slga = Slga(arena.space, self.random)
        cases = self.survey(cases)
        self.history = [(study.seconds, 1.0)]
        self.uses_filter = len(cases) >= MANY
        self.unseen = cases[-2::-3] if len(cases) > 2 else []
        self.training = [case for case in cases if case not in self.unseen]
        telling = list(filter(self.needs_search, self.training)) or self.training
        self.small = telling[: -max(1, len(telling) // 4)][-FEW:] or telling

    def run(self, start: Start) -> tuple[Genome, float]:
        """The winner and its speed-up."""
        return self.confirm([] if self.is_trivial() else self.choose(self.search(self.learn(start))))

    @property
    def easier_half(self) -> list[Case]:
        return self.training[: len(self.training) // 2]

    def survey(self, cases: list[Case]) -> list[Case]:
        """Runs the defaults on as many as there is time for, and returns those, the easiest first."""
        arena, default, done = self.arena, self.arena.space.default, list[Case]()
        cases = sorted(self.random.sample(cases, min(len(cases), MOST)), key=lambda case: case.size)
        began = self.study.progress
        while cases and (len(done) < 2 or self.study.progress < began + SURVEY):
            batch, cases = cases[: self.study.jobs], cases[self.study.jobs :]
            arena.run([default], batch, self.seed, caps=False)
            done += batch
        barren = [case for case in done if arena.is_barren(case)]
        useful = [case for case in done if case not in barren[2:]]  # each of those costs a full trial, to say little
        return sorted(useful, key=lambda case: arena.outcomes[case][default, self.seed].seconds)

    def needs_search(self, case: Case) -> bool:
        outcome = self.arena.outcomes[case][self.arena.space.default, self.seed]
        return not outcome.finished or outcome.seconds - outcome.loading >= TRIVIAL

    def is_trivial(self) -> bool:
        if any(map(self.needs_search, self.training)):
            return False
        self.study.say("the defaults solve these instances at once, which says nothing of larger ones; add harder ones")
        return True

    def on(self, cases: list[Case]) -> Costs:
        return partial(self.arena.costs, cases, self.seed)

    def learn(self, start: Start) -> list[Genome]:
        """From all settings if the small instances are cheap enough for that, and else from a genetic search."""
        study, space = self.study, self.arena.space
        if start == "auto":
            affordable = (LEARNING - study.progress) * study.effort.budget * study.jobs
            count = max(0, int(affordable / sum(self.arena.cap(case, self.seed) for case in self.small)))
            start = "lfg" if any(islice(space.everything(), count, None)) else "lfb"
        study.show(f"start: {start}")
        if start == "lfb":
            return self.slga.learn_from_best(self.on(self.small))
        if start == "lfg":
            return self.slga.learn_from_genetic(self.on(self.small), lambda: study.progress > LEARNING)
        return self.slga.random_start()

    def search(self, start: list[Genome]) -> list[Genome]:
        def costs(genomes: Sequence[Genome]) -> list[float]:
            found = self.arena.costs(self.training, self.seed, genomes)
            self.history.append((self.study.seconds, min(found)))
            self.study.show(f"best so far: about {1 / min(found):.1f} times as fast")
            return found

        start, on_filter = [self.arena.space.default, *start], None
        if self.uses_filter:
            start += self.slga.random_start()  # the filter must tell good from bad too
            parts = self.arena.weighted(start, self.easier_half, self.seed)
            chosen = choose_filter(costs(start), parts, min(FILTER_SIZE, len(self.training) // 4), self.random)
            on_filter = self.on([self.easier_half[column] for column in chosen])
        return self.slga.search(start, costs, lambda: self.study.progress > SEARCH, on_filter)

    def choose(self, ranking: list[Genome]) -> list[Genome]:
        """One run may be luck, so the leaders and the best one's simpler kin run again while they are close."""
        best, seeds = ranking[0], [self.seed]
        simpler = [each for each in self.arena.space.neighbours(best) if each.count(0) > best.count(0)]
        leaders = ranked(list(dict.fromkeys(ranking[:4] + simpler)), self.on(self.training))[:4]
        while len(leaders) > 1 and len(seeds) < 4 and (len(seeds) < 2 or self.study.progress < (1 + SEARCH) / 2):
            seeds.append(self.seed + len(seeds))
            costs = zip(*(self.arena.costs(self.training, seed, leaders) for seed in seeds), strict=True)
            means = dict(zip(leaders, map(geometric_mean, costs), strict=True))
            leaders.sort(key=means.__getitem__)
            if means[leaders[1]] > CLEAR_LEAD * means[leaders[0]]:
                break
            leaders = [each for each in leaders if means[each] <= CLEAR_LEAD * means[leaders[0]]]
        return leaders[:2]  # the first may still owe its place to lucky seeds

    def confirm(self, leaders: list[Genome]) -> tuple[Genome, float]:
        """Tries them on new seeds, and on instances that were held back if there are any.

        Of those that surely beat the default, the one that finishes most often wins, and then the earlier.
        """
        arena, default, cases = self.arena, self.arena.space.default, self.unseen or self.training
        leaders, seeds = list(takewhile(lambda leader: leader != default, leaders)), list[int]()
        while leaders and (len(seeds) < 3 or (len(seeds) < 8 and self.study.progress < 0.97)):
            self.study.show("confirming")
            seeds.append(self.seed + 1000 + len(seeds))
            arena.run([default, *leaders], cases, seeds[-1], caps=False)
        rounds = {leader: [arena.weighted([leader], cases, seed)[0] for seed in seeds] for leader in leaders}
        sure = [leader for leader in leaders if is_sure_gain(rounds[leader])]
        if not sure:
            return default, 1.0
        winner = max(sure, key=lambda each: sum(arena.outcomes[c][each, s].finished for c in cases for s in seeds))
        return winner, exp(-fmean(map(fmean, rounds[winner])))


def is_sure_gain(rounds: list[list[float]]) -> bool:
    gains = [-fmean(map(score, row)) for row in rounds]
    by_luck: float = student.isf(DOUBT, len(gains) - 1) * stdev(gains) / sqrt(len(gains))
    return fmean(gains) >= max(LEAST_GAIN, by_luck)
