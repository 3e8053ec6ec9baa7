from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var


@final
cdef class Cover:
    """Every row needs one of its columns. A column is a Boolean at its costly value."""
    cdef readonly vector[Var] variables
    cdef vector[char] chosen_value
    cdef vector[Value] costs
    cdef vector[vector[int]] rows_of, columns_of

cdef struct Option:
    Value label, cost, usage
    int bin  # or NONE


@final
cdef class Bins:
    """Every item takes one of its options, which uses some of one bin's capacity."""
    cdef vector[Var] items  # variables of the plan
    cdef vector[vector[Option]] options
    cdef vector[Value] capacities


@final
cdef class Packing:
    """Items go into as few of the bins as possible, and some pairs may not share one."""
    cdef readonly vector[Var] variables  # each item's bin; or a matrix, with each kind's count in each bin
    cdef vector[int] kinds  # each item's row of that matrix, if there is one
    cdef vector[Value] weights, labels, capacities  # the bins are in the order of their labels
    cdef vector[vector[int]] rivals

    cdef inline Var count_of(self, int item, int bin) noexcept nogil:
        return self.variables[self.kinds[item] * self.labels.size() + bin]
