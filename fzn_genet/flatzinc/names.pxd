from cython cimport final
from libc.stdint cimport uint32_t
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

cdef struct Slot:
    uint32_t hash
    int number  # plus one, so that an empty slot is zero


@final
cdef class Names:
    cdef vector[Slot] slots
    cdef vector[string_view] words

    cdef int find(self, string_view word) noexcept nogil
    cdef int add(self, string_view word) noexcept nogil
