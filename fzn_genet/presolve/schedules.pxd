from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Setting

cdef struct Gap:  # a constant, plus a multiple of a variable such as a duration
    Value constant, coefficient
    Var var

cdef struct Precedence:  # after >= before + gap
    int before, after
    Gap gap

cdef struct Disjunction:  # b >= a + forward, or a >= b + backward; unless the guard has its value
    int a, b
    Gap forward, backward
    Setting guard  # its variable is NONE if there is none
    Var order  # the Boolean of a big-M pair, true for `a` first; or NONE

cdef struct Use:
    int event  # NONE for a task at a fixed time
    int resource
    Value offset
    Var duration, demand


@final
cdef class Schedule:
    """Events are the time variables. Their precedences have no cycle, and `order` is one that respects them."""
    cdef vector[Var] events
    cdef vector[int] order
    cdef vector[Precedence] precedences
    cdef vector[Disjunction] disjunctions
    cdef vector[Use] uses
    cdef vector[Var] capacities
    cdef int goal  # the event that is the cost, or NONE
    cdef readonly bint is_rigid  # all its gaps, durations and demands are constants
    cdef readonly bint is_whole  # the model has nothing else

    cdef void sort_events(self) noexcept nogil
    cdef void describe(self, const Value* starts, Value* values) noexcept nogil


cdef inline Value size_of(Gap gap, const Value* values) noexcept nogil:
    return gap.constant + gap.coefficient * values[gap.var]
