from cython cimport final
from libcpp.map cimport map
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.solver cimport Solver
from fzn_genet.core.types cimport NONE, Interval, Value, Var, Wide, clamp

cdef struct Column:  # how far a variable is above `base`, up to `span`; with a span of 1 that is any literal
    Var var  # NONE for a helper that the solver does not have
    Value base, span, cost

cdef struct Term:
    int column
    Value coefficient

cdef struct Inequality:  # low <= the sum of its terms <= high
    int first, count
    Value low, high


@final
cdef class LinearProgram:
    cdef Solver solver
    cdef vector[Column] columns
    cdef vector[Inequality] rows
    cdef vector[Term] terms
    cdef Value cost_constant
    cdef bint has_cost
    cdef vector[int] whole  # the column that is all of a variable, or NONE
    cdef map[pair[Var, Value], int] steps  # those of literals
    cdef vector[Term] staged
    cdef Wide constant

    # A sum is staged, and then closed: as zero or at most zero, as at most zero under a condition, or as the cost.
    cdef int new_helper(self) noexcept nogil
    cdef void add(self, Value coefficient, Var var) noexcept nogil
    cdef void add_literal(self, Value coefficient, Literal literal) noexcept nogil
    cdef void close(self, bint is_equality) noexcept nogil
    cdef void close_under(self, Literal condition) noexcept nogil
    cdef void close_cost(self) noexcept nogil

    cdef inline Interval bounds(self, int index) noexcept nogil:
        cdef Column* column = &self.columns[index]
        if column.var == NONE:
            return Interval(0, column.span)
        return Interval(
            clamp(self.solver.low(column.var) - column.base, 0, column.span),
            clamp(self.solver.high(column.var) - column.base, 0, column.span),
        )

    cdef inline bint is_full(self) noexcept nogil:
        return self.terms.size() > 2_000_000
