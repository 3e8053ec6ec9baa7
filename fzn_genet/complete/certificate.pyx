"""Turns the simplex method's inexact multipliers into exact inferences.

Any multiples of valid rows add up to a valid row. So the multipliers are rounded to whole numbers, the sum is formed
in 128 bits, and it is propagated like any other. A rounding error can weaken that, but never make it wrong.
"""
from cython cimport final
from libc.math cimport fabs, llround
from libcpp.algorithm cimport sort

from fzn_genet.complete.literals cimport always, at_least, at_most, minus, plus
from fzn_genet.complete.program cimport Column
from fzn_genet.complete.solver cimport Reason
from fzn_genet.core.types cimport NONE, Value, magnitude, saturate, wide_floor_div

cdef double LARGEST_MULTIPLE = 2.0 ** 56


@final
cdef class Certificate:
    def __init__(self, LinearProgram program):
        self.program, self.solver = program, program.solver
        self.coefficients.resize(program.columns.size())
        self.is_used.resize(program.columns.size())

    cdef bint apply(self, Entries& multipliers, bint with_cost) noexcept nogil:
        if not add_up(self, multipliers, with_cost):
            return True
        weigh_bounds(self)
        if self.slack < 0:
            cite_premises(self, -self.slack - 1)
            return self.solver.fail()
        return not with_cost or narrow(self)


cdef inline void add_term(Certificate self, int column, Wide coefficient) noexcept nogil:
    if not self.is_used[column]:
        self.is_used[column] = True
        self.used.push_back(column)
    self.coefficients[column] += coefficient


cdef bint add_up(Certificate self, Entries& multipliers, bint with_cost) noexcept nogil:
    """Leaves `sum(coefficients * columns) <= slack`."""
    cdef double largest = with_cost
    cdef Value scale, multiple
    for column in self.used:
        self.coefficients[column], self.is_used[column] = 0, False
    self.used.clear()
    for entry in multipliers:
        if not fabs(entry.value) < LARGEST_MULTIPLE:
            return False
        largest = max(largest, fabs(entry.value))
    scale = <Value>(LARGEST_MULTIPLE / max(largest, 1.0))
    self.unit, self.slack = scale * with_cost, 0
    if with_cost:
        self.slack = self.unit * (self.solver.high(self.solver.model.cost) - self.program.cost_constant)
        for column in range(self.program.columns.size()):
            if self.program.columns[column].cost:
                add_term(self, column, self.unit * self.program.columns[column].cost)
    for entry in multipliers:
        row, multiple = &self.program.rows[entry.index], llround(entry.value * scale)
        self.slack += <Wide>multiple * (row.high if multiple > 0 else row.low)
        for term in self.program.terms.data()[row.first:row.first + row.count]:
            add_term(self, term.column, <Wide>multiple * term.coefficient)
        self.solver.work += row.count
    self.solver.work += self.program.columns.size() // 4 + 4 * self.used.size()
    return True


cdef void weigh_bounds(Certificate self) noexcept nogil:
    """Takes each term's least value off the slack, and lists the bounds that this rests on."""
    cdef Column* column
    cdef Wide worth
    self.premises.clear()
    for index in self.used:
        column, bounds, coefficient = &self.program.columns[index], self.program.bounds(index), self.coefficients[index]
        self.slack -= coefficient * (bounds.low if coefficient > 0 else bounds.high)
        worth = coefficient * (bounds.low if coefficient > 0 else bounds.high - column.span)
        if worth and coefficient > 0:
            self.premises.push_back(Premise(worth, at_least(plus(column.var), column.base + bounds.low)))
        elif worth:
            self.premises.push_back(Premise(worth, at_most(plus(column.var), column.base + bounds.high)))


cdef bint is_worth_less(Premise a, Premise b) noexcept nogil:
    return a.worth < b.worth


cdef Wide cite_premises(Certificate self, Wide spare) noexcept nogil:
    """Leaves out the smallest, up to so much in all, and returns what those were worth."""
    cdef Wide dropped = 0
    sort(self.premises.begin(), self.premises.end(), is_worth_less)
    self.solver.work += 12 * self.premises.size()
    for premise in self.premises:
        if premise.literal.bound <= self.solver.root_lower[premise.literal.side]:
            continue
        if dropped + premise.worth <= spare:
            dropped += premise.worth
        else:
            self.solver.because(premise.literal)
    if self.unit:
        self.solver.because(self.solver.current(minus(self.solver.model.cost)))
    return dropped


cdef bint narrow(Certificate self) noexcept nogil:
    """No column may rise so far that the cost would pass its bound. At the root, the cost has a lower bound too."""
    cdef Column* column
    cdef Wide size
    cdef Reason reason
    cdef Literal literal
    cdef Wide slack = self.slack + cite_premises(self, self.slack // 64)
    cdef int cost = self.solver.model.cost
    cdef Value least_cost = saturate(self.solver.high(cost) - wide_floor_div(self.slack, self.unit))
    reason = self.solver.listed()
    self.premises.clear()
    for index in self.used:  # all are found before any is made, since columns may share a variable
        column, bounds, size = &self.program.columns[index], self.program.bounds(index), self.coefficients[index]
        if column.var != NONE and magnitude(size) * (bounds.high - bounds.low) > slack:
            if size > 0:
                literal = at_most(plus(column.var), column.base + bounds.low + <Value>(slack // size))
            else:
                literal = at_least(plus(column.var), column.base + bounds.high - <Value>(slack // -size))
            self.premises.push_back(Premise(0, literal))
    for premise in self.premises:
        if not self.solver.infer(premise.literal, reason):
            return False
    return self.solver.level() > 0 or self.solver.imply(always(), at_least(plus(cost), least_cost))
