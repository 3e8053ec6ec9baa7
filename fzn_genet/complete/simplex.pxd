from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Work

cdef enum Status:
    OPTIMAL
    INFEASIBLE  # `ray` shows why
    CUT_OFF
    UNFINISHED

cdef struct Entry:
    int index
    double value

cdef struct Variable:
    double low, high, cost, value, reduced
    int place  # in the basis, or NONE

cdef struct Breakpoint:
    double ratio, size
    int index

ctypedef vector[Entry] Entries


@final
cdef class Simplex:
    cdef vector[Variable] variables  # the columns, then a slack for each row, which is minus the row's sum
    cdef int columns, rows
    cdef vector[Entries] by_row, by_variable
    cdef vector[int] basis
    cdef vector[double] inverse  # of the basis, column by column, `stride` apart
    cdef size_t stride
    cdef vector[double] norms  # of its rows, squared
    cdef vector[double] shifts  # of each row's sum, that the basic variables have yet to make up for
    cdef double objective
    cdef Work work, pivots
    cdef Entries ray, pivot_column
    cdef vector[double] pivot_row, dense
    cdef vector[int] touched
    cdef vector[Breakpoint] breakpoints

    cdef void clear(self) noexcept nogil
    cdef void add_column(self, double low, double high, double cost) noexcept nogil  # before any row
    cdef void add_row(self, const Entry* entries, int count, double low, double high) noexcept nogil
    cdef void set_bounds(self, int index, double low, double high) noexcept nogil
    cdef Status solve(self, double cutoff, Work until) noexcept nogil
    cdef void start_over(self) noexcept nogil
    cdef void drop_loose_rows(self) noexcept nogil
    cdef void read_row(self, int place, double sign) noexcept nogil  # of the tableau, into `pivot_row` and `touched`

    cdef inline bint is_loose(self, int row) noexcept nogil:
        cdef Variable* slack = &self.variables[self.columns + row]
        return slack.place != NONE and slack.low + 1e-6 < slack.value < slack.high - 1e-6
