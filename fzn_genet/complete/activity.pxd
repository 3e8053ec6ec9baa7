from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.solver cimport Solver
from fzn_genet.core.types cimport Value, Var


@final
cdef class Activity:
    cdef Solver solver
    cdef vector[double] score
    cdef vector[Value] split  # `var >= split` took part in the variable's latest conflict
    cdef vector[Value] phase  # the value that it last had
    cdef vector[Var] heap
    cdef vector[int] place  # in the heap, or NONE
    cdef double increment

    cdef void grow(self) noexcept nogil
    cdef void bump(self, Literal literal) noexcept nogil
    cdef void add(self, Var var, double amount) noexcept nogil
    cdef void decay(self) noexcept nogil
    cdef Var most_active(self) noexcept nogil
    cdef void backtrack(self, int level) noexcept nogil
    cdef void rise(self, Var var, int place) noexcept nogil
