from cython cimport final
from libc.stdint cimport uint64_t

from fzn_genet.core.types cimport Value, Wide


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    """The SplitMix64 finaliser, which also serves as a hash."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


@final
cdef class Random:
    cdef uint64_t state

    cdef void shuffle(self, int* items, int count) noexcept nogil

    cdef inline uint64_t bits(self) noexcept nogil:
        self.state += 0x9E3779B97F4A7C15ULL
        return scramble(self.state)

    cdef inline int below(self, int count) noexcept nogil:
        return ((self.bits() >> 32) * <uint64_t>count) >> 32

    cdef inline Value between(self, Value low, Value high) noexcept nogil:
        return low + <Value>((<Wide>(self.bits() >> 1) * (high - low + 1)) >> 63)

    cdef inline double uniform(self) noexcept nogil:
        """Strictly between 0 and 1."""
        return ((self.bits() >> 12) + 0.5) / 4503599627370496.0

    cdef inline bint chance(self, double probability) noexcept nogil:
        return self.uniform() < probability
