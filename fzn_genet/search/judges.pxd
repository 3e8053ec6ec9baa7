from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var, Work
from fzn_genet.model.model cimport Assignment


cdef class Judge:
    cdef vector[Var] given  # the variables whose values a proposal sets
    cdef Value cost  # of the last proposal that it accepted
    cdef Work work

    cdef bint accepts(self, Assignment proposal) noexcept nogil
    cdef void write_solution(self, Assignment solution) noexcept nogil
