"""Bounds that hold in every solution better than the best one. All threads share them, under the GIL."""
from cython cimport final

from fzn_genet.model.model cimport Model


@final
cdef class RootBounds:
    def __init__(self, Model model):
        for var in range(model.low.size()):
            self.lower.push_back(model.low[var])
            self.lower.push_back(-model.high[var])
        self.is_raised.resize(self.lower.size())

    def __len__(self):
        return self.raised.size()

    cdef void lift(self, int side, Value bound) noexcept:
        if bound <= self.lower[side]:
            return
        self.lower[side] = bound
        if not self.is_raised[side]:
            self.is_raised[side] = True
            self.raised.push_back(side)
