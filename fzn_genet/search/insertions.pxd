from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value
from fzn_genet.search.routing cimport RouteSearch

cdef struct Window:
    Value earliest, latest


cdef class Insertions(RouteSearch):
    cdef int count
    cdef vector[int] before, anchors, stops, absent
    cdef vector[Window] windows, ahead
    cdef vector[pair[int, int]] history  # a node and its old predecessor; itself if it was not visited
    cdef Value total

    # These two take a pickup and its delivery together. What stays out is added to `absent`.
    cdef void withdraw(self, int node) noexcept nogil
    cdef void insert(self, int node) noexcept nogil
    cdef void undo(self) noexcept nogil

    cdef inline bint is_movable(self, int node) noexcept nogil:
        return self.after[node] != node and not self.routes.is_anchor[node] and node != self.anchors[0]
