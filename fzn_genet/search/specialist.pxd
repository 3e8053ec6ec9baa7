from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Work
from fzn_genet.model.model cimport Assignment, Model
from fzn_genet.search.judges cimport Judge
from fzn_genet.search.search cimport Search


cdef class Specialist(Search):
    cdef Model model
    cdef Judge judge
    cdef object second_judge
    cdef bint trusted  # its estimates have so far been the whole truth
    cdef Assignment draft, elite, solution
    cdef bint is_pending, has_solution, has_news, is_grounded
    cdef Value estimate, best_estimate, cost, best_cost, offset
    cdef Work spent, steps, cycles, cycle_began, cycle_length, rejections
    cdef double hottest, coldest  # temperatures, in units of the cost

    # What each specialist provides. Its estimate is the cost but for a constant, or UNBOUNDED for an infeasible state.
    cdef void step(self) noexcept nogil
    cdef void describe(self, Value* values) noexcept nogil
    cdef Value load(self, const Value* values) noexcept nogil

    cdef double tolerance(self) noexcept nogil
    cdef bint accepts(self, Value estimate, double tolerance) noexcept nogil
    cdef void reach(self, Value estimate) noexcept nogil
    cdef void submit(self) noexcept nogil
    cdef void begin_cycle(self) noexcept nogil
