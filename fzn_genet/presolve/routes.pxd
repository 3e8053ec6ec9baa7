from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport Model

cdef enum Spelling:
    SUCCESSORS  # variables[i] is the node after i, from `first`
    ARCS  # variables[count * i + j] is whether j comes after i, or NONE
    POSITIONS  # variables[k] is the label of the kth node after node `start`

cdef extern from *:
    const Value FORBIDDEN "(INT64_C(1) << 44)"  # the cost of an arc that may not be used
    const Value LOOSE "(-(INT64_C(1) << 61))"  # the transit of an arc that says nothing of a quantity

cdef struct Stop:  # what one node does to a quantity that builds up along a route, such as a load or a time
    Value earliest, latest
    Value step  # to the next node
    int transits  # if the step depends on the next node, where those steps start; or NONE
    bint resets  # the next node starts afresh, from the transit alone
    Var var
    int direction  # the quantity is the variable times this


@final
cdef class Routes:
    """One cycle through all nodes. Depots are anchors on it, and a node that may be left out has an arc to itself."""
    cdef int count, start
    cdef vector[Value] costs  # count by count
    cdef vector[char] is_anchor
    cdef vector[int] successors  # that are fixed, or NONE
    cdef vector[int] pickups, deliveries  # the node that must come before or after each, on its route; or NONE
    cdef int dimensions
    cdef vector[Stop] stops  # by dimension, then by node
    cdef vector[Value] transits
    cdef Spelling spelling
    cdef vector[Var] variables
    cdef Value first
    cdef vector[Value] labels

    cdef void allocate(self, int count, Spelling spelling) noexcept nogil
    # Of `direction` times each node's variable, which may be NONE. All its arcs start loose.
    cdef int add_dimension(self, Model model, const Var* variables, int direction) noexcept nogil
    cdef void set_transit(self, int dimension, int node, int successor, Value transit) noexcept nogil

    cdef inline Value cost(self, int node, int successor) noexcept nogil:
        return self.costs[node * self.count + successor]

    cdef inline Value transit(self, const Stop* stop, int successor) noexcept nogil:
        return stop.step if stop.transits == NONE else self.transits[stop.transits + successor]
