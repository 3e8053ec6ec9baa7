"""One thread's loop: engines take turns, by counted work, and time goes to whichever is paying off."""

from collections.abc import Callable
from dataclasses import dataclass

from fzn_genet.model.model import Assignment
from fzn_genet.model.root_bounds import RootBounds
from fzn_genet.portfolio.engine import Engine
from fzn_genet.portfolio.incumbent import WrongSolution
from fzn_genet.portfolio.lineup import Entry
from fzn_genet.portfolio.prover import Prover
from fzn_genet.portfolio.stage import Stage
from fzn_genet.search.cores import Cores

SHORTEST_SLICE = 1_000_000
LONGEST_SLICE = 6_000_000
MEMORY = 0.12  # gains fade over this share of the work done so far
FLOOR = 0.25  # of the time is shared out without regard to gains
BUILDING = 60  # work, for each unit of the model's size, that an engine waits for before it is built
FAME = 3  # how many times its share an engine gains by having found all the latest solutions
PROOF = 1.5  # the same for the prover, once nothing has been gained for a long time
FIRST_EXCHANGE = 60_000_000


@dataclass(eq=False)
class Member:
    entry: Entry
    engine: Engine | None = None
    retired: bool = False
    is_aimed: bool = False
    knows: Assignment | None = None  # the last solution that it found or was given
    clock: float = 0  # its work over its share; the member that is furthest behind goes next
    gain: float = 0
    work: float = 0
    fame: float = 0  # its part in the latest solutions, however long ago
    total_work: int = 0
    solutions: int = 0

    @property
    def share(self) -> float:
        return self.entry.share * (1 + FAME * self.fame) * (self.engine.appetite if self.engine else 1)


class Worker:
    def __init__(self, stage: Stage, entries: list[Entry]) -> None:
        self.stage, self.members = stage, [Member(entry) for entry in entries]
        for member in self.members:
            member.clock = 0 if member.entry.is_specialist else BUILDING * stage.model.size / member.share
        self.work = self.gained_at = 0
        self.now = 0.0
        self.checking_work = max(len(stage.model), stage.model.size - stage.model.choices)
        self.next_exchange = FIRST_EXCHANGE

    def run(self, until: Callable[[], bool] = lambda: False) -> None:
        while not self.stage.finished.is_set() and not until():
            ready = [m for m in self.members if not m.retired and (self.stage.best or not m.entry.needs_solution)]
            if not ready:
                return
            self.take_turn(min(ready, key=lambda member: member.clock), ready)

    def take_turn(self, member: Member, ready: list[Member]) -> None:
        stage = self.stage
        engine = member.engine = member.engine or member.entry.build()
        before, best = engine.work, stage.best
        if best and stage.optimises and member.knows is not best:
            engine.adopt(best)
            member.knows = best
        if stage.estimate is not None and not member.is_aimed:
            engine.expect(stage.estimate)
            member.is_aimed = True
        gain = 0.0
        if solution := engine.run(self.slice()):
            gain = self.submit(member, solution, best)
        if isinstance(engine, Cores) and not member.retired:
            stage.raise_bound(engine.bound)
        if engine.refuted and not member.retired:
            stage.refute()
        member.retired |= engine.exhausted
        self.account(member, ready, engine.work - before + 1000, gain)
        if self.work > self.next_exchange:
            self.next_exchange *= 2
            engines = [member.engine for member in ready if member.engine and not member.retired]
            if not stage.best:
                share_progress(engines)
            if not stage.enumerates:
                share_bounds(engines, stage.bounds)

    def slice(self) -> int:
        """Long enough that checking and passing on a solution is a small part of it."""
        return max(min(max(SHORTEST_SLICE, self.work // 30), LONGEST_SLICE), 20 * self.checking_work)

    def submit(self, member: Member, solution: Assignment, best: Assignment | None) -> float:
        """Returns the gain."""
        stage = self.stage
        try:
            if not stage.offer(solution, member.entry.name):
                return 0
        except WrongSolution as fault:
            stage.log(f"the {member.entry.name} engine is switched off, because it made a mistake: {fault}")
            member.retired = True
            return 0
        member.knows = solution
        member.solutions, self.gained_at = member.solutions + 1, self.work
        if not stage.optimises:
            return 1
        if best is None:
            return 0
        old, new = stage.cost_of(best), stage.cost_of(solution)
        return (old - new) / max(abs(old), abs(new))

    def account(self, member: Member, ready: list[Member], work: int, gain: float) -> None:
        self.work += work
        member.total_work += work
        fade = 0.5 ** (work / (MEMORY * self.work + SHORTEST_SLICE))
        for other in self.members:
            other.gain *= fade
            other.work *= fade
        member.gain += gain
        member.work += work
        if gain:
            for other in self.members:
                other.fame += ((other is member) - other.fame) / 4
        staleness = 1 - self.gained_at / self.work if self.stage.best else 0
        priors = {other: other.share * (1 + PROOF * staleness**2 * isinstance(other.engine, Prover)) for other in ready}
        rates = {other: other.gain / (other.work + SHORTEST_SLICE) for other in ready}
        by_prior = min(1.0, FLOOR + 1.5 * staleness) if any(rates.values()) else 1.0
        share = by_prior * priors[member] / sum(priors.values())
        if by_prior < 1:
            share += (1 - by_prior) * rates[member] / sum(rates.values())
        self.now = max(self.now, member.clock)
        member.clock = self.now + work / share


def share_progress(engines: list[Engine]) -> None:
    """With no solution yet, a failed dive seeds local search, and local search seeds phases and activities."""
    reports = [(isinstance(engine, Prover), engine.report()) for engine in engines]
    for engine in engines:
        for is_prover, report in reports:
            if report and is_prover != isinstance(engine, Prover):
                engine.start_from(*report)


def share_bounds(engines: list[Engine], bounds: RootBounds) -> None:
    for engine in engines:
        engine.publish(bounds)
    for engine in engines if bounds else ():
        engine.heed(bounds)
