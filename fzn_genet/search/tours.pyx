"""One symmetric tour: 2-opt and Or-opt over near neighbours, kicked by local double bridges."""
from cython cimport final
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport Routes
from fzn_genet.search.routing cimport RouteSearch

cdef int NEIGHBOURS = 10
cdef int SHORT_KICK = 8  # nodes; a kick is up to 32 times as long, so that clusters can change places


@final
cdef class TourSearch(RouteSearch):
    cdef int count
    cdef vector[int] order, place, waiting
    cdef vector[char] is_waiting
    cdef vector[pair[int, int]] reversals  # since the last accepted tour
    cdef Value total

    def __init__(self, Routes routes, Model model, Plan plan, seed):
        super().__init__(routes, model, plan, seed, NEIGHBOURS)
        self.count, self.hottest, self.coldest = routes.count, 0.6 * self.typical_arc, 0.05 * self.typical_arc
        self.is_waiting.resize(self.count)
        self.place.resize(self.count, NONE)
        with nogil:
            self.start_nearest()

    cdef void start_nearest(self) noexcept nogil:
        cdef int node = 0, nearest
        for k in range(self.count):
            self.place[node], nearest = k, 0
            self.order.push_back(node)
            for other in range(self.count):
                if self.place[other] == NONE and (
                    not nearest or self.routes.cost(node, other) < self.routes.cost(node, nearest)
                ):
                    nearest = other
            self.total += self.routes.cost(node, nearest)
            self.wake(node)
            node = nearest

    cdef void describe(self, Value* values) noexcept nogil:
        for node in range(self.count):
            self.after[node] = self.step_from(node, 1)
        RouteSearch.describe(self, values)

    cdef Value load(self, const Value* values) noexcept nogil:
        cdef int node = 0
        self.total = RouteSearch.load(self, values)
        for k in range(self.count):
            self.order[k], self.place[node] = node, k
            node = self.after[node]
        return self.total

    cdef inline int step_from(self, int node, int direction) noexcept nogil:
        cdef int at = self.place[node] + direction
        return self.order[at + self.count if at < 0 else at - self.count if at >= self.count else at]

    cdef inline void wake(self, int node) noexcept nogil:
        if not self.is_waiting[node]:
            self.is_waiting[node] = True
            self.waiting.push_back(node)

    cdef void reverse(self, int first, int length) noexcept nogil:
        cdef int last = (first + length - 1) % self.count
        for _ in range(length // 2):
            a, b = self.order[first], self.order[last]
            self.order[first], self.order[last], self.place[b], self.place[a] = b, a, first, last
            first, last = first + 1 if first + 1 < self.count else 0, last - 1 if last else self.count - 1
        self.spent += 4 + length // 3

    cdef void exchange(self, int a, int b, int c, int d) noexcept nogil:
        """Replaces the edges a-b and c-d, which run the same way round, by a-c and b-d."""
        self.total += self.routes.cost(a, c) + self.routes.cost(b, d) - self.routes.cost(a, b) - self.routes.cost(c, d)
        if self.step_from(a, 1) != b:
            a, b, c, d = b, a, d, c
        cdef int first = self.place[b], length = (self.place[c] - first + self.count) % self.count + 1
        if 2 * length > self.count:
            first, length = self.place[d], self.count - length
        self.reverse(first, length)
        self.reversals.push_back(pair[int, int](first, length))
        self.wake(a)
        self.wake(b)
        self.wake(c)
        self.wake(d)

    cdef void step(self) noexcept nogil:
        cdef Value before = self.total
        self.reversals.clear()
        if self.waiting.empty():
            self.kick()
        while not self.waiting.empty():
            node = self.waiting.back()
            self.waiting.pop_back()
            self.is_waiting[node] = False
            if not self.is_grounded or self.steps % 2:
                self.improve(node, 1) or self.improve(node, -1)
        if not self.accepts(self.total, self.tolerance()):
            for k in range(<int>self.reversals.size() - 1, -1, -1):
                self.reverse(self.reversals[k].first, self.reversals[k].second)
            self.total = before

    cdef void kick(self) noexcept nogil:
        """Two neighbouring stretches change places."""
        cdef int longest = min(SHORT_KICK << self.random.below(6), (self.count - 2) // 2)
        cdef int a = self.random.below(self.count)
        cdef int b = self.step_from(a, 1), c = self.step_from(a, 1 + self.random.below(longest))
        cdef int d = self.step_from(c, 1)
        cdef int e = self.step_from(c, 1 + self.random.below(longest)), f = self.step_from(e, 1)
        self.exchange(a, b, e, f)
        self.exchange(a, e, d, c)
        self.exchange(e, c, b, f)

    cdef bint improve(self, int a, int direction) noexcept nogil:
        """Gives a a nearer neighbour c: by a 2-opt move, or by moving a stretch that starts at a next to c."""
        cdef int b = self.step_from(a, direction), last, beyond
        cdef Value old = self.routes.cost(a, b), gain
        for c in self.neighbours.data()[a * self.width:(a + 1) * self.width]:
            gain, d = old - self.routes.cost(a, c), self.step_from(c, direction)
            if gain <= 0:
                return False
            self.spent += 20
            if gain + self.routes.cost(c, d) > self.routes.cost(b, d):
                self.exchange(a, b, c, d)
                return True
            last = a
            for _ in range(3):
                beyond = self.step_from(last, -direction)
                if beyond == c or beyond == d:
                    break
                freed = gain + self.routes.cost(last, beyond) - self.routes.cost(b, beyond)
                if freed + self.routes.cost(c, d) > self.routes.cost(last, d):
                    self.exchange(beyond, last, c, d)
                    self.exchange(beyond, c, b, a)
                    return True
                e = self.step_from(c, -direction)
                if e != a and freed + self.routes.cost(c, e) > self.routes.cost(last, e):
                    self.exchange(beyond, last, e, c)
                    self.exchange(beyond, e, b, a)
                    self.exchange(e, a, last, c)
                    return True
                last = beyond
        return False
