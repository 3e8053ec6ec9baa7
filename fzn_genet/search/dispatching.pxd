from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.random cimport Random
from fzn_genet.core.types cimport Value
from fzn_genet.search.schedule_builder cimport ScheduleBuilder

cdef enum Code:
    DURATION
    DUE
    WEIGHT
    SUCCESSORS
    TAIL
    DEMAND
    SLACK  # from here on they change as the schedule grows
    FREE
    TIME
    MEAN_DURATION
    ADD
    SUBTRACT
    MULTIPLY
    DIVIDE
    MINIMUM
    MAXIMUM
    EXPONENTIAL
    ROOT
    NUMBER

cdef struct Instruction:
    Code code
    double number

cdef struct Traits:
    double of[10]  # by code


@final
cdef class Dispatcher:
    cdef ScheduleBuilder builder
    cdef Random random
    cdef vector[Traits] traits
    cdef vector[Instruction] program
    cdef vector[double] stack

    # Builds a schedule by the rule, and leaves priorities that give it again. `noise` is the chance of a random choice.
    cdef void dispatch(self, double noise) noexcept nogil
    cdef int choose(self, double mean_duration, double noise) noexcept nogil
    cdef double evaluate(self, const double* traits) noexcept nogil
