from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.relaxation cimport Relaxation
from fzn_genet.complete.solver cimport Solver
from fzn_genet.core.types cimport Work

cdef struct PseudoCost:  # the rise of the relaxation's cost for each unit by which a column was pushed one way
    double total, count


@final
cdef class Rounding:
    cdef Relaxation relaxation
    cdef Solver solver
    cdef vector[PseudoCost] pseudo_costs  # down, then up, for each column
    cdef PseudoCost overall
    cdef int pushed  # the entry of the last decision, or NONE
    cdef double distance, cost_before
    cdef int whole_level  # on which the relaxation's point last became whole
    cdef int trusted_level  # on which the relaxation's whole point is known to stand
    cdef size_t cursor
    cdef Work conflicts

    cdef bint propagate(self, Work until) noexcept nogil
    cdef bint choose(self, Literal* decision) noexcept nogil  # False if the relaxation has nothing to say
    cdef double potency(self) noexcept nogil
