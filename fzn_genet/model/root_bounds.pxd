from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value


@final
cdef class RootBounds:
    cdef vector[Value] lower  # at 2 * var for the variable, and at 2 * var + 1 for its negation
    cdef vector[int] raised  # the places at which that is more than the model says
    cdef vector[char] is_raised

    cdef void lift(self, int side, Value bound) noexcept
