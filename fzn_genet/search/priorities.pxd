from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Value, Work
from fzn_genet.search.dispatching cimport Dispatcher
from fzn_genet.search.schedule_builder cimport ScheduleBuilder

cdef enum Rule:  # for the first schedules
    LONGEST_TAIL
    HIGHEST_DEMAND
    LONGEST_TASK
    LARGEST_AREA
    EARLIEST_DEADLINE
    RULES


@final
cdef class Priorities:
    cdef ScheduleBuilder builder
    cdef Dispatcher dispatcher  # of a learned rule, or None
    cdef Random random
    cdef vector[int] tasks  # the events that take up something
    cdef vector[Value] tails
    cdef Work builds

    cdef void follow_rule(self, int rule, double noise) noexcept nogil
    cdef void follow_starts(self, const Value* starts) noexcept nogil
    cdef void mutate(self) noexcept nogil
    cdef void pull_along(self, int event, int depth) noexcept nogil
    cdef Work build(self, bint justifies) noexcept nogil
