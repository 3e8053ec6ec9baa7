from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, Side
from fzn_genet.complete.solver cimport Propagator, Solver
from fzn_genet.core.types cimport Value

cdef struct Arc:  # if the condition holds, target >= source + gap
    Value gap
    Literal condition
    Side source, target
    int number


@final
cdef class Differences(Propagator):
    cdef vector[Arc] arcs
    cdef vector[vector[Arc]] leaving  # by side
    cdef int pushes

    cdef void add(self, Solver solver, Literal condition, Side source, Value gap, Side target) noexcept nogil
    cdef bint relax(self, Solver solver, const Arc* arc) noexcept nogil
    cdef bint closes_cycle(self, Solver solver) noexcept nogil
