from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.activity cimport Activity
from fzn_genet.complete.literals cimport Literal
from fzn_genet.complete.solver cimport Literals, Solver
from fzn_genet.core.types cimport Value, Work

cdef struct Note:  # on one event, during an analysis
    Value needed  # the weakest bound of the event that the conflict rests on
    char state


@final
cdef class Learner:
    cdef Solver solver
    cdef Activity activity
    cdef Literals clause, premises
    cdef vector[Note] notes
    cdef vector[int] touched, earlier
    cdef vector[Work] level_seen, side_seen
    cdef Work conflicts, next_clean_up
    cdef Work work  # on analysing them
    cdef Work period  # conflicts between clean-ups
    cdef size_t literals  # in the learned clauses
    cdef int open_count, level

    # Learns a clause from the solver's conflict and jumps back to where it infers something. False if the
    # conflict lies within the first `assumed` levels, which may hold any number of decisions.
    cdef bint learn(self, int assumed) noexcept nogil
    cdef void blame_decisions(self, Literal fact, Literals& decisions) noexcept nogil
    cdef bint is_crowded(self) noexcept nogil  # a long run should go back to the root, to clean up
    cdef void clean_up(self) noexcept nogil

    cdef void mark(self, Literal literal) noexcept nogil
    cdef void mark_reason(self, int index) noexcept nogil
    cdef int resolve(self) noexcept nogil
    cdef bint is_redundant(self, int index, Value needed, int depth) noexcept nogil
    cdef int build_clause(self, int pivot) noexcept nogil
