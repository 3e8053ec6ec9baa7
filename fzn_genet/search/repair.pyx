"""EGENET: min-conflicts repair, which learns its way out of a local minimum by raising the violated parts' penalties."""
from fzn_genet.core.types cimport NONE, luby
from fzn_genet.local.network cimport Mark
from fzn_genet.presolve.plan cimport Plan

import os

cdef double P[16]
for _i, _v in enumerate(os.environ.get("P", "").split(",")):
    P[_i] = float(_v or 0)

cdef double GAIN = -1e-7  # a score below this is an improvement
cdef Work RESTART_WORK = 10_000_000


cdef class Repair(LocalSearch):
    def __init__(self, Plan plan, seed, bint graded=True, bint enumerates=False):
        self.stride, self.fade, self.fewest = 1, 1, 1 << 30
        super().__init__(plan, seed, graded and not P[6], enumerates)
        self.draw_style()

    cdef void draw_style(self) noexcept nogil:
        cdef double[4] decays = [0.99, 0.999, 1, 0.95]
        self.style = Style(decays[self.restarts % 4], 0.3, 0.2, 4, 6, 2, self.restarts % 2)
        if P[0]:
            self.style.decay = P[0]
        if P[1]:
            self.style.chain_share = P[1]
        if P[2]:
            self.style.sideways = P[2]
        if P[3]:
            self.style.parts = <int>P[3]
        if P[4]:
            self.style.candidates = <int>P[4]
        if P[5]:
            self.style.strict = P[5] > 0
        if P[7]:
            self.style.tenure = <int>P[7]
        if P[8]:
            self.moves.budget = <int>P[8]
        self.moves.plain_share = 0.5 if self.restarts % 5 == 4 else 0.02
        self.style_began, self.chain_work = self.net.work, 0
        self.restart_at = self.net.work + (RESTART_WORK + 200 * self.net.edges.size()) * luby(self.restarts // 4 + 1)

    cdef void on_solution(self) noexcept nogil:
        cdef Work pause = self.net.work - self.solution_at
        self.stride = min(2 * self.stride, <Value>1 << 50) if pause < 50_000 + 20 * self.wiring.ceilings.size() else 1
        self.solution_at = self.net.work
        self.restart_at = max(self.restart_at, self.net.work + RESTART_WORK // 2)
        self.aim_at(self.best_cost - (self.stride if self.wiring.ceilings.size() else 1))

    cdef void restart(self) noexcept nogil:
        self.restarts += 1
        self.fade_weights(0)
        self.draw_style()
        self.fewest = 1 << 30
        if self.has_solution and self.net.model.cost != NONE:
            self.return_to_best()
            self.net.pressure = 0.01 / self.cost_step
            self.perturb(self.random.below(4))
        elif self.restarts % 2 == 0:
            self.perturb(min(self.wiring.decisions.size() // 4 + 1, 500))
            self.arrange()

    cdef void step(self) noexcept nogil:
        cdef bint optimising = self.has_solution and self.net.model.cost != NONE, pressing
        cdef int hard = self.net.violated.size(), total = hard
        if self.net.work > self.restart_at:
            self.restart()
            return
        if hard < self.fewest:
            self.fewest, self.restart_at = hard, max(self.restart_at, self.net.work + RESTART_WORK // 2)
        if optimising and self.wiring.ceilings.size():
            if self.stride > 1 and self.net.work - self.solution_at > 200_000 + 100 * self.wiring.ceilings.size():
                self.stride //= 4
                self.solution_at = self.net.work
                self.aim_at(self.best_cost - max(self.stride, 1))
                self.stride = max(self.stride, 1)
            total += self.net.missed_goals.size()
        pressing = optimising and (total == 0 or self.style.strict and self.wiring.ceilings.empty() and self.net.cost() > self.target
                                   and self.random.below(total + 1) < self.style.parts)
        if total == 0 and not pressing:
            self.perturb(1)
            return
        self.sample.clear()
        if not self.improve(total, pressing) and not self.try_chain():
            self.learn(total, pressing)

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
        self.commit(1 + self.random.below(self.style.tenure + 1) if self.style.tenure >= 0 else 0)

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
        if self.chain_work > self.style.chain_share * (self.net.work - self.style_began):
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
            self.net.pressure = min(self.net.pressure * (1 + (P[9] if P[9] else 0.05) / (1 + violated)), 1e9 / self.cost_step)
            for _ in range(min(<size_t>self.style.parts, self.net.missed_goals.size()) if not P[11] else 0):
                part = self.net.missed_goals[self.random.below(self.net.missed_goals.size())]
                self.raise_weight(part, 0.5 * self.net.pressure / self.net.part_info[part].scale)
        elif self.has_solution:
            self.net.pressure = max(self.net.pressure * (1 - (P[10] if P[10] else 0.005)), 1e-4 / self.cost_step)
        self.fade *= 1 - (1 - self.style.decay) * min(1.0, max(1, <int>self.sample.size()) / <double>max(1, violated))
        if self.fade < 0.9:
            self.fade_weights(self.fade)
            self.fade = 1
