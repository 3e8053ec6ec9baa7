from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Work
from fzn_genet.search.local_search cimport LocalSearch

cdef enum:
    STYLE_COUNT = 6

cdef struct Style:
    int memory  # rounds of learning for each step by which the penalties fade
    int parts, candidates  # violated parts that a step looks at, and variables for each
    double chain_share  # of the work
    double sideways  # the chance of taking a move that changes nothing
    double urge  # how fast the weight of the cost grows while the cost is above the target
    bint strict  # such a cost is repaired along with the constraints, not only once they hold


cdef class Repair(LocalSearch):
    cdef Style style
    cdef int style_index
    cdef double merits[STYLE_COUNT]
    cdef Value cost_at_restart
    cdef size_t fewest_ever
    cdef vector[int] sample  # the violated parts that the last step looked at
    cdef double rounds  # of learning since the penalties last faded
    cdef Work restart_at, style_began, solution_at
    cdef Value stride  # the improvement that is asked for
    cdef size_t fewest  # violated parts since the restart

    cdef bint is_at_home(self) noexcept nogil
    cdef void draw_style(self) noexcept nogil
    cdef int wide_kick(self) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef bint is_cost_sampled(self, int violated) noexcept nogil
    cdef int violated_part(self, int index) noexcept nogil
    cdef bint improve(self, int violated, bint pressing) noexcept nogil
    cdef bint take_if_better(self) noexcept nogil
    cdef void take_best(self) noexcept nogil
    cdef bint try_chain(self) noexcept nogil
    cdef void learn(self, int violated, bint pressing) noexcept nogil
