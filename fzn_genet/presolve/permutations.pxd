from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var


cdef class Permutation:
    cdef int count
    cdef readonly vector[Var] variables
    cdef vector[Value] labels  # the values, in order; specialists work with their ranks

    cdef int rank_of(self, Value label) noexcept nogil


@final
cdef class QuadraticCost(Permutation):
    """The sum of flows[i, j] * distances[p[i], p[j]] and of unary[i, p[i]]."""
    cdef vector[Value] flows, distances, unary


@final
cdef class FlowLine(Permutation):
    """The time that jobs in this order take through a line of machines."""
    cdef int machines
    cdef vector[Value] durations  # by job, then by machine

    cdef Value makespan(self, const int* order, int count, Value* finishes) noexcept nogil
