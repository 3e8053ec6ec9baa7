from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.random cimport scramble
from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.local.network cimport Network

cdef struct Bucket:
    Value count, first

cdef struct Holder:
    Value value, next, previous


@final
cdef class Tally:
    cdef vector[Bucket] buckets
    cdef vector[Holder] holders
    cdef Value low
    cdef bint exact  # every value has a bucket of its own

    cdef Value count(self, Value value) noexcept nogil
    cdef int holder(self, Value value) noexcept nogil
    cdef int random_holder(self, Network net, int bucket) noexcept nogil
    cdef void enter(self, Network net, int position, Value value) noexcept nogil
    cdef void leave(self, Network net, int position) noexcept nogil

    cdef inline int bucket(self, Value value) noexcept nogil:
        return value - self.low if self.exact else scramble(value) & (self.buckets.size() - 1)


cdef Tally tally_for(Network net, const Var* scope, int count)
