from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.random cimport scramble
from fzn_genet.core.types cimport LIMIT, NONE, Value, Work
from fzn_genet.presolve.schedules cimport Schedule
from fzn_genet.search.schedule_builder cimport ScheduleBuilder
from fzn_genet.search.specialist cimport Specialist

cdef enum:
    TABU_SLOTS = 1 << 16

cdef struct Task:
    Value head, tail  # the longest paths to its start, and from there to the goal
    Value free_head, free_tail  # the same by precedences alone
    Value duration
    int before, after  # on its machine
    int place  # in the topological order

cdef struct Shift:  # the task at one end of a stretch of a block goes to the other end
    int first, last
    bint forwards
    Value estimate


cdef class MachineSearch(Specialist):
    cdef Schedule schedule
    cdef ScheduleBuilder graph
    cdef vector[Task] tasks
    cdef vector[int] machines, order, path, stretch, moved
    cdef vector[int] members  # a task on each machine, or NONE
    cdef vector[Value] heads
    cdef vector[Work] tabu  # by a hash of an ordered pair: until when that order may not come back
    cdef vector[char] marked
    cdef Work improved_at
    cdef int tenure

    # Moves a critical task to another machine if that promises less than `rival`. Returns the makespan, or UNBOUNDED.
    cdef Value reassign(self, Value rival) noexcept nogil
    cdef Value line_up(self) noexcept nogil  # each machine's tasks, in the order of their heads

    cdef Value retime(self, int first, int last) noexcept nogil
    cdef void find_critical_path(self) noexcept nogil
    cdef void list_stretch(self, Shift shift) noexcept nogil
    cdef void weigh(self, Shift shift, Shift* best, Shift* any, int* seen) noexcept nogil
    cdef bint may_cycle(self, Shift shift) noexcept nogil
    cdef Value make(self, Shift shift) noexcept nogil
    cdef void mend_order(self, int first, int last, bint forwards) noexcept nogil

    @final
    cdef inline Value end_of(self, int event) noexcept nogil:
        return -LIMIT if event == NONE else self.tasks[event].head + self.tasks[event].duration

    @final
    cdef inline Value tail_of(self, int event) noexcept nogil:
        return -LIMIT if event == NONE else self.tasks[event].tail

    @final
    cdef inline Work* ban(self, int first, int second) noexcept nogil:
        return &self.tabu[scramble(<Value>first << 32 | second) % TABU_SLOTS]
