"""Simulated annealing over the same moves, for models in which feasibility is easy and the cost is the hard part.

No temperature is set. Each cycle steers the share of moves that raise the cost down from high to almost none, and the
weight of the cost against the constraints so that the search is feasible for a chosen share of the time.
"""
from cython cimport final
from libc.math cimport exp, log

from fzn_genet.core.types cimport Work
from fzn_genet.local.network cimport Mark
from fzn_genet.model.model cimport Setting
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.local_search cimport LocalSearch

cdef Work FIRST_CYCLE = 8_000_000
cdef double COLDEST = 0.003
cdef int PERIOD = 100  # steps between adjustments


@final
cdef class Annealing(LocalSearch):
    cdef double heat  # the temperature, in units of the cost
    cdef double hottest  # the share of steps that should be uphill at the start of the cycle
    cdef double chain_share, feasible_share
    cdef Work cycle_began, cycle_length
    cdef int tried, worsened, feasible

    def __init__(self, Plan plan, seed):
        super().__init__(plan, seed)
        self.heat, self.cycle_length = 0.1 * self.cost_step, FIRST_CYCLE
        self.net.pressure = 0.05 / self.cost_step
        self.moves.budget = 600
        self.begin_cycle()

    cdef void on_solution(self) noexcept nogil:
        self.aim_at(self.best_cost - 1)

    cdef void begin_cycle(self) noexcept nogil:
        self.cycle_began, self.chain_work = self.net.work, 0
        self.hottest = 0.5 * exp(-3 * self.random.uniform()) if self.restarts else 0.02
        self.chain_share = 0.5 if self.restarts % 2 else 0.25
        self.feasible_share = 0.7 if self.restarts % 3 == 1 else 0.2
        self.moves.plain_share = 0.01

    cdef void step(self) noexcept nogil:
        cdef Mark start = self.net.mark()
        cdef Work before = self.net.work
        cdef double stay
        self.moves.temperature = self.heat * self.net.pressure
        self.moves.begin()
        if self.net.violated.size() and self.random.chance(0.3):
            self.moves.consider_part(self.net.violated[self.random.below(self.net.violated.size())], 1)
        elif self.random.chance(0.3):
            self.consider_cost(1)
        else:
            var = self.wiring.decisions[self.random.below(self.wiring.decisions.size())]
            self.moves.consider(Setting(var, self.net.values[var]))
        stay = self.moves.temperature * log(-log(self.random.uniform()))
        if self.moves.best_price < stay:
            self.moves.apply_best()
            if self.net.score():
                self.moves.credit()
            self.accept()
        elif self.moves.best.size() and self.chain_work < self.chain_share * (before - self.cycle_began):
            self.moves.apply_best()
            if self.moves.extend(
                start, -self.moves.temperature * log(self.random.uniform()), 1 << self.random.below(4)
            ):
                self.accept()
            self.chain_work += self.net.work - before
        self.tried += 1
        self.feasible += not self.net.broken
        if self.tried == PERIOD:
            self.adjust()

    cdef void accept(self) noexcept nogil:
        self.worsened += self.net.score() > 1e-9 * self.moves.temperature
        self.commit(0)

    cdef void adjust(self) noexcept nogil:
        cdef double progress = (self.net.work - self.cycle_began) / <double>self.cycle_length
        cdef double wanted = PERIOD * self.hottest * exp(progress * log(COLDEST / self.hottest))
        self.heat *= exp(max(-0.2, min(0.02 * (wanted - self.worsened) / (wanted + 0.2), 0.2)))
        self.heat = max(0.02, min(self.heat, 300 * self.cost_step))
        self.net.pressure *= exp(0.05 * (self.feasible / <double>PERIOD - self.feasible_share))
        self.net.pressure = max(1e-4 / self.cost_step, min(self.net.pressure, 1e3 / self.cost_step))
        for _ in range(min(self.net.violated.size(), 64)):
            part = self.net.violated[self.random.below(self.net.violated.size())]
            self.raise_weight(part, 0.3 / self.net.part_info[part].scale)
        self.learnings += 1
        if self.learnings % 20 == 0:
            self.fade_weights(0.9, 0)
        self.tried = self.worsened = self.feasible = 0
        if progress >= 1:
            self.restarts += 1
            self.cycle_length += self.cycle_length // 2
            if self.has_solution:
                self.return_to_best()
            self.begin_cycle()
