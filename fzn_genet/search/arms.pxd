from cpython.ref cimport PyObject
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Value, Work
from fzn_genet.search.neighbourhoods cimport Neighbourhoods, Shape

cdef enum Grip:  # how a quantity that is not free is held
    VALUE
    ORDER  # by its place among the others, and no later than it was
    LOOSE  # by its place alone, and the linear relaxation finds its value

cdef struct Payoff:  # recent
    double gain, work

cdef struct Arm:
    PyObject* neighbourhoods
    Shape shape
    Grip grip
    bint is_relaxed  # it dives on the linear relaxation
    double share  # of its pool that it sets free
    int family  # the arms that differ only in shape
    Payoff payoff
    Work rounds


@final
cdef class Arms:
    cdef Random random
    cdef vector[Arm] arms
    cdef vector[Payoff] families  # the mean of each one's arms
    cdef vector[int] family_sizes

    cdef void add(self, Neighbourhoods neighbourhoods, Grip grip, bint is_relaxed) noexcept nogil
    cdef Arm* choose(self, double relaxed_hope) noexcept nogil
    cdef void resize(self, Arm* arm, bint grows) noexcept nogil
    cdef void reward(self, Arm* arm, Value gain, Work work) noexcept nogil
