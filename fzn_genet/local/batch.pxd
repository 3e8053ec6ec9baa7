from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.deque cimport deque
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport LANES, Input, Lanes, Network

cdef struct Arrival:  # what has reached a pending node
    Lanes* sums  # of a neuron
    uint64_t mask  # of a constraint: the moves that concern it
    int inputs  # the first of its changed positions


@final
cdef class Batch:
    cdef Network net
    cdef double prices[LANES]
    cdef int width, keeper
    cdef deque[Lanes] pool
    cdef vector[Lanes*] spare
    cdef vector[Var] changed
    cdef vector[Arrival] arrivals
    cdef vector[Input] inputs

    # Up to LANES moves are given with `put`. `price` then leaves in `prices` what each would add to the score.
    cdef void put(self, int lane, Var var, Value value) noexcept nogil
    cdef void price(self, int width, int keeper) noexcept nogil

    cdef Lanes* borrow(self) noexcept nogil
    cdef void release(self, Lanes* lanes) noexcept nogil
    cdef void spread(self, Var var) noexcept nogil
    cdef void spread_tests(self, Var var) noexcept nogil
    cdef void price_neuron(self, int node) noexcept nogil
    cdef void price_function(self, int node) noexcept nogil
    cdef void replay(self, int node) noexcept nogil
