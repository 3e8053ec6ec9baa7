from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.presolve.schedules cimport Schedule

cdef struct Mode:
    int machine
    Value duration
    Var start, presence


@final
cdef class FlexibleShop:
    """Each event of the schedule but its goal is a task that runs in one of its modes, and ends before the next."""
    cdef Schedule schedule
    cdef vector[vector[Mode]] modes
