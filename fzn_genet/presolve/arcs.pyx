"""Recognises routes over 0/1 arcs: one into and out of each stop, with precedences that order or load the stops."""
from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.presolve.links cimport Link, group_variables, list_links
from fzn_genet.presolve.quantities cimport Arc, Arcs, key_of, read_links, settle_quantities
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes, Spelling
from fzn_genet.presolve.survey cimport Survey


def find_arcs(Survey survey):
    cdef Model model = survey.model
    cdef map[Var, Arc] arcs  # the depot is NONE
    cdef Routes routes = Routes()
    cdef int stops = find_stops(survey, arcs)
    if stops < 4 or not read_degree_rows(model, arcs, stops):
        return None
    build(survey, routes, arcs, stops, fleet_size(model, arcs, stops))
    return routes


cdef int find_stops(Survey survey, map[Var, Arc]& arcs) noexcept nogil:
    """By the quantity that grows along the most arcs."""
    cdef vector[Link] all, links
    cdef map[Var, Var] leaders
    cdef map[Var, int] sizes, stop_of
    cdef Var largest = NONE
    cdef Var[2] ends
    list_links(survey, all)
    for link in all:
        if link.switch.value and link.gap > 0 and min(link.before, link.after) != NONE:
            links.push_back(link)
    group_variables(links, leaders)
    for link in links:
        sizes[leaders[link.before]] += 1
        largest = leaders[link.before] if sizes[leaders[link.before]] > sizes[largest] else largest
    for link in links:
        ends = [link.before, link.after]
        if leaders[link.before] != largest:
            continue
        for var in ends:
            stop = stop_of[var] if stop_of.count(var) else stop_of.size()
            stop_of[var] = stop
        arcs[link.switch.var] = Arc(stop_of[link.before], stop_of[link.after])
    return stop_of.size()


cdef bint is_plain_sum(Model model, const Row* row) noexcept nogil:
    for i in range(row.arity):
        if model.data(row)[i] != 1 or not model.is_boolean(model.scope(row)[i]):
            return False
    return model.is_true(row.result)


cdef bint read_degree_rows(Model model, map[Var, Arc]& arcs, int stops) noexcept nogil:
    """In a stop's row, the arc that has no precedence goes to or from the depot."""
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
                arcs[other] = Arc(tail, NONE) if 0 <= tail < stops else Arc(NONE, head)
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


cdef void build(Survey survey, Routes routes, map[Var, Arc]& arcs, int stops, int fleet) noexcept nogil:
    """Each vehicle is a copy of the depot."""
    cdef int count = stops + fleet
    cdef map[Var, Value] prices
    cdef Arcs copies
    cdef Arc arc
    routes.allocate(count, Spelling.ARCS)
    routes.variables.assign(count * count, NONE)
    for term in survey.cost_terms:
        prices[term.var] += term.value
    for node in range(stops, count):
        routes.is_anchor[node] = True
        for other in range(stops, count):
            routes.costs[node * count + other] = 0 if other != node or fleet == 1 else FORBIDDEN
    for entry in arcs:
        arc = entry.second
        for tail in range(stops if arc.tail == NONE else arc.tail, count if arc.tail == NONE else arc.tail + 1):
            for head in range(stops if arc.head == NONE else arc.head, count if arc.head == NONE else arc.head + 1):
                routes.variables[tail * count + head] = entry.first
                routes.costs[tail * count + head] = min(prices[entry.first], FORBIDDEN)
                copies[key_of(entry.first, True)].push_back(Arc(tail, head))
    read_links(survey, routes, copies)
    settle_quantities(survey, routes)
