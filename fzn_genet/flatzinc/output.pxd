from cython cimport final
from libcpp.string cimport string
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Var
from fzn_genet.model.model cimport Setting

cdef enum Style:
    INTEGER
    BOOLEAN
    MEMBERS

cdef struct Slot:
    Style style
    size_t text_end  # of the fixed text before it
    size_t settings_end  # of its variable, or of its set's members


@final
cdef class Output:
    cdef string text
    cdef vector[Slot] slots
    cdef vector[Setting] settings

    cdef void add_scalar(self, Style style, Var var) noexcept nogil
    cdef void add_set(self, vector[Setting]& members) noexcept nogil
