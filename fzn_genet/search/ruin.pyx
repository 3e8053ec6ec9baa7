"""Routes by ruin and recreate: strings of nearby stops come out, and each goes back where it costs least.

This follows the string removals of Christiaens and Vanden Berghe. Each quantity along the routes keeps its earliest
and latest value at every node, so that an insertion is checked in constant time.
"""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes, Stop
from fzn_genet.search.routing cimport RouteSearch

cdef int NEIGHBOURS = 60
cdef int NEAR = 24  # neighbours beside which a stop may go, unless none has room
cdef int LONGEST_STRING = 10
cdef double BLINK = 0.01  # the chance of overlooking a place

cdef struct Window:
    Value earliest, latest

cdef struct Place:
    int before
    Value cost


@final
cdef class RuinAndRecreate(RouteSearch):
    cdef int count
    cdef vector[int] before, anchors, stops, absent, last_absent
    cdef vector[Window] windows
    cdef vector[pair[int, int]] history  # a node and its old predecessor; itself if it was not visited
    cdef vector[pair[double, int]] queue
    cdef Value total

    def __init__(self, Routes routes, Model model, Plan plan, seed):
        super().__init__(routes, model, plan, seed, NEIGHBOURS)
        self.count, self.hottest, self.coldest = routes.count, 0.7 * self.typical_arc, 0.02 * self.typical_arc
        self.windows.resize(routes.stops.size())
        self.before.resize(self.count)
        self.link_anchors()
        self.refresh()

    cdef void link_anchors(self) noexcept nogil:
        """Chains of fixed arcs follow each other so that each next one can be reached with nothing between."""
        cdef vector[char] has_predecessor, placed
        cdef int first = NONE, last = NONE, head
        has_predecessor.resize(self.count)
        placed.resize(self.count)
        for node in range(self.count):
            if self.routes.is_anchor[node]:
                self.anchors.push_back(node)
            elif self.routes.successors[node] == NONE:
                self.stops.push_back(node)
            if self.routes.successors[node] != NONE:
                has_predecessor[self.routes.successors[node]] = True
        if self.anchors.empty():
            self.anchors.push_back(self.stops[0])
            for node in self.stops:
                if (
                    self.routes.cost(node, node) == FORBIDDEN
                    and self.routes.cost(self.anchors[0], self.anchors[0]) < FORBIDDEN
                ):
                    self.anchors[0] = node
        while True:
            head = NONE
            for node in self.anchors:
                if (
                    not has_predecessor[node]
                    and not placed[node]
                    and (head == NONE or last != NONE and self.joins(last, node) > self.joins(last, head))
                ):
                    head = node
            if head == NONE:
                break
            placed[head], first = True, head if first == NONE else first
            if last != NONE:
                self.after[last] = head
            last = head
            while self.routes.successors[last] != NONE:
                self.after[last] = self.routes.successors[last]
                last = self.after[last]
        self.exhausted = last == NONE or self.stops.size() < 2
        if last != NONE:
            self.after[last] = first

    cdef bint joins(self, int node, int successor) noexcept nogil:
        for dimension in range(self.routes.dimensions):
            stop = &self.routes.stops[dimension * self.count + node]
            if (
                not stop.resets
                and stop.earliest + self.transit(stop, successor)
                > self.routes.stops[dimension * self.count + successor].latest
            ):
                return False
        return True

    cdef Value load(self, const Value* values) noexcept nogil:
        RouteSearch.load(self, values)
        self.refresh()
        return self.total

    cdef void describe(self, Value* values) noexcept nogil:
        """Each quantity's variable is as low as it can be."""
        RouteSearch.describe(self, values)
        for k in range(self.windows.size()):
            stop = &self.routes.stops[k]
            if stop.var != NONE:
                values[stop.var] = self.windows[k].earliest if stop.direction > 0 else -self.windows[k].latest

    cdef void refresh(self) noexcept nogil:
        self.total = self.length()
        self.absent.clear()
        for node in range(self.count):
            self.before[self.after[node]] = node
        for node in self.stops:
            if self.after[node] == node and node != self.anchors[0]:
                self.absent.push_back(node)
        for k in range(self.windows.size()):
            self.windows[k] = Window(self.routes.stops[k].earliest, self.routes.stops[k].latest)
        for node in range(self.count):
            if self.after[node] != node:
                self.update(node, node)

    cdef inline Value transit(self, const Stop* stop, int successor) noexcept nogil:
        return stop.step + (0 if stop.transits == NONE else self.routes.transits[stop.transits + successor])

    cdef void update(self, int first, int last) noexcept nogil:
        """The arcs out of the nodes from `first` to `last` are new."""
        cdef Stop* stops
        cdef Window* windows
        cdef int node, other, walked = 0
        for dimension in range(self.routes.dimensions):
            stops, windows, node = (
                &self.routes.stops[dimension * self.count],
                &self.windows[dimension * self.count],
                first,
            )
            for walked in range(self.count):
                other = self.after[node]
                earliest = stops[other].earliest
                if not stops[node].resets:
                    earliest = max(earliest, windows[node].earliest + self.transit(&stops[node], other))
                if earliest == windows[other].earliest and (walked or first == last):
                    break
                windows[other].earliest, node = earliest, other
            self.spent += 2 + walked
            node = last
            for walked in range(self.count):
                latest = stops[node].latest
                if not stops[node].resets:
                    latest = min(
                        latest, windows[self.after[node]].latest - self.transit(&stops[node], self.after[node])
                    )
                if latest == windows[node].latest and (walked or first == last):
                    break
                windows[node].latest, node = latest, self.before[node]
            self.spent += 2 + walked

    cdef bint fits(self, int node, int before) noexcept nogil:
        cdef int after = self.after[before]
        for dimension in range(self.routes.dimensions):
            stops, windows = &self.routes.stops[dimension * self.count], &self.windows[dimension * self.count]
            arrival = stops[node].earliest
            if not stops[before].resets:
                arrival = max(arrival, windows[before].earliest + self.transit(&stops[before], node))
            if (
                arrival > stops[node].latest
                or not stops[node].resets
                and arrival + self.transit(&stops[node], after) > windows[after].latest
            ):
                return False
        return True

    cdef inline Value detour(self, int node, int before, int after) noexcept nogil:
        return (
            self.routes.cost(before, node)
            + self.routes.cost(node, after)
            - self.routes.cost(before, after)
            - self.routes.cost(node, node)
        )

    cdef void take_out(self, int node) noexcept nogil:
        cdef int before = self.before[node], after = self.after[node]
        self.total -= self.detour(node, before, after)
        self.after[before], self.before[after] = after, before
        self.after[node] = self.before[node] = node
        self.update(before, before)

    cdef void put_in(self, int node, int before) noexcept nogil:
        cdef int after = self.after[before]
        self.total += self.detour(node, before, after)
        self.after[before] = self.before[after] = node
        self.after[node], self.before[node] = after, before
        self.update(before, node)

    cdef void step(self) noexcept nogil:
        self.history.clear()
        self.last_absent = self.absent
        self.ruin()
        self.recreate()
        if (
            self.total >= FORBIDDEN // 2
            and self.total - FORBIDDEN // 2 < self.estimate
            and not self.is_grounded
            and self.estimate >= FORBIDDEN // 2
        ):
            self.estimate = self.total  # no more stops are missing than before
        elif self.total >= FORBIDDEN // 2 or not self.accepts(self.total, self.tolerance()):
            for k in range(<int>self.history.size() - 1, -1, -1):
                if self.history[k].first == self.history[k].second:
                    self.take_out(self.history[k].first)
                else:
                    self.put_in(self.history[k].first, self.history[k].second)
            self.absent.swap(self.last_absent)

    cdef inline bint is_movable(self, int node) noexcept nogil:
        return self.after[node] != node and not self.routes.is_anchor[node] and node != self.anchors[0]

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
                    self.history.push_back(pair[int, int](node, self.before[node]))
                    self.absent.push_back(node)
                    wanted, node = wanted - 1, self.after[node]
                    self.take_out(self.absent.back())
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
                    key -= (
                        stop.step
                        if stop.transits == NONE
                        else stop.earliest - stop.latest
                        if order % 2
                        else stop.earliest
                    )
            elif order >= 8:
                key += min(self.routes.cost(depot, node), self.routes.cost(node, depot)) * (1 if order == 10 else -1)
            self.queue.push_back(pair[double, int](key, node))
        sort(self.queue.begin(), self.queue.end())
        if self.steps == 1:
            self.chain_queue()
        self.absent.clear()
        for entry in self.queue:
            before = self.best_place(entry.second)
            if before == NONE:
                self.absent.push_back(entry.second)
            else:
                self.put_in(entry.second, before)
                self.history.push_back(pair[int, int](entry.second, entry.second))

    cdef void chain_queue(self) noexcept nogil:
        """Each stop follows its nearest, so that the first routes fill up with neighbours and not with strays."""
        cdef pair[double, int]* queue = self.queue.data()
        for k in range(1, self.queue.size()):
            nearest, last = k, queue[k - 1].second
            for other in range(k + 1, self.queue.size()):
                if self.routes.cost(last, queue[other].second) < self.routes.cost(last, queue[nearest].second):
                    nearest = other
            queue[k].second, queue[nearest].second = queue[nearest].second, queue[k].second

    cdef int best_place(self, int node) noexcept nogil:
        """NONE if it is best left out."""
        cdef Place best = Place(NONE, 0)
        for other in self.neighbours.data()[node * self.width:node * self.width + min(self.width, NEAR)]:
            if self.after[other] != other:
                self.try_place(node, other, &best)
                self.try_place(node, self.before[other], &best)
        for anchor in self.anchors:
            self.try_place(node, anchor, &best)
            self.try_place(node, self.before[anchor], &best)
        self.spent += 10 + 3 * (NEAR + self.anchors.size())
        if best.before == NONE or best.cost > -FORBIDDEN // 2 and self.routes.cost(node, node) == FORBIDDEN:
            for other in self.stops:
                if self.after[other] != other:
                    self.try_place(node, other, &best)
            self.spent += 2 * self.stops.size()
        return best.before

    cdef inline void try_place(self, int node, int before, Place* best) noexcept nogil:
        if self.routes.successors[before] == NONE:
            cost = self.detour(node, before, self.after[before])
            if cost < best.cost and self.fits(node, before) and not self.random.chance(BLINK):
                best[0] = Place(before, cost)
