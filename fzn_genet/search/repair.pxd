from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Work
from fzn_genet.search.local_search cimport LocalSearch

cdef struct Style:  # drawn anew at each restart
    double decay, chain_share, sideways
    int parts, candidates, tenure
    bint strict  # a cost above the target is repaired along with the constraints, not only once they hold


cdef class Repair(LocalSearch):
    cdef Style style
    cdef vector[int] sample  # the violated parts that the last step looked at
    cdef double fade
    cdef Work restart_at, style_began, solution_at
    cdef Value stride  # the improvement that is asked for
    cdef size_t fewest  # violated parts since the restart

    cdef void draw_style(self) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef int violated_part(self, int index) noexcept nogil
    cdef bint improve(self, int violated, bint pressing) noexcept nogil
    cdef bint take_if_better(self) noexcept nogil
    cdef void take_best(self) noexcept nogil
    cdef bint try_chain(self) noexcept nogil
    cdef void learn(self, int violated, bint pressing) noexcept nogil
