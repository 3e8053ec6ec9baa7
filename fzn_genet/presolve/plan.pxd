from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Model, Row, Setting
from fzn_genet.model.ranges cimport Range

cdef struct Origin:  # how a decision that the plan added follows from a solution
    Var var, source
    Value value  # that it takes if the source is true; NONE if it copies the source


@final
cdef class Plan:
    """A model rewritten for local search: each row either defines variables or is a constraint to satisfy."""
    cdef readonly Model model
    cdef int source_count  # the first variables are those of the model that it was made from
    cdef vector[int] order  # of the rows: each definition after those of its inputs, and the constraints last
    cdef vector[int] definer  # of each variable: a row, or NONE
    cdef vector[Origin] origins
    cdef vector[int] tentative  # definitions to drop if they would close a cycle
    cdef vector[Setting] absorbed  # rows, as values, that hold by themselves once a variable is defined

    cdef void derive_decisions(self, Value* values) noexcept nogil
    cdef bint compute(self, const Row* row, Value* values) noexcept nogil

    cdef inline bint is_decision(self, Var var) noexcept nogil:
        return self.definer[var] == -1 and not self.model.is_fixed(var)


cdef Var define_sum(Model model, Value constant) noexcept nogil
cdef Value coefficient_of(Model model, const Row* row, Var var) noexcept nogil
cdef Range defined_range(Model model, const Row* row) noexcept nogil
cdef bint is_partial(Model model, const Row* row) noexcept nogil
