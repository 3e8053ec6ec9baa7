"""`genet evolve`: breeds a priority rule for a model's schedule, with offspring screened on a filter set (SM-GP)."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

from fzn_genet.core.errors import GenetError
from fzn_genet.learning.cases import Case
from fzn_genet.learning.filters import agreement, choose_filter
from fzn_genet.learning.plots import plot_convergence
from fzn_genet.learning.programs import grow, prunings
from fzn_genet.learning.rule_trials import breed, builds_solutions, cost_table, has_schedule
from fzn_genet.learning.study import Effort, Study
from fzn_genet.profile.format import Profile, Rule
from fzn_genet.profile.rules import Program, parse_rule, write_rule

CLASSICAL = {
    "EDD": "due",
    "SPT": "duration",
    **{
        f"ATC {k}": f"0 - weight / duration * exp(0 - max(slack, 0) / ({k} * mean_duration))" for k in (0.25, 0.5, 1, 2)
    },
    "latest finish time": "duration - tail",
    "most successors": "0 - successors",
}
POPULATION = 60
TOURNAMENT = 5
PARSIMONY = 0.0003
FILTER_SIZE = 5
FILTER_RULES = 200  # that are bred plainly first, and then choose the filter
MOST_TRAINING, MOST_SMALL = 250, 1000  # instances
PAIRS = 10  # in one trial
LOADING, SEARCH = 0.15, 0.93  # of the budget


def evolve(
    model: Path,
    data: Iterable[Path],
    profile: Path,
    effort: Effort | None = None,
    *,
    small: Iterable[Path] = (),
    brood: int = 50,
) -> Profile:
    """The filter comes from `small`, or else from the smaller half of the data. A brood of 1 is plain GP."""
    effort, small = effort or Effort(), list(small)
    with Study("evolve", model, profile, effort) as study:
        random = Random(effort.seed)
        candidates = scheduled(study, small, MOST_SMALL, random) if small else []
        cases = scheduled(study, data, MOST_TRAINING, random)
        unseen = cases[2::5] if len(cases) >= 20 else []
        training = [case for case in cases if case not in unseen]
        evolution = Evolution(study, training, random)
        candidates = candidates or (training[: len(training) // 2] if len(training) >= 4 * FILTER_SIZE else [])
        evolution.run(candidates if brood > 1 else [], brood, lambda: study.progress > SEARCH)
        saved = study.save(rule=evolution.conclude(unseen or training))
        plot_convergence(study.beside("png"), evolution.history, "total cost of the best rule")
        return saved


def scheduled(study: Study, data: Iterable[Path], most: int, random: Random) -> list[Case]:
    end = study.progress + LOADING
    cases = study.load(data, lambda count: count >= most or study.progress > end)
    cases = sorted(random.sample(cases, min(len(cases), most)), key=lambda case: case.size)
    marks = study.map(has_schedule, [(cases,)], list[bool], "processes")[0]
    if not any(marks):
        raise GenetError(f"Genet recognises no schedule with an objective in {study.model}; see docs/modelling.md")
    for case in (case for case, mark in zip(cases, marks, strict=True) if not mark):
        study.say(f"skipped {case.path}: no schedule was recognised in it")
    return [case for case, mark in zip(cases, marks, strict=True) if mark]


class Evolution:
    def __init__(self, study: Study, training: list[Case], random: Random, *, seeded: bool = True) -> None:
        """The first rules are random, and the classical ones if it is `seeded`."""
        self.study, self.training, self.random = study, training, random
        self.classical = {name: parse_rule(formula) for name, formula in CLASSICAL.items()}
        programs = [*self.classical.values()] * seeded + [grow(2 + k % 3, random) for k in range(POPULATION)]
        if not study.map(builds_solutions, [(programs, training)], bool, "processes")[0]:
            raise GenetError(f"no priority rule builds a solution of {study.model}; it has more than a schedule")
        self.population = list(zip(self.totals(programs, training), programs, strict=True))
        self.history: list[tuple[float, float]] = []
        self.note()

    @property
    def best(self) -> tuple[int, Program]:
        return min(self.population, key=merit)

    def table(self, programs: Sequence[Program], cases: Sequence[Case]) -> list[list[int]]:
        calls = [(programs[first : first + 25], cases) for first in range(0, len(programs), 25)]
        return [row for rows in self.study.map(cost_table, calls, list[list[int]], "processes") for row in rows]

    def totals(self, programs: Sequence[Program], cases: Sequence[Case]) -> list[int]:
        return list(map(sum, self.table(programs, cases)))

    def note(self) -> None:
        self.history.append((self.study.seconds, self.best[0]))
        self.study.show(f"best total cost: {self.best[0]}")

    def run(self, small: Sequence[Case], brood: int, is_over: Callable[[], bool]) -> None:
        bred: dict[int, Program] = {}
        filter: list[Case] = []
        while not is_over():
            bred.update(self.generation(filter, brood))
            if small and not filter and len(bred) >= FILTER_RULES:
                parts = self.table(list(bred.values()), small)
                chosen = choose_filter(list(bred), parts, FILTER_SIZE, self.random)
                filter = [small[column] for column in chosen]
                self.study.say(f"a filter of {len(chosen)} agrees at tau-b {agreement(list(bred), parts, chosen):.2f}")

    def generation(self, filter: Sequence[Case], brood: int) -> list[tuple[int, Program]]:
        """Parents win tournaments. Of rules with one cost only the shortest lives on, which keeps the rest varied."""
        pairs = [(self.winner(), self.winner()) for _ in range(max(POPULATION // 2, PAIRS * self.study.jobs))]
        calls = [
            (pairs[first : first + PAIRS], self.training, filter, brood, self.random.getrandbits(32))
            for first in range(0, len(pairs), PAIRS)
        ]
        litters = self.study.map(breed, calls, list[tuple[int, Program]], "processes")
        children = [child for litter in litters for child in litter]
        shortest = dict(sorted(self.population + children, key=merit, reverse=True))
        self.population = sorted(shortest.items(), key=merit)[:POPULATION]
        self.note()
        return children

    def winner(self) -> Program:
        return min(self.random.choices(self.population, k=TOURNAMENT), key=merit)[1]

    def conclude(self, cases: Sequence[Case]) -> Rule:
        """The best rule, without the parts that do too little; or a classical one that does as well on these cases."""
        cost, program = self.best
        while shorter := prunings(program):
            rival = min(zip(self.totals(shorter, self.training), shorter, strict=True), key=merit)
            if merit(rival) > merit((cost, program)):
                break
            cost, program = rival
        own, *others = self.totals([program, *self.classical.values()], cases)
        usual, name = min(zip(others, self.classical, strict=True))
        formula = write_rule(program) if own < usual else CLASSICAL[name]
        return Rule(formula, name, round(max(usual - own, 0) / max(abs(usual), 1), 4), len(self.training))


def merit(member: tuple[int, Program]) -> float:
    """A long rule can fit the luck of the training instances, so each step has to earn its place."""
    cost, program = member
    return cost + PARSIMONY * max(abs(cost), 1) * len(program)
