from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value

cdef struct Word:
    uint64_t bits
    int index


@final
cdef class Supports:
    """A label is a value in a column."""
    cdef vector[Value] tuples
    cdef int arity, count, words
    cdef vector[int] first_label  # of each column
    cdef vector[Value] values  # of each label; sorted within a column
    cdef vector[int] first_word  # of each label
    cdef vector[Word] rows

    cdef int label(self, int column, Value value) noexcept nogil


cdef Supports supports_of(const Value* tuples, int size, int arity)
cdef Supports shared_supports(dict shared, const Value* tuples, int size, int arity)
