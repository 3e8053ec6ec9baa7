"""Propagates a linear program: it refutes a node, and narrows variables by their reduced costs.

The simplex method gets only the columns that were open at the last `focus`, and a row only once that is violated. So
a round of LNS solves a small program however large the model is.
"""
from cython cimport final
from libc.math cimport INFINITY, fabs
from libcpp.algorithm cimport sort

from fzn_genet.complete.literals cimport Literal, at_least, at_most, plus
from fzn_genet.complete.program cimport Inequality
from fzn_genet.complete.simplex cimport Entry, Status, Variable
from fzn_genet.complete.solver cimport DECIDED, Reason
from fzn_genet.core.types cimport NONE, Value, absolute

cdef int MOST_ROWS = 2300
cdef int FEWEST_NEW_ROWS = 60
cdef double VIOLATION = 1e-6


@final
cdef class Relaxation:
    def __init__(self, LinearProgram program, Random random):
        self.program, self.solver, self.random = program, program.solver, random
        self.simplex, self.certificate = Simplex(), Certificate(program)

    cdef void focus(self) noexcept nogil:
        cdef vector[int] places
        self.simplex.clear()
        self.focused.clear()
        self.waiting.clear()
        self.entered.clear()
        self.entries.clear()
        self.offset, self.is_solved, self.roomiest = self.program.cost_constant, False, 200
        for index in range(self.program.columns.size()):
            bounds, cost = self.program.bounds(index), <double>self.program.columns[index].cost
            places.push_back(self.focused.size() if bounds.low < bounds.high else NONE)
            if bounds.low == bounds.high:
                self.offset += cost * bounds.low
                continue
            nudge = (1e-7 * fabs(cost) + 1e-5 / (bounds.high - bounds.low)) * (1 + self.random.uniform())  # breaks ties
            self.focused.push_back(index)
            self.simplex.add_column(bounds.low, bounds.high, cost + nudge)
        for index in range(self.program.rows.size()):
            consider_row(self, index, places.data())
        self.solver.work += 3 * self.program.columns.size() + 2 * self.program.terms.size()

    cdef void drop_loose_rows(self) noexcept nogil:
        cdef size_t kept = 0
        for row in range(self.simplex.rows):
            if self.simplex.is_loose(row):
                self.waiting.push_back(self.entered[row])
            else:
                self.entered[kept] = self.entered[row]
                kept += 1
        if kept < self.entered.size():
            self.entered.resize(kept)
            self.simplex.drop_loose_rows()

    cdef bint propagate(self, Work until) noexcept nogil:
        """Runs the solver's own propagation too, until both agree or the solver's work reaches `until`."""
        cdef size_t events
        while take_bounds(self) or not self.is_solved:
            events = self.solver.events.size()
            if not draw_conclusions(self, until) or not self.solver.propagate():
                return False
            if self.solver.events.size() == events or not self.is_solved:
                break
        return True


cdef bint draw_conclusions(Relaxation self, Work until) noexcept nogil:
    cdef Status status = solve(self, cutoff(self), until)
    if self.is_rough:
        self.is_solved = status == Status.OPTIMAL
        self.refutations += status == Status.CUT_OFF or status == Status.INFEASIBLE
        return narrow_roughly(self) if self.is_solved else status == Status.UNFINISHED
    if status == Status.CUT_OFF:
        if refutes(self, status):
            return False
        status = solve(self, INFINITY, until)
    self.is_solved = status == Status.OPTIMAL
    if (status == Status.INFEASIBLE or self.is_solved and could_narrow(self)) and refutes(self, status):
        return False
    if status == Status.INFEASIBLE:  # by rounding errors alone
        self.simplex.start_over()
    return True


cdef void consider_row(Relaxation self, int index, const int* places) noexcept nogil:
    """It waits its turn, unless the present bounds already see to it."""
    cdef Inequality* row = &self.program.rows[index]
    cdef Value fixed = 0, least = 0, most = 0, largest = 1
    cdef size_t first = self.entries.size()
    for term in self.program.terms.data()[row.first:row.first + row.count]:
        bounds = self.program.bounds(term.column)
        least += term.coefficient * (bounds.low if term.coefficient > 0 else bounds.high)
        most += term.coefficient * (bounds.high if term.coefficient > 0 else bounds.low)
        if places[term.column] == NONE:
            fixed += term.coefficient * bounds.low
        else:
            self.entries.push_back(Entry(places[term.column], term.coefficient))
            largest = max(largest, absolute(term.coefficient))
    if row.low <= least and most <= row.high:
        self.entries.resize(first)
        return
    scale = 1.0 / largest
    for k in range(first, self.entries.size()):
        self.entries[k].value *= scale
    low, high = (row.low - fixed) * scale, (row.high - fixed) * scale
    self.waiting.push_back(Candidate(index, first, self.entries.size() - first, low, high, scale))


cdef bint take_bounds(Relaxation self) noexcept nogil:
    """Returns whether the simplex's point may no longer be the best."""
    cdef bint is_stale = False
    cdef Variable* variable
    for place in range(self.focused.size()):
        bounds, variable = self.program.bounds(self.focused[place]), &self.simplex.variables[place]
        if bounds.low != variable.low or bounds.high != variable.high:
            is_stale |= bounds.low < variable.low or bounds.high > variable.high
            value = variable.value
            self.simplex.set_bounds(place, bounds.low, bounds.high)
            is_stale |= variable.value != value or not bounds.low - VIOLATION <= value <= bounds.high + VIOLATION
    self.solver.work += self.focused.size()
    return is_stale or self.simplex.objective > cutoff(self)


cdef inline double cutoff(Relaxation self) noexcept nogil:
    if not self.program.has_cost:
        return INFINITY
    cdef double room = self.solver.high(self.solver.model.cost) - self.offset
    return room + 0.02 + 1e-6 * fabs(room)


cdef Status solve(Relaxation self, double cutoff, Work until) noexcept nogil:
    cdef Status status
    while True:
        status = self.simplex.solve(cutoff, until - self.solver.work)
        self.solver.work, self.simplex.work = self.solver.work + self.simplex.work, 0
        if status == Status.OPTIMAL and self.simplex.rows > self.roomiest:
            self.drop_loose_rows()
            self.roomiest = self.simplex.rows * 3 // 2 + FEWEST_NEW_ROWS
        if status != Status.OPTIMAL or not enter_violated_rows(self):
            return status


cdef bint is_larger(Entry a, Entry b) noexcept nogil:
    return a.value > b.value


cdef bint has_larger_index(Entry a, Entry b) noexcept nogil:
    return a.index > b.index


cdef bint enter_violated_rows(Relaxation self) noexcept nogil:
    cdef Candidate row
    cdef double total
    cdef size_t room = min(max(FEWEST_NEW_ROWS, self.simplex.rows // 2), MOST_ROWS - self.simplex.rows)
    self.ranked.clear()
    for index in range(self.waiting.size() if room else 0):
        row, total = self.waiting[index], 0
        for entry in self.entries.data()[row.first:row.first + row.count]:
            total += entry.value * self.simplex.variables[entry.index].value
        violation = max(row.low - total, total - row.high)
        if violation > VIOLATION:
            self.ranked.push_back(Entry(index, violation * (1e6 if row.low == row.high else 1)))
        self.solver.work += 1 + row.count // 2
    sort(self.ranked.begin(), self.ranked.end(), is_larger)
    self.ranked.resize(min(room, self.ranked.size()))
    sort(self.ranked.begin(), self.ranked.end(), has_larger_index)
    for chosen in self.ranked:
        row, self.waiting[chosen.index] = self.waiting[chosen.index], self.waiting.back()
        self.waiting.pop_back()
        self.entered.push_back(row)
        self.simplex.add_row(self.entries.data() + row.first, row.count, row.low, row.high)
    return not self.ranked.empty()


cdef bint could_narrow(Relaxation self) noexcept nogil:
    """Whether an exact certificate is worth its work."""
    cdef double room = cutoff(self) - self.simplex.objective
    if not self.program.has_cost or self.solver.level() == 0:
        return self.program.has_cost
    self.solver.work += self.simplex.columns // 2
    for variable in self.simplex.variables.data()[:self.simplex.columns]:
        if is_dear(variable, room):
            return True
    return False


cdef bint narrow_roughly(Relaxation self) noexcept nogil:
    cdef double room = cutoff(self) - self.simplex.objective
    cdef Literal literal
    self.solver.work += self.simplex.columns // 2
    for place in range(self.simplex.columns):
        variable, column = &self.simplex.variables[place], &self.program.columns[self.focused[place]]
        if column.var == NONE or not is_dear(variable[0], room):
            continue
        end = column.base + <Value>variable.value + <Value>(room / variable.reduced)
        literal = at_most(plus(column.var), end) if variable.reduced > 0 else at_least(plus(column.var), end)
        if not self.solver.infer(literal, Reason(DECIDED, 0, 0)):
            return False
    return True


cdef inline bint is_dear(Variable variable, double room) noexcept nogil:
    """Its reduced cost rules out half its values or more."""
    return variable.low < variable.high and fabs(variable.reduced) * (variable.high - variable.low + 1) > 2 * room


cdef bint refutes(Relaxation self, Status status) noexcept nogil:
    self.ranked.clear()
    if status == Status.INFEASIBLE:
        for entry in self.simplex.ray:
            row = &self.entered[entry.index]
            self.ranked.push_back(Entry(row.row, entry.value * row.scale))
    for index in range(self.simplex.rows if status != Status.INFEASIBLE else 0):
        row, dual = &self.entered[index], self.simplex.variables[self.simplex.columns + index].reduced
        if dual:
            self.ranked.push_back(Entry(row.row, dual * row.scale))
    if self.certificate.apply(self.ranked, status != Status.INFEASIBLE):
        return False
    self.refutations += 1
    self.is_solved = False
    return True
