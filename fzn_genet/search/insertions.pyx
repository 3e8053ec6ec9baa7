"""Routes that stops leave and enter, each where it costs least.

Each quantity keeps its earliest and latest value at every node, so that an insertion is checked in constant time.
"""
from fzn_genet.core.types cimport NONE
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes, Stop

cdef int NEIGHBOURS = 60
cdef int NEAR = 24  # neighbours beside which a stop may go, unless none has room
cdef double BLINK = 0.01  # the chance of overlooking a place

cdef struct Place:
    int before
    Value cost


cdef class Insertions(RouteSearch):
    def __init__(self, Routes routes, Model model, Plan plan, seed):
        super().__init__(routes, model, plan, seed, NEIGHBOURS)
        self.count = routes.count
        self.windows.resize(routes.stops.size())
        self.ahead.resize(routes.dimensions)
        self.before.resize(self.count)
        link_anchors(self)
        refresh(self)

    cdef Value load(self, const Value* values) noexcept nogil:
        RouteSearch.load(self, values)
        refresh(self)
        return self.total

    cdef void describe(self, Value* values) noexcept nogil:
        """Each quantity's variable is as low as it can be."""
        RouteSearch.describe(self, values)
        for k in range(self.windows.size()):
            stop = &self.routes.stops[k]
            if stop.var != NONE:
                values[stop.var] = self.windows[k].earliest if stop.direction > 0 else -self.windows[k].latest

    cdef void withdraw(self, int node) noexcept nogil:
        while node != NONE and self.after[node] != node:
            self.history.push_back(pair[int, int](node, self.before[node]))
            self.absent.push_back(node)
            take_out(self, node)
            node = max(self.routes.pickups[node], self.routes.deliveries[node])

    cdef void insert(self, int node) noexcept nogil:
        if self.routes.deliveries[node] != NONE:
            insert_pair(self, node, self.routes.deliveries[node])
        elif self.routes.pickups[node] == NONE:
            place(self, node, best_place(self, node))

    cdef void undo(self) noexcept nogil:
        for k in range(<int>self.history.size() - 1, -1, -1):
            if self.history[k].first == self.history[k].second:
                take_out(self, self.history[k].first)
            else:
                put_in(self, self.history[k].first, self.history[k].second)


cdef void link_anchors(Insertions self) noexcept nogil:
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
                and (head == NONE or last != NONE and joins(self, last, node) > joins(self, last, head))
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


cdef bint joins(Insertions self, int node, int successor) noexcept nogil:
    for dimension in range(self.routes.dimensions):
        stops = &self.routes.stops[dimension * self.count]
        if arrival(self, &stops[node], stops[node].earliest, successor) > stops[successor].latest:
            return False
    return True


cdef void refresh(Insertions self) noexcept nogil:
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
            update(self, node, node)


cdef inline Value arrival(Insertions self, const Stop* stop, Value now, int successor) noexcept nogil:
    """Before any wait."""
    return (0 if stop.resets else now) + self.routes.transit(stop, successor)


cdef void update(Insertions self, int first, int last) noexcept nogil:
    """The arcs out of the nodes from `first` to `last` are new."""
    cdef Stop* stops
    cdef Window* windows
    cdef int node, other, walked = 0
    for dimension in range(self.routes.dimensions):
        stops, windows = &self.routes.stops[dimension * self.count], &self.windows[dimension * self.count]
        node = first
        for walked in range(self.count):
            other = self.after[node]
            earliest = max(stops[other].earliest, arrival(self, &stops[node], windows[node].earliest, other))
            if earliest == windows[other].earliest and (walked or first == last):
                break
            windows[other].earliest, node = earliest, other
        self.spent += 2 + walked
        node = last
        for walked in range(self.count):
            other, latest = self.after[node], stops[node].latest
            if not stops[node].resets:
                latest = min(latest, windows[other].latest - self.routes.transit(&stops[node], other))
            if latest == windows[node].latest and (walked or first == last):
                break
            windows[node].latest, node = latest, self.before[node]
        self.spent += 2 + walked


cdef inline bint fits(Insertions self, int node, int before, int after, const Window* now, int stride) noexcept nogil:
    """`now` has the quantities at the node before."""
    for dimension in range(self.routes.dimensions):
        stops, windows = &self.routes.stops[dimension * self.count], &self.windows[dimension * self.count]
        reached = max(stops[node].earliest, arrival(self, &stops[before], now[dimension * stride].earliest, node))
        if reached > stops[node].latest or arrival(self, &stops[node], reached, after) > windows[after].latest:
            return False
    return True


cdef bint drive(Insertions self, int node, int successor) noexcept nogil:
    """Takes `ahead` along an arc, unless that is too late."""
    self.spent += 4 + 2 * self.routes.dimensions
    for dimension in range(self.routes.dimensions):
        stops, now = &self.routes.stops[dimension * self.count], &self.ahead[dimension]
        now.earliest = max(stops[successor].earliest, arrival(self, &stops[node], now.earliest, successor))
        if now.earliest > stops[successor].latest:
            return False
    return True


cdef inline Value detour(Insertions self, int node, int before, int after) noexcept nogil:
    return (
        self.routes.cost(before, node)
        + self.routes.cost(node, after)
        - self.routes.cost(before, after)
        - self.routes.cost(node, node)
    )


cdef void take_out(Insertions self, int node) noexcept nogil:
    cdef int before = self.before[node], after = self.after[node]
    self.total -= detour(self, node, before, after)
    self.after[before], self.before[after] = after, before
    self.after[node] = self.before[node] = node
    update(self, before, before)


cdef void put_in(Insertions self, int node, int before) noexcept nogil:
    cdef int after = self.after[before]
    self.total += detour(self, node, before, after)
    self.after[before] = self.before[after] = node
    self.after[node], self.before[node] = after, before
    update(self, before, node)


cdef void place(Insertions self, int node, int before) noexcept nogil:
    if before == NONE:
        self.absent.push_back(node)
    else:
        put_in(self, node, before)
        self.history.push_back(pair[int, int](node, node))


cdef int best_place(Insertions self, int node) noexcept nogil:
    """NONE if it is best left out."""
    cdef Place best = Place(NONE, 0)
    for other in self.neighbours.data()[node * self.width:node * self.width + min(self.width, NEAR)]:
        if self.after[other] != other:
            try_place(self, node, other, &best)
            try_place(self, node, self.before[other], &best)
    for anchor in self.anchors:
        try_place(self, node, anchor, &best)
        try_place(self, node, self.before[anchor], &best)
    self.spent += 10 + 3 * (NEAR + self.anchors.size())
    if best.before == NONE or best.cost > -FORBIDDEN // 2 and self.routes.cost(node, node) == FORBIDDEN:
        for other in self.stops:
            if self.after[other] != other:
                try_place(self, node, other, &best)
        self.spent += 2 * self.stops.size()
    return best.before


cdef inline void try_place(Insertions self, int node, int before, Place* best) noexcept nogil:
    if self.routes.successors[before] == NONE:
        cost = detour(self, node, before, self.after[before])
        if cost < best.cost and not self.random.chance(BLINK):
            if fits(self, node, before, self.after[before], self.windows.data() + before, self.count):
                best[0] = Place(before, cost)


cdef void insert_pair(Insertions self, int pickup, int delivery) noexcept nogil:
    """From each place for the pickup, drives on along the route to each for the delivery."""
    cdef Place first = Place(NONE, 0), second = Place(NONE, 0)
    cdef bint is_open
    self.spent += 3 * self.count
    for before in range(self.count):
        last, after = pickup, self.after[before]
        if self.routes.successors[before] != NONE or after == before and before != self.anchors[0]:
            continue
        for dimension in range(self.routes.dimensions):
            self.ahead[dimension] = self.windows[dimension * self.count + before]
        opening, is_open = detour(self, pickup, before, after), drive(self, before, pickup)
        while is_open:
            cost = opening + detour(self, delivery, last, after)
            if cost < second.cost and fits(self, delivery, last, after, self.ahead.data(), 1):
                if not self.random.chance(BLINK):
                    first, second = Place(before, opening), Place(last, cost)
            is_open = opening - self.routes.cost(delivery, delivery) < second.cost and self.is_movable(after)
            is_open, last, after = is_open and drive(self, last, after), after, self.after[after]
    place(self, pickup, first.before)
    place(self, delivery, second.before)
