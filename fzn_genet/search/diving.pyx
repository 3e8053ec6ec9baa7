"""Branch and bound on the linear relaxation, for one round of LNS.

It learns nothing, since a reason would list all that the round holds, and it proves nothing, so it may trust floating
point. Its solutions are still the solver's own.
"""
from cython cimport final
from libc.math cimport INFINITY

from fzn_genet.complete.cuts cimport add_cuts
from fzn_genet.complete.literals cimport Literal, at_most, plus
from fzn_genet.complete.solver cimport DECIDED, Event, Reason
from fzn_genet.core.types cimport NONE

cdef int CUT_ROUNDS = 10
cdef double LEAST_GAIN = 0.05  # of the gap, for another round of cuts


@final
cdef class Diver:
    def __init__(self, TreeSearch tree):
        self.tree, self.solver, self.rounding = tree, tree.solver, tree.rounding
        self.relaxation = self.rounding.relaxation
        self.relaxation.is_rough, self.cut_merit = True, 1

    cdef void begin(self, Value ceiling, Work allowance) noexcept nogil:
        self.ceiling, self.allowance, self.began = ceiling, allowance, self.solver.work
        self.cuts_left, self.uncut_cost, self.last_work = NONE, -INFINITY, self.began + 4 * allowance
        self.rounding.trusted_level = self.rounding.pushed = NONE

    cdef Outcome search(self) noexcept nogil:
        cdef Literal decision
        while self.solver.work < self.last_work:
            if not propagate(self):
                self.rounding.conflicts, self.solver.overwhelmed = self.rounding.conflicts + 1, False
                if not take_other_branch(self):
                    return Outcome.REFUTED
            elif self.solver.work >= self.tree.end:
                return Outcome.PAUSED
            elif self.rounding.choose(&decision) or self.tree.brancher.choose(&decision):
                self.solver.decide(decision)
            else:
                return Outcome.SOLVED
        return Outcome.SPENT

    cdef Outcome search_on(self, Value ceiling) noexcept nogil:
        self.tree.activity.backtrack(max(self.rounding.whole_level, 1))
        self.ceiling, self.rounding.trusted_level = ceiling, NONE
        return self.search() if cap_cost(self) or take_other_branch(self) else Outcome.REFUTED


cdef bint propagate(Diver self) noexcept nogil:
    if not self.solver.propagate():
        return False
    if self.cuts_left == NONE:
        self.relaxation.focus()
        self.cuts_left = CUT_ROUNDS if self.tree.random.chance(0.05 + 4 * self.cut_merit ** 2) else 1
        self.last_work = self.solver.work + 4 * self.allowance
    while self.rounding.propagate(min(self.tree.end, self.last_work)):
        if not self.cuts_left or not self.relaxation.is_solved:
            return True
        cut(self)
    if self.cuts_left == CUT_ROUNDS - 1:
        self.cut_merit += (1 - self.cut_merit) / 4
    return False


cdef void cut(Diver self) noexcept nogil:
    """Once the cuts stop paying, the tree gets its allowance, or as much as they took."""
    cdef double cost = self.relaxation.cost()
    cdef bint has_gained = cost - self.uncut_cost > LEAST_GAIN * (self.ceiling - cost)
    if self.cuts_left == CUT_ROUNDS - 1:
        self.cut_merit += ((cost - self.uncut_cost) / (self.ceiling + 1 - self.uncut_cost) - self.cut_merit) / 4
    self.cuts_left, self.uncut_cost = self.cuts_left - 1, cost
    self.relaxation.drop_loose_rows()
    if self.solver.level() > 1 or not (self.cuts_left and has_gained and add_cuts(self.relaxation)):
        self.cuts_left, self.last_work = 0, self.solver.work + max(self.allowance, self.solver.work - self.began)


cdef bint take_other_branch(Diver self) noexcept nogil:
    """False if none is left."""
    cdef Event taken
    while self.solver.level() > 1:
        taken = self.solver.events[self.solver.levels.back().events]
        self.tree.activity.backtrack(self.solver.level() - 1)
        if self.solver.infer(at_most(taken.side, taken.new - 1), Reason(DECIDED, 0, 0)) and cap_cost(self):
            return True
    return False


cdef inline bint cap_cost(Diver self) noexcept nogil:
    return self.solver.infer(at_most(plus(self.solver.model.cost), self.ceiling), Reason(DECIDED, 0, 0))
