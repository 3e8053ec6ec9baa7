from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var, Work
from fzn_genet.local.network cimport Move, Network
from fzn_genet.search.moves cimport Moves
from fzn_genet.search.search cimport Search
from fzn_genet.search.wiring cimport Wiring


cdef class LocalSearch(Search):
    cdef Wiring wiring
    cdef Network net
    cdef Moves moves

    cdef bint has_solution, has_news, enumerates
    cdef Value best_cost, target
    cdef vector[Value] best_values  # of the decisions
    cdef vector[Var] drifted  # decisions that may differ from those
    cdef vector[char] has_drifted
    cdef double cost_step  # how much one move tends to change the cost
    cdef vector[int] raised  # parts whose weight is above their base
    cdef vector[char] is_raised
    cdef Work restarts, learnings, chain_work
    cdef Move settings

    cdef void step(self) noexcept nogil
    cdef void on_solution(self) noexcept nogil

    cdef void commit(self, int tenure) noexcept nogil
    cdef void jump(self, Move& settings) noexcept nogil
    cdef void return_to_best(self) noexcept nogil
    cdef void arrange(self) noexcept nogil
    cdef void perturb(self, int count) noexcept nogil
    cdef void aim_at(self, Value target) noexcept nogil
    cdef void consider_cost(self, int count) noexcept nogil
    cdef double base_weight(self, int part) noexcept nogil
    cdef void raise_weight(self, int part, double amount) noexcept nogil
    cdef void fade_weights(self, double factor, double steps) noexcept nogil
