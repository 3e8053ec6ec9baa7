from cython cimport final

from fzn_genet.complete.relaxation cimport Relaxation
from fzn_genet.complete.solver cimport Solver
from fzn_genet.core.types cimport Value, Work
from fzn_genet.search.rounding cimport Rounding
from fzn_genet.search.tree_search cimport Outcome, TreeSearch


@final
cdef class Diver:
    cdef TreeSearch tree
    cdef Solver solver
    cdef Rounding rounding
    cdef Relaxation relaxation
    cdef Value ceiling  # on the cost
    cdef Work allowance, began, last_work
    cdef int cuts_left  # rounds of them; NONE until the relaxation has been focused
    cdef double uncut_cost
    cdef double cut_merit  # the share of the gap that a first round of cuts has lately closed

    cdef void begin(self, Value ceiling, Work allowance) noexcept nogil  # on the first level, which is the caller's
    cdef Outcome search(self) noexcept nogil
    cdef Outcome search_on(self, Value ceiling) noexcept nogil  # after a solution
