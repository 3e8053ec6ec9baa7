from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.program cimport LinearProgram
from fzn_genet.complete.simplex cimport Entries
from fzn_genet.complete.solver cimport Solver
from fzn_genet.core.types cimport Wide

cdef struct Premise:
    Wide worth  # what it adds to the sum, over the root's bound
    Literal literal


@final
cdef class Certificate:
    cdef LinearProgram program
    cdef Solver solver
    cdef vector[Wide] coefficients
    cdef vector[char] is_used
    cdef vector[int] used
    cdef vector[Premise] premises
    cdef Wide unit  # the weight of the cost
    cdef Wide slack

    # Draws what follows from these multiples of the program's rows. False on a conflict.
    cdef bint apply(self, Entries& multipliers, bint with_cost) noexcept nogil
