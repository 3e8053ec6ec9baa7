from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Work
from fzn_genet.model.model cimport Model, Row
from fzn_genet.presolve.rewriting cimport Rewriter
from fzn_genet.presolve.views cimport Views


@final
cdef class Simplifier:
    cdef readonly Model model
    cdef Views views
    cdef Rewriter rewriter
    cdef vector[Work] seen_at  # the model's clock when each row was last simplified
    cdef Work views_seen_at

    cdef void sweep(self, bint backwards) noexcept nogil
    cdef bint is_stale(self, int index) noexcept nogil
    cdef void visit(self, int index) noexcept nogil
    cdef void share_view_domains(self) noexcept nogil
    cdef void merge_duplicates(self) noexcept nogil
