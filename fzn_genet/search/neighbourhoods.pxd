from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.program cimport Column
from fzn_genet.complete.relaxation cimport Relaxation
from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Model, Row
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.search.axes cimport Axis
from fzn_genet.search.tree_search cimport TreeSearch

cpdef enum Shape:
    RANDOM
    STRETCHES  # of the variables in their declared order
    VALUES  # the variables that have a few values, such as the items of a few bins
    WINDOW  # the variables with neighbouring values, such as the tasks of a time window
    GRAPH  # a ball in the constraint graph
    COSTLY  # balls around costly terms of the objective
    TROUBLED  # balls around variables that are often in conflict
    PROPAGATION  # the variables that each freed one would narrow
    ROUTE  # stretches of successors, where the model has a circuit
    SLICES  # what the arrays hold for a few indices, such as some of the staff over some days
    PROMISING  # the variables that the linear relaxation would change, or could change cheaply
    CORE  # those that it leaves fractional or could change cheaply, while the rest take its values
    SHAPES

cdef struct Ideal:  # a column in the relaxation's best point at the root
    Var owner
    Column column
    double value, price


@final
cdef class Neighbourhoods:
    cdef TreeSearch search
    cdef Model model
    cdef Random random
    cdef Occurrences occurrences
    cdef vector[Var] pool  # the variables that may be fixed
    cdef vector[char] in_pool, is_free
    cdef vector[int] visited, row_visited
    cdef vector[Var] frontier
    cdef const Row* circuit  # the first that has variables of the pool, or NULL
    cdef vector[Axis] axes
    cdef vector[Ideal] ideals
    cdef vector[double] keys
    cdef int stamp, wanted

    cdef void remember(self, Relaxation relaxation) noexcept nogil
    cdef bint offers(self, Shape shape) noexcept nogil
    # Sets `is_free` for about so many of the pool.
    cdef void choose(self, Shape shape, int count) noexcept nogil
    cdef void release(self, Var var) noexcept nogil
    cdef void grow_ball(self, Var seed, int count) noexcept nogil
    cdef void visit_row(self, int index) noexcept nogil
    cdef void follow_propagation(self) noexcept nogil
    cdef Var pick(self) noexcept nogil
