"""Recognises routes over successors or predecessors, with the loads and times that build up along them."""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.map cimport map

from fzn_genet.core.random cimport scramble
from fzn_genet.core.types cimport NONE, Wide, absolute, magnitude
from fzn_genet.model.model cimport Kind, Row, is_linear
from fzn_genet.presolve.plan cimport coefficient_of
from fzn_genet.presolve.survey cimport Survey

cdef int FEWEST_NODES = 5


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


def find_circuit(Survey survey):
    cdef Routes routes = Routes()
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if (row.kind == Kind.CIRCUIT or row.kind == Kind.SUBCIRCUIT) and FEWEST_NODES <= row.arity <= 8000:
            with nogil:
                priced = read_circuit(survey, row, routes)
            if priced:
                return routes
    return None


cdef int read_circuit(Survey survey, const Row* row, Routes routes) noexcept nogil:
    """Returns how many terms of the cost, or failing those how many transit times, price its arcs."""
    cdef Var* scope = survey.model.scope(row)
    cdef map[Var, int] node_of
    cdef int count = row.arity, priced = 0
    cdef Wide cost
    routes.allocate(count, SUCCESSORS)
    routes.variables.assign(scope, scope + count)
    routes.first = row.constant
    for node in range(count):
        node_of[scope[node]] = node
        for successor in range(count):
            if survey.model.contains(scope[node], routes.first + successor):
                routes.costs[node * count + successor] = 0
        if survey.model.is_fixed(scope[node]):
            successor = routes.successors[node] = survey.model.low[scope[node]] - routes.first
            routes.is_anchor[node] = routes.is_anchor[successor] = successor != node
    for term in survey.cost_terms:
        source = survey.source_of(term.var)
        if node_of.count(source) and not survey.model.is_fixed(source):
            priced += 1
            for arc in range(node_of[source] * count, (node_of[source] + 1) * count):
                if routes.costs[arc] < FORBIDDEN:
                    cost = routes.costs[arc] + <Wide>term.value * survey.value_at(
                        term.var, source, routes.first + arc % count
                    )
                    if magnitude(cost) > FORBIDDEN // (4 * count):
                        return 0
                    routes.costs[arc] = <Value>cost
    read_dimensions(survey, routes)
    for node in range(count if not priced else 0):
        for dimension in range(routes.dimensions):
            stop = routes.stops[dimension * count + node]
            for successor in range(count if stop.transits != NONE else 0):
                routes.costs[node * count + successor] += routes.transits[stop.transits + successor]
    return priced or routes.transits.size()


cdef void read_dimensions(Survey survey, Routes routes) noexcept nogil:
    """A quantity is an array q with `q[successor[i]]` tied to `q[i]`. Over predecessors it falls, so it is negated."""
    cdef map[uint64_t, int] dimension_of
    cdef uint64_t key
    cdef Row* element
    cdef Stop stop
    cdef int sign
    routes.dimensions = 0
    routes.stops.clear()
    routes.transits.clear()
    for node in range(routes.count):
        successor = routes.variables[node]
        for index in survey.occurrences.of(successor)[:survey.occurrences.count(successor)]:
            element = &survey.model.rows[index]
            entries = survey.model.scope(element) + 1
            if element.kind != Kind.ELEMENT or element.width or element.arity != routes.count + 1:
                continue
            if survey.model.scope(element)[0] != successor or element.constant != routes.first:
                continue
            sign = read_step(survey, routes, node, element, &stop)
            key = 0
            for var in entries[:routes.count]:
                key = scramble(key + var)
            for direction in range(-1, 2, 2):
                if sign == direction or sign == 2:
                    if not dimension_of.count(key + direction):
                        dimension_of[key + direction] = add_dimension(survey, routes, entries, direction)
                    set_step(
                        routes, &routes.stops[dimension_of[key + direction] * routes.count + node], stop, direction
                    )
    drop_idle_dimensions(routes)
    for node in range(routes.count if routes.dimensions else 0):
        if routes.stops[node].resets and routes.cost(node, node) == FORBIDDEN:
            routes.is_anchor[node] = True


cdef int add_dimension(Survey survey, Routes routes, const Var* entries, int direction) noexcept nogil:
    for var in entries[:routes.count]:
        low, high = direction * survey.model.low[var], direction * survey.model.high[var]
        routes.stops.push_back(Stop(min(low, high), max(low, high), 0, NONE, True, var, direction))
    routes.dimensions += 1
    return routes.dimensions - 1


cdef void set_step(Routes routes, Stop* stop, Stop found, int direction) noexcept nogil:
    stop.step, stop.transits, stop.resets = direction * found.step, found.transits, False
    if direction < 0 and found.transits != NONE:
        stop.transits = routes.transits.size()
        for successor in range(routes.count):
            routes.transits.push_back(-routes.transits[found.transits + successor])


cdef void drop_idle_dimensions(Routes routes) noexcept nogil:
    """An equality was entered in both directions; the one in which the quantity only falls says nothing useful.
    A quantity that never starts afresh cannot build up round a cycle."""
    cdef int kept = 0
    cdef Value growth
    cdef bint resets
    for dimension in range(routes.dimensions):
        growth, resets = 0, False
        for node in range(routes.count):
            stop = routes.stops[kept * routes.count + node] = routes.stops[dimension * routes.count + node]
            growth += stop.step + (
                0 if stop.transits == NONE else routes.transits[stop.transits + (node + 1) % routes.count]
            )
            resets |= stop.resets
        kept += resets and growth >= 0
    routes.dimensions = kept
    routes.stops.resize(kept * routes.count)


cdef int read_step(Survey survey, Routes routes, int node, const Row* element, Stop* stop) noexcept nogil:
    """Finds `q[successor] - q[node] = step`. Returns 1 if it is `>=`, -1 if `<=`, 2 if `=`, and 0 if there is none."""
    cdef Var ahead = element.result, own = survey.model.scope(element)[1 + node], successor = routes.variables[node]
    cdef Row* row
    cdef Value sign
    stop.step, stop.transits = 0, NONE
    if ahead == own or survey.model.is_fixed(ahead) and survey.model.is_fixed(own):
        stop.step = survey.model.low[ahead] - survey.model.low[own]
        return 2
    for index in survey.occurrences.of(ahead)[:survey.occurrences.count(ahead)]:
        row = &survey.model.rows[index]
        if not is_linear(row) or not survey.model.is_true(row.result) or row.arity > 4:
            continue
        sign = coefficient_of(survey.model, row, ahead)
        if absolute(sign) != 1 or coefficient_of(survey.model, row, own) != -sign and not survey.model.is_fixed(own):
            continue
        if add_transits(survey, routes, row, ahead, own, successor, stop):
            stop.step = sign * row.constant - (survey.model.low[own] if survey.model.is_fixed(own) else 0)
            return 2 if row.kind == Kind.EQUAL else -sign
    return 0


cdef bint add_transits(
    Survey survey, Routes routes, const Row* row, Var ahead, Var own, Var successor, Stop* stop
) noexcept nogil:
    """The row's other terms must follow from the successor."""
    cdef Value sign = coefficient_of(survey.model, row, ahead)
    for var in survey.model.scope(row)[:row.arity]:
        if var != ahead and var != own and survey.source_of(var) != successor:
            return False
    for i in range(row.arity):
        var = survey.model.scope(row)[i]
        if var == ahead or var == own:
            continue
        if stop.transits == NONE:
            stop.transits = routes.transits.size()
            routes.transits.resize(stop.transits + routes.count)
        for node in range(routes.count):
            if survey.model.contains(successor, routes.first + node):
                routes.transits[stop.transits + node] -= (
                    sign * survey.model.data(row)[i] * survey.value_at(var, successor, routes.first + node)
                )
    return True
