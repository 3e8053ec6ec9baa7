from libcpp.vector cimport vector

from fzn_genet.complete.activity cimport Activity
from fzn_genet.complete.learning cimport Learner
from fzn_genet.complete.solver cimport Solver
from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Value, Var, Work
from fzn_genet.model.model cimport Assignment, Model, Setting
from fzn_genet.presolve.survey cimport Survey
from fzn_genet.search.branching cimport Brancher
from fzn_genet.search.rounding cimport Rounding
from fzn_genet.search.search cimport Search

cdef enum Outcome:
    SOLVED
    REFUTED  # under the assumptions
    CONTRADICTED  # one of the brancher's assumptions is false
    SPENT  # its conflicts
    PAUSED  # at the end of its work; the same call goes on from there


cdef class TreeSearch(Search):
    cdef Model model  # the solver's
    cdef Solver solver
    cdef Encoder encoder
    cdef Activity activity
    cdef Learner learner
    cdef Brancher brancher
    cdef Rounding rounding  # None until `relax`
    cdef bint is_relaxed  # the search consults the linear relaxation
    cdef int source_count  # the first variables are those of the model that it was given
    cdef Survey survey
    cdef vector[Value] best, deepest
    cdef Value best_cost
    cdef bint has_news
    cdef Work decisions, restarts, end
    cdef size_t deepest_level, longest_dive

    cdef void advance(self) noexcept nogil
    cdef void on_interruption(self) noexcept nogil  # it was sent back to the root
    cdef void on_adoption(self) noexcept nogil
    cdef void relax(self) noexcept nogil
    cdef Outcome search(self, int assumed, Work last_conflict) noexcept nogil
    cdef bint restart(self) noexcept nogil
    cdef void record(self) noexcept nogil
    cdef void cap_cost(self, Value cost) noexcept nogil
    cdef void guide_by(self, Assignment solution) noexcept nogil
    cdef bint assume_value(self, Var var, Value value) noexcept nogil
