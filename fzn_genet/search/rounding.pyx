"""Decisions by the linear relaxation: splits a fractional column, and heads for its point once that is whole."""
from cython cimport final
from libc.math cimport floor, llround

from fzn_genet.complete.literals cimport at_least, at_most, plus
from fzn_genet.complete.program cimport Column
from fzn_genet.core.types cimport NONE, Value, clamp

cdef double WHOLE = 1e-5


@final
cdef class Rounding:
    def __init__(self, Relaxation relaxation):
        self.relaxation, self.solver, self.overall = relaxation, relaxation.solver, PseudoCost(1, 1)
        self.pseudo_costs.resize(2 * relaxation.program.columns.size())
        self.pushed = self.trusted_level = NONE

    cdef bint propagate(self, Work until) noexcept nogil:
        if self.solver.level() == self.trusted_level:
            return True
        self.trusted_level = NONE
        cdef bint is_consistent = self.relaxation.propagate(until)
        if self.pushed != NONE:
            rise = self.relaxation.cost()
            if not is_consistent and self.relaxation.program.has_cost:
                rise = self.solver.high(self.solver.model.cost)
            rise = max(rise - self.cost_before, 0.0) / max(self.distance, 0.05)
            record(&self.pseudo_costs[self.pushed], rise)
            record(&self.overall, rise)
        self.pushed = NONE
        return is_consistent

    cdef bint choose(self, Literal* decision) noexcept nogil:
        if not self.relaxation.is_solved:
            return False
        if self.trusted_level == NONE:
            if split_fraction(self, decision):
                return True
            self.cursor, self.whole_level = 0, self.solver.level()
        self.trusted_level = self.solver.level() + 1
        return follow_point(self, decision)

    cdef double potency(self) noexcept nogil:
        """The share of the conflicts that it was the relaxation that found."""
        return min(1.0, (self.relaxation.refutations + 2.0) / (self.conflicts + 6.0))


cdef inline void record(PseudoCost* cost, double rise) noexcept nogil:
    cost.total, cost.count = 0.98 * cost.total + rise, 0.98 * cost.count + 1


cdef inline double expected_rise(Rounding self, int entry, double distance) noexcept nogil:
    cdef double usual = self.overall.total / self.overall.count + 1e-9
    cdef PseudoCost known = self.pseudo_costs[entry]
    return max((known.total + 0.3 * usual) / (known.count + 0.3), 1e-3 * usual) * distance


cdef bint split_fraction(Rounding self, Literal* decision) noexcept nogil:
    """Quantities come last, since they are mostly whole once the choices are."""
    cdef Column* column
    cdef int chosen = NONE
    cdef bint rises
    cdef double best = 0, value, part, merit
    for place in self.relaxation.simplex.basis:
        if place >= self.relaxation.simplex.columns:
            continue
        index, value = self.relaxation.focused[place], self.relaxation.simplex.variables[place].value
        column, part = &self.relaxation.program.columns[index], value - floor(value)
        bounds = self.relaxation.program.bounds(index)
        if column.var != NONE and WHOLE < part < 1 - WHOLE and bounds.low < value < bounds.high:
            merit = expected_rise(self, 2 * index, part) * expected_rise(self, 2 * index + 1, 1 - part)
            merit *= (1 if column.span <= 64 else 1e-9) * (1 + 0.2 * self.relaxation.random.uniform())
            if merit > best:
                best, chosen = merit, place
    self.solver.work += 2 * self.relaxation.simplex.rows
    if chosen == NONE:
        return False
    index, value = self.relaxation.focused[chosen], self.relaxation.simplex.variables[chosen].value
    column, part = &self.relaxation.program.columns[index], value - floor(value)
    rises = part > 0.1 + 0.5 * self.relaxation.random.uniform()
    below = column.base + <Value>floor(value)
    decision[0] = at_least(plus(column.var), below + 1) if rises else at_most(plus(column.var), below)
    self.pushed, self.distance = 2 * index + rises, 1 - part if rises else part
    self.cost_before = self.relaxation.cost()
    return True


cdef bint follow_point(Rounding self, Literal* decision) noexcept nogil:
    """In two passes, of which the first is for the modeller's variables and their values."""
    cdef size_t count = self.relaxation.focused.size(), place
    cdef Column* column
    cdef Value target
    while self.cursor < 2 * count:
        place = self.cursor % count
        column = &self.relaxation.program.columns[self.relaxation.focused[place]]
        bounds = self.relaxation.program.bounds(self.relaxation.focused[place])
        target = llround(self.relaxation.simplex.variables[place].value)
        self.solver.work += 2
        if not bounds.low <= target <= bounds.high:
            self.trusted_level, target = NONE, clamp(target, bounds.low, bounds.high)
        if column.var != NONE and bounds.low < bounds.high and (
            self.cursor >= count
            or not self.solver.model.introduced[column.var]
            or target and self.solver.tested[column.var].var != NONE
        ):
            side, target = plus(column.var), column.base + target
            decision[0] = at_least(side, target) if target > column.base + bounds.low else at_most(side, target)
            return True
        self.cursor += 1
    return False
