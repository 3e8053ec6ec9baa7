"""Ranks variables by their part in recent conflicts, and remembers their last values."""
from cython cimport final

from fzn_genet.core.types cimport NONE, clamp

cdef double DECAY = 0.95
cdef double BOUND_SHARE = 0.15  # all of an integer's bounds feed one score, so each counts for less than a Boolean


@final
cdef class Activity:
    def __init__(self, Solver solver):
        self.solver, self.increment = solver, 1
        with nogil:
            self.grow()

    cdef void grow(self) noexcept nogil:
        """Takes in the solver's new variables. Declared ones start ahead of the compiler's."""
        for var in range(self.score.size(), self.solver.tested.size()):
            self.score.push_back(0 if self.solver.model.introduced[var] else 1e-9)
            self.split.push_back(self.solver.low(var))
            self.phase.push_back(clamp(0, self.solver.low(var), self.solver.high(var)))
            self.place.push_back(NONE)
            self.heap.push_back(var)
            self.rise(var, self.heap.size() - 1)

    cdef void bump(self, Literal literal) noexcept nogil:
        self.split[literal.side >> 1] = 1 - literal.bound if literal.side & 1 else literal.bound
        is_boolean = self.solver.model.is_boolean(literal.side >> 1)
        self.add(literal.side >> 1, self.increment * (1 if is_boolean else BOUND_SHARE))

    cdef void add(self, Var var, double amount) noexcept nogil:
        self.score[var] += amount
        if self.place[var] != NONE:
            self.rise(var, self.place[var])

    cdef void decay(self) noexcept nogil:
        self.increment /= DECAY
        if self.increment > 1e100:
            for var in range(self.score.size()):
                self.score[var] *= 1e-100
            self.increment *= 1e-100

    cdef Var most_active(self) noexcept nogil:
        """Among those that are not fixed; NONE if all are."""
        cdef size_t place, child
        while not self.heap.empty() and self.solver.is_fixed(self.heap[0]):
            self.place[self.heap[0]] = NONE
            last, place = self.heap.back(), 0
            self.heap.pop_back()
            if self.heap.empty():
                break
            while 2 * place + 1 < self.heap.size():
                child = 2 * place + 1
                child += (
                    child + 1 < self.heap.size() and self.score[self.heap[child + 1]] > self.score[self.heap[child]]
                )
                if self.score[self.heap[child]] <= self.score[last]:
                    break
                self.heap[place] = self.heap[child]
                self.place[self.heap[place]] = place
                place = child
            self.heap[place], self.place[last] = last, place
            self.solver.work += 8
        return NONE if self.heap.empty() else self.heap[0]

    cdef void backtrack(self, int level) noexcept nogil:
        if level >= self.solver.level():
            return
        for index in range(self.solver.levels[level].events, self.solver.events.size()):
            var = self.solver.events[index].side >> 1
            self.phase[var] = clamp(self.phase[var], self.solver.low(var), self.solver.high(var))
            if self.place[var] == NONE:
                self.heap.push_back(var)
                self.rise(var, self.heap.size() - 1)
        self.solver.backtrack(level)

    cdef void rise(self, Var var, int place) noexcept nogil:
        while place and self.score[self.heap[(place - 1) >> 1]] < self.score[var]:
            self.heap[place] = self.heap[(place - 1) >> 1]
            self.place[self.heap[place]] = place
            place = (place - 1) >> 1
        self.heap[place], self.place[var] = var, place
