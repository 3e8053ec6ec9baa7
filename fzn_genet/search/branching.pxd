from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.activity cimport Activity
from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.solver cimport Literals, Solver
from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Branching


@final
cdef class Brancher:
    cdef Solver solver
    cdef Activity activity
    cdef Random random
    cdef vector[Value] guide  # values to head for: those of the best solution
    cdef vector[char] leaning  # 1 where a lower value costs less, -1 where a higher one does
    cdef vector[Value] cursors  # each annotation's first variable that may not be fixed
    cdef Literals assumptions  # decided first, in order; `choose` gives even one that is false
    cdef Value assumed  # how many of them hold
    cdef int own  # the place of the annotation that it makes up, after the model's
    cdef bint annotated, improvises, guided
    cdef double greed  # how often a term of the cost heads for its cheap end rather than for the guide
    cdef double noise  # how often the guide is ignored

    cdef void grow(self) noexcept nogil
    # False if every variable is fixed.
    cdef bint choose(self, Literal* decision) noexcept nogil
    cdef void improvise(self, int count) noexcept nogil
    cdef Var select(self, int index) noexcept nogil
    cdef Literal follow_rule(self, Var var, Branching* branching) noexcept nogil
    cdef Literal head_for(self, Var var, Value value) noexcept nogil
    cdef Value size(self, Var var) noexcept nogil
