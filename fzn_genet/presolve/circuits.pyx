"""Recognises routes over successors or predecessors, or both, and the cost of their arcs."""
from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var, Wide, magnitude
from fzn_genet.model.model cimport Kind, Row
from fzn_genet.presolve.look_aheads cimport read_look_aheads
from fzn_genet.presolve.quantities cimport Arc, Arcs, key_of, read_links, settle_quantities
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes, Spelling
from fzn_genet.presolve.survey cimport Survey

cdef int FEWEST_NODES = 5


def find_circuit(Survey survey):
    cdef Routes routes = Routes()
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if (row.kind == Kind.CIRCUIT or row.kind == Kind.SUBCIRCUIT) and FEWEST_NODES <= row.arity <= 8000:
            with nogil:
                is_priced = read_circuit(survey, row, routes)
            if is_priced:
                return routes
    return None


cdef bint read_circuit(Survey survey, const Row* row, Routes routes) noexcept nogil:
    """Returns whether terms of the cost, or failing those transit times, price its arcs."""
    cdef Var* scope = survey.model.scope(row)
    cdef int count = row.arity
    cdef vector[Var] predecessors
    cdef Arcs arcs
    routes.allocate(count, Spelling.SUCCESSORS)
    routes.variables.assign(scope, scope + count)
    routes.first = row.constant
    for node in range(count):
        for successor in range(count):
            if survey.model.contains(scope[node], routes.first + successor):
                routes.costs[node * count + successor] = 0
        if survey.model.is_fixed(scope[node]):
            successor = routes.successors[node] = survey.model.low[scope[node]] - routes.first
            routes.is_anchor[node] = routes.is_anchor[successor] = successor != node
    find_predecessors(survey, routes, predecessors)
    forwards = add_costs(survey, routes, routes.variables, False)
    backwards = add_costs(survey, routes, predecessors, True)
    if forwards == NONE or backwards == NONE:
        return False
    read_look_aheads(survey, routes, predecessors)
    list_tests(survey, routes, arcs)
    read_links(survey, routes, arcs)
    settle_quantities(survey, routes)
    return forwards + backwards > 0 or price_by_transits(routes)


cdef void find_predecessors(Survey survey, Routes routes, vector[Var]& predecessors) noexcept nogil:
    cdef int matched
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if row.kind != Kind.INVERSE or row.arity != 2 * routes.count:
            continue
        for side in range(2 if survey.model.data(row)[0] == routes.first == survey.model.data(row)[1] else 0):
            own, matched = survey.model.scope(row) + side * routes.count, 0
            for node in range(routes.count):
                matched += own[node] == routes.variables[node] or routes.successors[node] != NONE
            if matched == routes.count:
                other = survey.model.scope(row) + (1 - side) * routes.count
                predecessors.assign(other, other + routes.count)


cdef int add_costs(Survey survey, Routes routes, vector[Var]& neighbours, bint backwards) noexcept nogil:
    """Returns how many terms of the cost follow from one of these variables, or NONE if they are too large."""
    cdef map[Var, int] node_of
    cdef int count = routes.count, priced = 0
    cdef Wide cost
    for node in range(neighbours.size()):
        node_of[neighbours[node]] = node
    for term in survey.cost_terms:
        source = survey.source_of(term.var)
        if not node_of.count(source) or survey.model.is_fixed(source):
            continue
        own, priced = node_of[source], priced + 1
        for other in range(count):
            arc = other * count + own if backwards else own * count + other
            if routes.costs[arc] < FORBIDDEN and survey.model.contains(source, routes.first + other):
                cost = routes.costs[arc] + <Wide>term.value * survey.value_at(term.var, source, routes.first + other)
                if magnitude(cost) > FORBIDDEN // (4 * count):
                    return NONE
                routes.costs[arc] = <Value>cost
    return priced


cdef void list_tests(Survey survey, Routes routes, Arcs& arcs) noexcept nogil:
    """The Booleans for `successor[i] = j`."""
    for node in range(routes.count):
        var = routes.variables[node]
        for index in survey.occurrences.of(var)[:survey.occurrences.count(var)]:
            row = &survey.model.rows[index]
            if row.kind == Kind.EQUAL and row.arity == 1 and 0 <= row.constant - routes.first < routes.count:
                arcs[key_of(row.result, True)].push_back(Arc(node, row.constant - routes.first))


cdef bint price_by_transits(Routes routes) noexcept nogil:
    cdef bint is_priced = False
    for k in range(routes.stops.size()):
        stop, node = &routes.stops[k], k % routes.count
        for successor in range(routes.count if stop.transits != NONE and not stop.resets else 0):
            transit, arc = routes.transit(stop, successor), node * routes.count + successor
            if 0 < transit < FORBIDDEN // (4 * routes.stops.size()) and routes.costs[arc] < FORBIDDEN:
                routes.costs[arc], is_priced = routes.costs[arc] + transit, True
    return is_priced
