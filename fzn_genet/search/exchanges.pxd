from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Var
from fzn_genet.local.network cimport Move, Network
from fzn_genet.search.axes cimport Axis


@final
cdef class Exchanges:
    cdef Network net
    cdef vector[Axis] axes
    cdef vector[vector[int]] places  # by axis, each variable's cell or NONE
    cdef Axis* axis
    cdef int index, column, first, last  # the cell that must change, and the columns that change with it

    # Draws the columns. False if the variable is not on that axis.
    cdef bint begin(self, Var var, int axis) noexcept nogil
    # Adds nothing if the variable would keep its value.
    cdef void propose(self, int partner, Move& move) noexcept nogil
