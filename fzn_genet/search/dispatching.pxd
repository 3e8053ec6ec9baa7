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
    double of[6]  # by code, for those that stay the same


cdef vector[Instruction] compiled(program) except *


@final
cdef class Dispatcher:
    cdef ScheduleBuilder builder
    cdef Random random
    cdef vector[Traits] traits
    cdef vector[Instruction] program
    cdef vector[double] stack
    cdef vector[int] events, places  # that can start soonest, and where they are in the builder's ready list

    cdef void follow(self, vector[Instruction]& program) noexcept nogil
    # Builds a schedule by the rule, and leaves priorities that give it again. `noise` is the chance of a random choice.
    cdef void dispatch(self, double noise) noexcept nogil
    cdef int choose(self, double mean_duration, double noise) noexcept nogil
    cdef double* evaluate(self, double time, double mean_duration) noexcept nogil
    cdef inline double terminal(self, Code code, int event, double time) noexcept nogil
