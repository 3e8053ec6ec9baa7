from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Model, Row

cdef struct View:  # scale * base + offset
    Var base
    Value scale, offset


@final
cdef class Views:
    cdef Model model
    cdef vector[View] links
    cdef vector[char] computed  # by a row other than a linear equality

    cdef void grow(self) noexcept nogil
    cdef View resolve(self, Var var) noexcept nogil
    cdef Var alias(self, Var var) noexcept nogil
    cdef bint absorb(self, const Row* equality) noexcept nogil
    cdef void link(self, Var var, View view) noexcept nogil
    cdef void share_domain(self, Var var) noexcept nogil
