"""Recognises routes over 0/1 arcs: one arc into and out of each stop, and big-M rows that order or load the stops."""
from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, absolute
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes, Spelling, Stop
from fzn_genet.presolve.survey cimport Survey

cdef struct Arc:
    int tail, head  # NONE for the depot
    Value step


def find_arcs(Survey survey):
    cdef Model model = survey.model
    cdef map[Var, Arc] arcs
    cdef vector[Var] loads
    cdef Routes routes = Routes()
    read_big_m_rows(model, arcs, loads)
    if loads.size() < 4 or not read_degree_rows(model, arcs, loads.size()):
        return None
    build(survey, routes, arcs, loads, fleet_size(model, arcs, loads.size()))
    return routes


cdef void read_big_m_rows(Model model, map[Var, Arc]& arcs, vector[Var]& loads) noexcept nogil:
    """u[i] - u[j] + M * x <= c."""
    cdef map[Var, int] stop_of
    cdef Var[2] ends
    cdef Var switch
    cdef Value step = 0
    for index in range(model.rows.size()):
        row = &model.rows[index]
        if row.kind != Kind.AT_MOST or row.arity != 3 or not model.is_true(row.result):
            continue
        switch = ends[0] = ends[1] = NONE
        for i in range(3):
            var, coefficient = model.scope(row)[i], model.data(row)[i]
            if model.is_boolean(var) and coefficient > 1:
                switch, step = var, coefficient - row.constant
            elif absolute(coefficient) == 1:
                ends[coefficient < 0] = var
        if min(switch, min(ends[0], ends[1])) == NONE:
            continue
        for var in ends:
            if not stop_of.count(var):
                stop_of[var] = loads.size()
                loads.push_back(var)
        arcs[switch] = Arc(stop_of[ends[0]], stop_of[ends[1]], step)


cdef bint is_plain_sum(Model model, const Row* row) noexcept nogil:
    for i in range(row.arity):
        if model.data(row)[i] != 1 or not model.is_boolean(model.scope(row)[i]):
            return False
    return model.is_true(row.result)


cdef bint read_degree_rows(Model model, map[Var, Arc]& arcs, int stops) noexcept nogil:
    """In a stop's row, the arc that has no big-M row goes to or from the depot."""
    cdef int found = 0, tail, head, unknown
    cdef Var other = NONE
    for index in range(model.rows.size()):
        row = &model.rows[index]
        if row.kind != Kind.EQUAL or row.constant != 1 or not is_plain_sum(model, row):
            continue
        tail, head, unknown = NONE, NONE, 0
        for var in model.scope(row)[:row.arity]:
            if arcs.count(var):
                tail = arcs[var].tail if tail == NONE or tail == arcs[var].tail else stops
                head = arcs[var].head if head == NONE or head == arcs[var].head else stops
            else:
                other, unknown = var, unknown + 1
        if unknown <= 1 and (0 <= tail < stops) != (0 <= head < stops):
            found += 1
            if unknown:
                arcs[other] = Arc(tail, NONE, 0) if 0 <= tail < stops else Arc(NONE, head, 0)
    return found >= 2 * stops


cdef int fleet_size(Model model, map[Var, Arc]& arcs, int stops) noexcept nogil:
    cdef Value fleet = stops
    cdef int leaving = 0, inside
    for entry in arcs:
        leaving += entry.second.tail == NONE
    for index in range(model.rows.size()):
        row, inside = &model.rows[index], 0
        for var in model.scope(row)[:row.arity if row.kind <= Kind.EQUAL and is_plain_sum(model, row) else 0]:
            inside += arcs.count(var) > 0 and arcs[var].tail == NONE
        if inside == leaving > 0:
            fleet = min(fleet, max(row.constant, 1))
    return fleet


cdef void build(Survey survey, Routes routes, map[Var, Arc]& arcs, vector[Var]& loads, int fleet) noexcept nogil:
    """Each vehicle is a copy of the depot."""
    cdef int stops = loads.size(), count = stops + fleet
    cdef map[Var, Value] prices
    cdef Arc arc
    routes.allocate(count, Spelling.ARCS)
    routes.variables.assign(count * count, NONE)
    routes.transits.assign(stops * count, 0)
    routes.dimensions = 1
    for term in survey.cost_terms:
        prices[term.var] += term.value
    for node in range(stops):
        routes.stops.push_back(
            Stop(survey.model.low[loads[node]], survey.model.high[loads[node]], 0, node * count, False, loads[node], 1)
        )
    for node in range(stops, count):
        routes.stops.push_back(Stop(-LIMIT, LIMIT, 0, NONE, True, NONE, 1))
        routes.is_anchor[node] = True
        for other in range(stops, count):
            routes.costs[node * count + other] = 0 if other != node or fleet == 1 else FORBIDDEN
    for entry in arcs:
        arc = entry.second
        for tail in range(stops if arc.tail == NONE else arc.tail, count if arc.tail == NONE else arc.tail + 1):
            for head in range(stops if arc.head == NONE else arc.head, count if arc.head == NONE else arc.head + 1):
                routes.variables[tail * count + head] = entry.first
                routes.costs[tail * count + head] = min(prices[entry.first], FORBIDDEN)
        if arc.tail != NONE and arc.head != NONE:
            routes.transits[arc.tail * count + arc.head] = arc.step
