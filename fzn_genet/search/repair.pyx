"""EGENET: min-conflicts repair, which learns its way out of a local minimum by raising penalties."""
from libc.math cimport pow

from fzn_genet.core.types cimport NONE, luby
from fzn_genet.local.network cimport Mark
from fzn_genet.model.domains cimport Domains
from fzn_genet.model.root_bounds cimport RootBounds
from fzn_genet.presolve.plan cimport Plan

cdef double GAIN = -1e-7  # a score below this is an improvement
cdef Work RESTART_WORK = 8_000_000
cdef Work STUMBLE_PERIOD = 1000  # local minima between random moves, for traps that penalties cannot open
cdef double HOME = 6  # times its share of the time
cdef size_t MANY = 1 << 30

# No one style suits every model: dense conflicts want a short memory, and long repairs a long one.
cdef int DENSE = 1
cdef Style[STYLE_COUNT] STYLES = [
    Style(20, 4, 6, 0.3, 0.5, 0.05, False),
    Style(4, 20, 6, 0.0, 0.9, 0.05, True),
    Style(100, 2, 6, 0.6, 0.5, 0.05, False),
    Style(100, 2, 24, 0.05, 0.5, 0.05, True),
    Style(10_000, 1, 24, 0.3, 0.5, 0.5, False),
    Style(100, 1, 6, 0.3, 0.5, 0.01, True),
]


cdef class Repair(LocalSearch):
    def __init__(self, Plan plan, seed, bint graded=True, bint enumerates=False):
        self.stride, self.fewest_ever = 1, MANY
        super().__init__(plan, seed, graded, enumerates)
        self.draw_style()

    @property
    def appetite(self):
        return HOME if self.is_at_home() else 1

    def expect(self, Value cost):
        """Asks for that much at once. The stride shrinks again if it does not come."""
        if self.has_solution and cost < self.target:
            self.stride, self.solution_at = self.best_cost - cost, self.net.work
            self.aim_at(cost)

    def heed(self, RootBounds bounds):
        """Tries no value outside them. Bounds that have crossed are for the prover to report."""
        cdef Domains domains = self.moves.domains
        for side in bounds.raised:
            var, low, high = side >> 1, bounds.lower[side & ~1], -bounds.lower[side | 1]
            if not self.net.is_decision(var) or self.moves.variables[var].keeper != NONE:
                continue
            if domains is self.net.model:
                domains = self.moves.domains = domains.copy_domains()
            if low <= domains.high[var] and domains.at_least(var, low) <= high:
                domains.restrict(var, low, high)

    cdef bint is_at_home(self) noexcept nogil:
        """The model is a binary satisfaction problem, which is what GENET was made for."""
        return self.wiring.is_binary and self.net.model.cost == NONE

    cdef void draw_style(self) noexcept nogil:
        """Each in turn at first; then mostly those that have found solutions, or come nearest to one."""
        cdef double total = 0
        cdef bint drawn = self.restarts >= STYLE_COUNT or self.wiring.is_binary
        for index in range(STYLE_COUNT):
            merit = 0.02 + self.merits[index] + (8 if index == DENSE and self.wiring.is_binary else 0)
            total += merit
            if self.random.chance(merit / total) if drawn else index == self.restarts:
                self.style_index = index
        self.style = STYLES[self.style_index]
        self.moves.plain_share = 0.5 if self.restarts % 7 == 6 else 0.02
        self.style_began, self.chain_work, self.fewest, self.cost_at_restart = self.net.work, 0, MANY, self.best_cost
        self.restart_at = self.net.work + (RESTART_WORK + 100 * self.net.edges.size()) * luby(self.restarts // 3 + 1)

    cdef void on_solution(self) noexcept nogil:
        cdef Work pause = self.net.work - self.solution_at
        self.stride = min(2 * self.stride, <Value>1 << 50) if pause < 50_000 + 20 * self.wiring.ceilings.size() else 1
        self.solution_at, self.fewest_ever, self.fewest = self.net.work, MANY, MANY
        self.restart_at = max(self.restart_at, self.net.work + RESTART_WORK // 2)
        self.aim_at(self.best_cost - (self.stride if self.wiring.ceilings.size() else 1))

    cdef void restart(self) noexcept nogil:
        cdef double merit = 1
        if self.best_cost == self.cost_at_restart:
            self.fewest_ever = min(self.fewest_ever, self.fewest)
            merit = pow((1.0 + self.fewest_ever) / (1.0 + self.fewest), 4)
            merit *= 0.5 if not self.has_solution or self.wiring.ceilings.size() else 0
        self.merits[self.style_index] += (merit - self.merits[self.style_index]) * (
            1 if self.restarts < STYLE_COUNT else 0.4
        )
        self.restarts += 1
        self.fade_weights(0, 0)
        self.draw_style()
        if (
            self.has_solution
            and self.net.model.cost != NONE
            and (self.wiring.ceilings.empty() or self.random.chance(0.3))
        ):
            self.return_to_best()
            self.net.pressure = 0.01 / self.cost_step
            self.perturb(self.wide_kick() if merit == 0 and self.random.chance(0.5) else self.random.below(4))
        elif self.random.chance(0.05 if self.has_solution or self.wiring.is_binary else 0.25):
            self.perturb(min(self.wiring.decisions.size() // 4 + 1, 500))
            self.arrange()

    cdef int wide_kick(self) noexcept nogil:
        """How many random moves take the search out of the best solution's basin."""
        return <int>(min(<int>self.wiring.decisions.size(), 200) * 1.5 * self.random.uniform() ** 2)

    cdef void step(self) noexcept nogil:
        cdef bint optimising = self.has_solution and self.net.model.cost != NONE, pressing
        cdef int total = self.net.violated.size()
        if self.net.work > self.restart_at:
            self.restart()
            return
        if optimising and self.wiring.ceilings.size():
            if self.stride > 1 and self.net.work - self.solution_at > 200_000 + 100 * self.wiring.ceilings.size():
                self.stride //= 4
                self.solution_at = self.net.work
                self.aim_at(self.best_cost - max(self.stride, 1))
                self.stride = max(self.stride, 1)
            total += self.net.missed_goals.size()
        if total < self.fewest and (total or not optimising) and self.net.work > self.style_began + RESTART_WORK // 4:
            self.fewest, self.restart_at = total, max(self.restart_at, self.net.work + RESTART_WORK // 2)
        pressing = optimising and (total == 0 or self.is_cost_sampled(total))
        if total == 0 and not pressing:
            self.perturb(1)
            return
        self.sample.clear()
        if not self.improve(total, pressing) and not self.try_chain():
            self.learn(total, pressing)

    cdef bint is_cost_sampled(self, int violated) noexcept nogil:
        """Under a strict style, a cost above the target is as one more violated part."""
        if not self.style.strict or self.wiring.ceilings.size() or self.net.cost() <= self.target:
            return False
        return self.random.below(violated + 1) < self.style.parts

    cdef int violated_part(self, int index) noexcept nogil:
        cdef int hard = self.net.violated.size()
        return self.net.violated[index] if index < hard else self.net.missed_goals[index - hard]

    cdef bint improve(self, int violated, bint pressing) noexcept nogil:
        """Takes the best move among the variables blamed for a few violated parts, if it lowers the score."""
        self.moves.begin()
        first = self.random.below(violated)
        for k in range(min(violated, self.style.parts)):
            index = (first + k) % violated if violated <= self.style.parts else self.random.below(violated)
            self.sample.push_back(self.violated_part(index))
            self.moves.consider_part(self.sample.back(), self.style.candidates)
            if self.moves.best_price < GAIN and violated > 4 * self.style.parts:
                break
        if pressing:
            self.consider_cost(2 * self.style.candidates)
        return self.take_if_better()

    cdef bint take_if_better(self) noexcept nogil:
        if self.moves.best_price >= GAIN:
            return False
        self.take_best()
        return True

    cdef void take_best(self) noexcept nogil:
        self.moves.credit()
        self.moves.apply_best()
        self.commit(1 + self.random.below(3))

    cdef bint try_chain(self) noexcept nogil:
        cdef Work before = self.net.work
        cdef Mark start = self.net.mark()
        cdef bint improved
        if self.moves.best.empty():
            self.moves.steps += 1  # lets bans run out
            return False
        if self.moves.best_price < -GAIN and self.random.chance(self.style.sideways):
            self.take_best()
            return True
        if self.chain_work >= self.style.chain_share * (self.net.work - self.style_began):
            return False
        self.moves.apply_best()
        improved = self.moves.extend(start, GAIN, 1 << self.random.below(6))
        self.chain_work += self.net.work - before
        if improved:
            self.commit(2)
        return improved

    cdef void learn(self, int violated, bint pressing) noexcept nogil:
        self.learnings += 1
        for part in self.sample:
            typical = self.net.part_info[part].scale
            self.raise_weight(part, 2 / (typical + self.net.parts[part].violation))
        if pressing:
            self.net.pressure = min(self.net.pressure * (1 + self.style.urge / (1 + violated)), 1e8 / self.cost_step)
            for _ in range(min(<size_t>self.style.parts, self.net.missed_goals.size())):
                part = self.net.missed_goals[self.random.below(self.net.missed_goals.size())]
                self.raise_weight(part, 0.5 * self.net.pressure / self.net.part_info[part].scale)
        elif self.has_solution:
            self.net.pressure = max(self.net.pressure * (1 - self.style.urge / 10), 1e-4 / self.cost_step)
        self.rounds += max(1, <int>self.sample.size()) / <double>max(1, violated)
        if self.rounds >= self.style.memory:
            self.rounds = 0
            self.fade_weights(1, 1)
        if self.learnings % STUMBLE_PERIOD == 0:
            self.perturb(1)
