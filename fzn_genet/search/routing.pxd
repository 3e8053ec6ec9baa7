from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.presolve.routes cimport Routes
from fzn_genet.search.specialist cimport Specialist


cdef class RouteSearch(Specialist):
    cdef Routes routes
    cdef vector[int] after  # each node's successor; itself if it is not visited
    cdef vector[int] neighbours  # `width` for each node, nearest first
    cdef int width
    cdef vector[Var] chosen_arcs
    cdef double typical_arc

    cdef Value length(self) noexcept nogil
