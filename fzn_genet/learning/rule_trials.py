"""What a worker does for rule evolution: it costs rules on instances, and breeds and screens offspring."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from fzn_genet.core.errors import GenetError
from fzn_genet.learning.cases import Case
from fzn_genet.learning.filters import screen
from fzn_genet.learning.programs import offspring
from fzn_genet.learning.runs import presolved
from fzn_genet.presolve.schedules import find_schedule
from fzn_genet.profile.rules import Program
from fzn_genet.search.dispatching import RuleTrial, costs_of


@lru_cache(4096)
def prepared(case: Case) -> RuleTrial | None:
    """None if there is no schedule to build."""
    try:
        stage = presolved(case)
    except GenetError:
        return None
    if stage.refuted or not stage.optimises or not (schedule := find_schedule(stage.survey)):
        return None
    return RuleTrial(schedule, stage.model, stage.plan)


def has_schedule(cases: Sequence[Case]) -> list[bool]:
    return [prepared(case) is not None for case in cases]


def trials_of(cases: Sequence[Case]) -> list[RuleTrial]:
    return [trial for trial in map(prepared, cases) if trial]


def cost_table(programs: Sequence[Program], cases: Sequence[Case]) -> list[list[int]]:
    trials = trials_of(cases)
    return [costs_of(program, trials) for program in programs]


def builds_solutions(programs: Sequence[Program], cases: Sequence[Case]) -> bool:
    penalties = [trial.penalty for trial in trials_of(cases)]
    return any(cost_table([program], cases) != [penalties] for program in programs)


def breed(
    pairs: Sequence[tuple[Program, Program]], training: Sequence[Case], filter: Sequence[Case], brood: int, seed: int
) -> list[tuple[int, Program]]:
    """One child of each pair, with its total cost. Given a filter, that is the best of a brood there."""
    random, children = Random(seed), []
    for pair in pairs:
        litter = [offspring(pair[k % 2], pair[1 - k % 2], random) for k in range(brood if filter else 1)]
        children.append(most_promising(litter, pair, filter) if filter else litter[0])
    return list(zip(map(sum, cost_table(children, training)), children, strict=True))


def most_promising(litter: list[Program], parents: Sequence[Program], filter: Sequence[Case]) -> Program:
    """One that does just what a parent does on the filter is most likely a copy, and comes last."""
    known = cost_table(parents, filter)
    return screen(litter, lambda all: [float("inf") if row in known else sum(row) for row in cost_table(all, filter)])
