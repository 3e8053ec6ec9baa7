from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Var
from fzn_genet.model.model cimport Model


@final
cdef class Occurrences:
    cdef vector[int] first, rows
    cdef vector[int] computing  # the row that has each variable as its result, or NONE

    cdef inline int* of(self, Var var) noexcept nogil:
        return self.rows.data() + self.first[var]

    cdef inline int count(self, Var var) noexcept nogil:
        return self.first[var + 1] - self.first[var]
