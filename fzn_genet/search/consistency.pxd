from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.domains cimport Domains


@final
cdef class LazyConsistency:
    cdef Network net
    cdef Domains live
    cdef vector[vector[int]] pairs  # for each decision, the rows that tie it to just one other
    cdef vector[Value] values

    # Returns a neighbour of the variable whose present value it has removed, or NONE.
    cdef Var revise(self, Var var) noexcept nogil
