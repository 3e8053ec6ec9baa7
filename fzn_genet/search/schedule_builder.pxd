from cython cimport final
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Work
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.schedules cimport Schedule

cdef struct Step:  # of a resource's profile
    Value time, usage

cdef struct Link:
    int other
    Value gap, back  # the other may start `gap` after this one; in a disjunction, this one also `back` after the other

cdef struct Need:
    int resource
    Value offset, duration, demand


@final
cdef class ScheduleBuilder:
    cdef Schedule schedule
    cdef Model model
    cdef int count
    cdef vector[vector[Link]] later, earlier, rivals
    cdef vector[vector[Need]] needs
    cdef vector[Need] blocks  # tasks at fixed times
    cdef vector[Value] capacities, lengths
    cdef vector[double] priorities  # lower goes first
    cdef vector[Value] starts
    cdef Value lateness  # how far the starts pass their upper bounds in all
    cdef Work work

    cdef vector[vector[Step]] profiles
    cdef vector[int] waiting
    cdef vector[char] placed
    cdef vector[pair[double, int]] ready

    cdef void measure(self, const Value* values) noexcept nogil
    cdef void build(self, bint backwards=*) noexcept nogil
    cdef void begin(self, bint backwards) noexcept nogil
    cdef void place(self, int event, Value start, bint backwards) noexcept nogil
    cdef Value free_capacity(self, int resource, Value time) noexcept nogil
    cdef void measure_tails(self, vector[Value]& tails) noexcept nogil
    cdef double load_of(self, int event) noexcept nogil
    cdef void justify(self) noexcept nogil
    cdef Value earliest_fit(self, int event, Value time, bint backwards) noexcept nogil
    cdef void occupy(self, Need need, Value start) noexcept nogil
