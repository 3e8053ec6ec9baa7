"""What the route searches share: near neighbours, and translating a cycle to and from the model's variables."""
from libcpp.algorithm cimport lower_bound, partial_sort
from libcpp.pair cimport pair

from fzn_genet.core.types cimport NONE
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN, Spelling


cdef class RouteSearch(Specialist):
    def __init__(self, Routes routes, Model model, Plan plan, seed, int width):
        cdef vector[pair[Value, int]] by_cost
        quantities = {stop.var for stop in routes.stops if stop.var != NONE and not model.is_fixed(stop.var)}
        super().__init__(
            model, plan, seed, sorted({var for var in routes.variables if var != NONE}), sorted(quantities)
        )
        self.routes, self.width = routes, min(width, routes.count - 1)
        with nogil:
            for node in range(routes.count):
                self.after.push_back(node)
                by_cost.clear()
                for other in range(routes.count):
                    cost = min(routes.cost(node, other), routes.cost(other, node))
                    by_cost.push_back(
                        pair[Value, int](
                            4 * FORBIDDEN if other == node else cost + FORBIDDEN * routes.is_anchor[other], other
                        )
                    )
                partial_sort(by_cost.begin(), by_cost.begin() + self.width, by_cost.end())
                for k in range(self.width):
                    self.neighbours.push_back(by_cost[k].second)
                if by_cost[2].first < FORBIDDEN // 2:
                    self.typical_arc += (
                        by_cost[2].first if by_cost[2].first > 0 else 1 - by_cost[2].first
                    ) / <double>routes.count
            self.typical_arc = max(self.typical_arc, 1.0)

    cdef Value length(self) noexcept nogil:
        cdef Value total = 0
        for node in range(self.routes.count):
            total += self.routes.cost(node, self.after[node])
        return total

    cdef void describe(self, Value* values) noexcept nogil:
        cdef int count = self.routes.count, node = self.routes.start
        for var in self.chosen_arcs:
            values[var] = 0
        self.chosen_arcs.clear()
        for k in range(self.routes.variables.size() if self.routes.spelling != Spelling.ARCS else count):
            if self.routes.spelling == Spelling.SUCCESSORS:
                values[self.routes.variables[k]] = self.routes.first + self.after[k]
            elif self.routes.spelling == Spelling.POSITIONS:
                node = self.after[node]
                values[self.routes.variables[k]] = self.routes.labels[min(node, <int>self.routes.labels.size() - 1)]
            elif self.routes.variables[k * count + self.after[k]] != NONE:
                self.chosen_arcs.push_back(self.routes.variables[k * count + self.after[k]])
                values[self.chosen_arcs.back()] = 1

    cdef Value load(self, const Value* values) noexcept nogil:
        if self.routes.spelling == Spelling.ARCS:
            load_arcs(self, values)
        elif self.routes.spelling == Spelling.POSITIONS:
            load_positions(self, values)
        else:
            for node in range(self.routes.count):
                self.after[node] = values[self.routes.variables[node]] - self.routes.first
        return self.length()


cdef void load_positions(RouteSearch self, const Value* values) noexcept nogil:
    cdef vector[Value]* labels = &self.routes.labels
    cdef vector[int] order
    for var in self.routes.variables:
        order.push_back(lower_bound(labels.begin(), labels.end(), values[var]) - labels.begin())
    order.resize(self.routes.count, self.routes.start)
    for k in range(order.size()):
        self.after[order[k]] = order[(k + 1) % order.size()]


cdef void load_arcs(RouteSearch self, const Value* values) noexcept nogil:
    """Strings the routes together through the copies of the depot, which are the last nodes."""
    cdef int count = self.routes.count, stops = 0, depot, node
    while not self.routes.is_anchor[stops]:
        stops += 1
    for depot in range(stops, count):
        self.after[depot] = depot + 1 if depot + 1 < count else stops
    depot = stops
    for first in range(stops):
        if depot == count or not is_chosen(self, values, stops, first):
            continue
        end, node = self.after[depot], first
        self.after[depot] = first
        for _ in range(stops):
            self.after[node] = end
            for other in range(stops):
                if is_chosen(self, values, node, other):
                    self.after[node] = other
            if self.after[node] == end:
                break
            node = self.after[node]
        depot += 1


cdef inline bint is_chosen(RouteSearch self, const Value* values, int tail, int head) noexcept nogil:
    cdef Var var = self.routes.variables[tail * self.routes.count + head]
    return var != NONE and values[var]
