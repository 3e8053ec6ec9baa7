from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Assignment, Model, Row, Setting
from fzn_genet.presolve.plan cimport Plan

cdef struct Ceiling:  # a neuron that holds one term of a maximum below the target
    int node
    Value offset


@final
cdef class Wiring:
    cdef Plan plan
    cdef Model model
    cdef Network net
    cdef vector[Var] decisions
    cdef vector[char] needs  # of each variable
    cdef vector[Var] distances  # by 2 * Boolean + truth
    cdef vector[int] unwired  # definitions that no constraint reads, in order
    cdef vector[Ceiling] ceilings
    cdef bint is_binary  # nearly all its constraints are in the input table, and there is no sum to minimise

    cdef Assignment read_solution(self)
    cdef void decisions_for(self, Assignment solution, vector[Setting]& settings) noexcept nogil
