from libcpp.vector cimport vector

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Interval, Value, Var, Wide, Work


cdef class Domains:
    cdef vector[Value] low, high
    cdef vector[vector[Interval]] runs  # a domain's stretches of values; empty when it has no holes
    cdef vector[Work] changed_at  # the value of `clock` after each domain's last change
    cdef Work clock
    cdef readonly bint infeasible  # a domain was emptied; it then keeps its old values

    cdef Domains copy_domains(self)
    cdef Var new_domain(self, Value low, Value high) noexcept nogil
    cdef int run_from(self, Var var, Value value) noexcept nogil
    cdef Value count(self, Var var) noexcept nogil
    cdef void list_values(self, Var var, vector[Value]& values) noexcept nogil
    cdef void list_runs(self, Var var, vector[Interval]& runs) noexcept nogil
    cdef bint covers(self, Var var, Value low, Value high) noexcept nogil
    cdef Value nearest(self, Var var, Value value) noexcept nogil
    cdef Value sample(self, Var var, Random random) noexcept nogil

    cdef void restrict(self, Var var, Wide low, Wide high) noexcept nogil
    cdef void remove(self, Var var, Value low, Value high) noexcept nogil
    cdef void intersect(self, Var var, vector[Interval]& allowed) noexcept nogil
    cdef void keep_values(self, Var var, vector[Value]& values) noexcept nogil

    cdef inline bint is_fixed(self, Var var) noexcept nogil:
        return self.low[var] == self.high[var]

    cdef inline bint is_boolean(self, Var var) noexcept nogil:
        return self.low[var] >= 0 and self.high[var] <= 1

    cdef inline bint has_holes(self, Var var) noexcept nogil:
        return not self.runs[var].empty()

    cdef inline Value at_least(self, Var var, Value value) noexcept nogil:
        """The smallest value of the domain from `value` on, which must not be above the domain."""
        if self.has_holes(var):
            return max(value, self.runs[var][self.run_from(var, value)].low)
        return max(value, self.low[var])

    cdef inline Value at_most(self, Var var, Value value) noexcept nogil:
        """The largest value of the domain up to `value`, which must not be below the domain."""
        if value >= self.high[var] or self.contains(var, value):
            return min(value, self.high[var])
        return self.runs[var][self.run_from(var, value) - 1].high

    cdef inline bint contains(self, Var var, Value value) noexcept nogil:
        return self.low[var] <= value <= self.high[var] and self.at_least(var, value) == value


cdef void runs_of(vector[Value]& values, vector[Interval]& runs) noexcept nogil
cdef bint runs_contain(const Value* bounds, int size, Value value) noexcept nogil
