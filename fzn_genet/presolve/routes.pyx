"""Routes as the specialists see them, whatever their spelling."""
from cython cimport final

from fzn_genet.model.model cimport FALSE


@final
cdef class Routes:
    def __str__(self):
        spelling = ("successors", "0/1 arcs", "positions")[<int>self.spelling]
        return f"routes through {self.count} nodes, over {spelling}, with {self.dimensions} quantities along them"

    @property
    def is_tour(self):
        """Every node is on one cycle, any order will do, and an arc costs the same both ways."""
        for node in range(self.count):
            if self.dimensions or self.successors[node] != NONE or self.cost(node, node) < FORBIDDEN:
                return False
            for other in range(node):
                if self.cost(node, other) != self.cost(other, node):
                    return False
        return self.count >= 8

    cdef void allocate(self, int count, Spelling spelling) noexcept nogil:
        self.count, self.spelling = count, spelling
        self.costs.assign(count * count, FORBIDDEN)
        self.is_anchor.assign(count, False)
        self.successors.assign(count, NONE)
        self.pickups = self.deliveries = self.successors
        self.dimensions = 0
        self.stops.clear()
        self.transits.clear()

    cdef int add_dimension(self, Model model, const Var* variables, int direction) noexcept nogil:
        for var in variables[:self.count]:
            low, high = direction * model.low[max(var, FALSE)], direction * model.high[max(var, FALSE)]
            self.stops.push_back(Stop(min(low, high), max(low, high), LOOSE, NONE, True, var, direction))
        self.dimensions += 1
        return self.dimensions - 1

    cdef void set_transit(self, int dimension, int node, int successor, Value transit) noexcept nogil:
        cdef Stop* stop = &self.stops[dimension * self.count + node]
        if stop.transits == NONE:
            stop.transits = self.transits.size()
            self.transits.resize(stop.transits + self.count, stop.step)
        self.transits[stop.transits + successor] = max(self.transits[stop.transits + successor], transit)
