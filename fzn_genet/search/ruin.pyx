"""Routes by ruin and recreate: strings of nearby stops come out, and each goes back where it costs least.

This follows the string removals and the absence counts of Christiaens and Vanden Berghe.
"""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Work
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes
from fzn_genet.search.insertions cimport Insertions

cdef int LONGEST_STRING = 10


@final
cdef class RuinAndRecreate(Insertions):
    cdef vector[int] last_absent
    cdef vector[Work] absences  # the steps for which each stop has been missing
    cdef vector[pair[double, int]] queue

    def __init__(self, Routes routes, Model model, Plan plan, seed):
        super().__init__(routes, model, plan, seed)
        self.hottest, self.coldest = 0.7 * self.typical_arc, 0.02 * self.typical_arc
        self.absences.resize(self.count)

    cdef void step(self) noexcept nogil:
        self.history.clear()
        self.last_absent = self.absent
        self.ruin()
        self.recreate()
        if not self.is_acceptable():
            self.undo()
            self.absent.swap(self.last_absent)

    cdef bint is_acceptable(self) noexcept nogil:
        """While stops are missing, it pays to swap one that often is for one that seldom is."""
        cdef Work burden = 0
        if self.total < FORBIDDEN // 2:
            return self.accepts(self.total, self.tolerance())
        if self.is_grounded or self.estimate < FORBIDDEN // 2:
            return False
        for node in self.absent:
            self.absences[node] += self.routes.cost(node, node) == FORBIDDEN
            burden += self.absences[node]
        for node in self.last_absent:
            burden -= self.absences[node]
        if burden > 0 and self.total > self.estimate - FORBIDDEN // 2:
            return False
        self.estimate = self.total
        return True

    cdef void ruin(self) noexcept nogil:
        cdef int seed = self.stops[self.random.below(self.stops.size())], node
        cdef int wanted = 2 + self.random.below(6 if self.is_grounded and self.steps % 4 else 2 * LONGEST_STRING)
        cdef int longest = 1 + self.random.below(LONGEST_STRING)
        for k in range(-1, self.width):
            node = seed if k < 0 else self.neighbours[seed * self.width + k]
            length = min(1 + self.random.below(longest), wanted) if self.is_movable(node) else 0
            for _ in range(self.random.below(length)):
                node = self.before[node] if self.is_movable(self.before[node]) else node
            for _ in range(length):
                if self.is_movable(node):
                    wanted, node = wanted - 1, self.after[node]
                    self.withdraw(self.before[node])
            if wanted <= 0:
                return

    cdef void recreate(self) noexcept nogil:
        """In random order, or the largest, the farthest or the nearest first."""
        cdef int order = self.random.below(11), depot = self.anchors[0]
        cdef double key
        self.queue.clear()
        for node in self.absent:
            key = self.random.uniform()
            if 4 <= order < 8:
                for dimension in range(self.routes.dimensions):
                    stop = &self.routes.stops[dimension * self.count + node]
                    if stop.transits == NONE:
                        key -= max(stop.step, 0)
                    else:
                        key -= stop.earliest - stop.latest if order % 2 else stop.earliest
            elif order >= 8:
                key += min(self.routes.cost(depot, node), self.routes.cost(node, depot)) * (1 if order == 10 else -1)
            self.queue.push_back(pair[double, int](key, node))
        sort(self.queue.begin(), self.queue.end())
        if self.steps == 1:
            self.chain_queue()
        self.absent.clear()
        for entry in self.queue:
            self.insert(entry.second)

    cdef void chain_queue(self) noexcept nogil:
        """Each stop follows its nearest, so that the first routes fill up with neighbours and not with strays."""
        cdef pair[double, int]* queue = self.queue.data()
        for k in range(1, self.queue.size()):
            nearest, last = k, queue[k - 1].second
            for other in range(k + 1, self.queue.size()):
                if self.routes.cost(last, queue[other].second) < self.routes.cost(last, queue[nearest].second):
                    nearest = other
            queue[k].second, queue[nearest].second = queue[nearest].second, queue[k].second
