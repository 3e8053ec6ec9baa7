from cython cimport final
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var, Wide
from fzn_genet.model.model cimport Model, Row
from fzn_genet.presolve.views cimport Views


@final
cdef class Rewriter:
    cdef Model model
    cdef Views views
    cdef vector[pair[Var, Wide]] terms
    cdef int overflow_line  # of a row whose numbers grew past the limit, or 0

    cdef void rewrite(self, int index) noexcept nogil
    cdef void rewrite_linear(self, Row* row) noexcept nogil
