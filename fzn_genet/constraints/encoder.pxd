from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.solver cimport Literals, Propagator, Solver
from fzn_genet.constraints.difference cimport Differences
from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Model, Row, Setting

cdef enum Priority:
    CHEAP
    NORMAL
    COSTLY


cdef class Throttled(Propagator):
    """A strong propagator that correctness does not need. It runs less often for as long as it finds nothing."""
    cdef int pause, waited

    cdef bint prune(self, Solver solver) noexcept nogil


@final
cdef class Encoder:
    cdef Solver solver
    cdef Model model
    cdef Differences differences
    cdef vector[char] is_label  # its single values matter to some constraint, and it has few enough of them
    cdef vector[char] expanded
    cdef Value allowance  # of literals, for encodings that are stronger but optional
    cdef dict shared  # what rows with the same table can share
    cdef Literals literals  # the clause being staged
    cdef vector[Setting] terms  # the linear row being staged

    cdef bint affords(self, Value literals) noexcept nogil
    cdef void close_clause(self) noexcept nogil
    cdef void clause(self, Literal a, Literal b, Literal c) noexcept nogil
    cdef Var boolean_for(self, Literal literal) noexcept nogil
    cdef bint expand(self, Var var) noexcept nogil
    cdef void post_holes(self, Var var) noexcept nogil
    cdef void confine(self, Var var, const Value* values, int count) noexcept nogil

    cdef inline void term(self, Value coefficient, Var var) noexcept nogil:
        self.terms.push_back(Setting(var, coefficient))

    cdef inline bint is_labelled(self, Var var) noexcept nogil:
        return var < self.is_label.size() and self.is_label[var]
