from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.certificate cimport Certificate
from fzn_genet.complete.program cimport LinearProgram
from fzn_genet.complete.simplex cimport Entries, Simplex
from fzn_genet.complete.solver cimport Solver
from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Work

cdef struct Candidate:  # a row of the program, or NONE for a cut, over the columns in focus
    int row, first, count
    double low, high, scale


@final
cdef class Relaxation:
    cdef LinearProgram program
    cdef Solver solver
    cdef Random random
    cdef Simplex simplex
    cdef Certificate certificate
    cdef vector[int] focused  # the program's column for each of the simplex's
    cdef vector[Candidate] waiting, entered  # rows; the entered ones are the simplex's
    cdef Entries entries, ranked
    cdef int roomiest  # rows in the simplex, past which the loose ones leave it
    cdef double offset  # the cost of what is out of focus
    cdef bint is_solved  # the simplex has the best point within the solver's bounds
    cdef bint is_rough  # it takes floating point on trust and gives no reasons, for a search that proves nothing
    cdef Work refutations

    cdef void focus(self) noexcept nogil
    cdef void drop_loose_rows(self) noexcept nogil
    cdef bint propagate(self, Work until) noexcept nogil

    cdef inline double cost(self) noexcept nogil:
        return self.offset + self.simplex.objective
