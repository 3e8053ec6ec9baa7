"""A seeded generator that gives the same sequence on every machine."""
from cython cimport final


@final
cdef class Random:
    def __init__(self, seed):
        self.state = scramble(seed % 2**64)

    cdef void shuffle(self, int* items, int count) noexcept nogil:
        for last in range(count - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
