"""Sets of small integers as bits."""
from libc.stdint cimport uint64_t

cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    int leading_zeros "__builtin_clzll"(uint64_t bits)


cdef inline uint64_t bit(int index) noexcept nogil:
    return (<uint64_t>1) << (index & 63)


cdef inline int take_lowest(uint64_t* bits) noexcept nogil:
    index = lowest_bit(bits[0])
    bits[0] &= bits[0] - 1
    return index


cdef inline int bit_length(uint64_t number) noexcept nogil:
    return 64 - leading_zeros(number) if number else 0
