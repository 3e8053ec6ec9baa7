from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var

cdef enum Spelling:
    SUCCESSORS  # variables[i] is the node after i, from `first`
    ARCS  # variables[count * i + j] is whether j comes after i, or NONE
    POSITIONS  # variables[k] is the label of the kth node after node `start`

cdef extern from *:
    const Value FORBIDDEN "(INT64_C(1) << 44)"  # the cost of an arc that may not be used

cdef struct Stop:  # what one node does to a quantity that builds up along a route, such as a load or a time
    Value earliest, latest
    Value step  # to the next node
    int transits  # where further steps start that depend on the next node, or NONE
    bint resets  # the next node starts afresh
    Var var
    int direction  # the quantity is the variable times this


@final
cdef class Routes:
    """One cycle through all nodes. Depots are anchors on it, and a node that may be left out has an arc to itself."""
    cdef int count, start
    cdef vector[Value] costs  # count by count
    cdef vector[char] is_anchor
    cdef vector[int] successors  # that are fixed, or NONE
    cdef int dimensions
    cdef vector[Stop] stops  # by dimension, then by node
    cdef vector[Value] transits
    cdef Spelling spelling
    cdef vector[Var] variables
    cdef Value first
    cdef vector[Value] labels

    cdef void allocate(self, int count, Spelling spelling) noexcept nogil

    cdef inline Value cost(self, int node, int successor) noexcept nogil:
        return self.costs[node * self.count + successor]
