from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Model, Row, Setting
from fzn_genet.model.occurrences cimport Occurrences


@final
cdef class Survey:
    cdef readonly Model model
    cdef Occurrences occurrences
    cdef vector[int] definer  # the row that computes each variable, or that the compiler says defines it; or NONE
    cdef vector[Setting] cost_terms  # the cost as a sum, with each term's coefficient
    cdef Value cost_constant
    cdef vector[Setting] subtotals  # the variables on the way down to those
    cdef vector[Value] scratch

    cdef bint is_constraint(self, int index) noexcept nogil
    cdef Var sole_input(self, Var var) noexcept nogil
    cdef Var source_of(self, Var var) noexcept nogil
    cdef Value value_at(self, Var var, Var source, Value value) noexcept nogil
