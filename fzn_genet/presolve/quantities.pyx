"""Reads the quantities of routes from precedences that arcs switch on, and works out what all of them imply."""
from libcpp.pair cimport pair

from fzn_genet.core.types cimport NONE, Value
from fzn_genet.model.model cimport Kind
from fzn_genet.presolve.links cimport Link, group_variables, list_links
from fzn_genet.presolve.routes cimport FORBIDDEN, LOOSE, Stop

cdef int MOST_DIMENSIONS = 16


cdef void read_links(Survey survey, Routes routes, Arcs& arcs) noexcept nogil:
    """A group of linked variables is a quantity if each of them goes with one node."""
    cdef vector[Link] all, links
    cdef map[Var, Var] leaders
    cdef map[Var, int] owners, dimension_of
    cdef map[Var, vector[Var]] members
    if not arcs.empty():
        list_links(survey, all)
    for link in all:
        if arcs.count(key_of(link.switch.var, link.switch.value)):
            links.push_back(link)
    group_variables(links, leaders)
    find_owners(links, arcs, owners)
    for owner in owners:
        if members.count(leaders[owner.first]) or 2 * members.size() < MOST_DIMENSIONS:
            members[leaders[owner.first]].resize(routes.count, NONE)
            members[leaders[owner.first]][owner.second] = owner.first
    for group in members:
        dimension_of[group.first] = routes.add_dimension(survey.model, group.second.data(), 1)
        routes.add_dimension(survey.model, group.second.data(), -1)
    for link in links:
        var = max(link.before, link.after)
        if owners.count(var) and dimension_of.count(leaders[var]):
            for arc in arcs[key_of(link.switch.var, link.switch.value)]:
                enter(routes, dimension_of[leaders[var]], arc, link)


cdef void find_owners(vector[Link]& links, Arcs& arcs, map[Var, int]& owners) noexcept nogil:
    """A variable's node is the one that all its arcs have in common."""
    cdef map[Var, Arc] common
    cdef Var[2] ends
    for link in links:
        arc, ends = arcs[key_of(link.switch.var, link.switch.value)][0], [link.before, link.after]
        for var in ends[:2 if min(link.before, link.after) != NONE else 0]:
            known = common[var] if common.count(var) else arc
            common[var] = Arc(shared(known.tail, arc), shared(known.head, arc))
    for entry in common:
        if (entry.second.tail == NONE) != (entry.second.head == NONE):
            owners[entry.first] = max(entry.second.tail, entry.second.head)


cdef inline int shared(int node, Arc arc) noexcept nogil:
    return node if node == arc.tail or node == arc.head else NONE


cdef void enter(Routes routes, int rising, Arc arc, Link link) noexcept nogil:
    """A quantity that falls along the arc is in the next dimension."""
    cdef Stop* stops
    cdef Var tail, head
    cdef int falls
    for falls in range(2):
        stops = &routes.stops[(rising + falls) * routes.count]
        tail, head = (link.after if falls else link.before), (link.before if falls else link.after)
        if stops[arc.tail].var == tail and stops[arc.head].var == head:
            routes.set_transit(rising + falls, arc.tail, arc.head, link.gap)
            stops[arc.tail].resets = tail == NONE


cdef void settle_quantities(Survey survey, Routes routes) noexcept nogil:
    """Keeps those that say something, and finds the depots and the pairs of stops."""
    cdef vector[Stop] stops, labels
    cdef vector[Stop].iterator first
    cdef pair[Value, Value] steps
    for dimension in range(routes.dimensions):
        first = routes.stops.begin() + dimension * routes.count
        steps = range_of_steps(routes, dimension)
        if steps.second > 0:
            stops.insert(stops.end(), first, first + routes.count)
        elif steps.first == 0 == steps.second:  # such as the number of the vehicle
            labels.insert(labels.end(), first, first + routes.count)
    growing = stops.size() // routes.count
    stops.insert(stops.end(), labels.begin(), labels.end())
    routes.stops, routes.dimensions = stops, stops.size() // routes.count
    if growing:
        find_depots(survey, routes, growing)
        find_pairs(survey, routes, growing)


cdef pair[Value, Value] range_of_steps(Routes routes, int dimension) noexcept nogil:
    """An equality was entered in both directions, and the one in which the quantity only falls says nothing useful."""
    cdef Value least = -LOOSE, most = LOOSE
    for node in range(routes.count):
        stop = &routes.stops[dimension * routes.count + node]
        for successor in range(0 if stop.resets else 1 if stop.transits == NONE else routes.count):
            step = routes.transit(stop, successor)
            if step != LOOSE and stop.earliest < stop.latest:
                least, most = min(least, step), max(most, step)
    return pair[Value, Value](least, most)


cdef void find_depots(Survey survey, Routes routes, int growing) noexcept nogil:
    """No quantity passes through a depot. If there is none, a node at a fixed time is the start."""
    cdef int start = NONE, depots = 0, breaks
    for node in range(routes.count):
        breaks = 0
        for dimension in range(growing):
            breaks += is_break(routes, dimension, node)
        routes.is_anchor[node] |= breaks == growing and routes.cost(node, node) >= FORBIDDEN
        depots += routes.is_anchor[node]
        start = node if start == NONE and routes.stops[node].earliest == routes.stops[node].latest else start
    if not depots and start != NONE and routes.cost(start, start) >= FORBIDDEN:
        routes.is_anchor[start] = True


cdef bint is_break(Routes routes, int dimension, int node) noexcept nogil:
    cdef Stop* stops = &routes.stops[dimension * routes.count]
    for other in range(0 if stops[node].resets else routes.count):
        if routes.transit(&stops[other], node) != LOOSE:
            return False
    return True


cdef void find_pairs(Survey survey, Routes routes, int growing) noexcept nogil:
    """Two stops, one of which must be later than the other, that share a label or the only route."""
    cdef map[Var, int] place_of
    cdef int count = routes.count, fleet = 0, first, second
    cdef bint is_together
    for node in range(count):
        fleet += routes.is_anchor[node] != 0 and routes.successors[node] == NONE
    for place in range(growing * count):
        if not routes.is_anchor[place % count]:
            place_of[routes.stops[place].var] = place
    for index in range(survey.model.rows.size() if fleet else 0):
        row = &survey.model.rows[index]
        scope, data = survey.model.scope(row), survey.model.data(row)
        if row.kind != Kind.AT_MOST or row.arity != 2 or not survey.model.is_true(row.result) or row.constant > 0:
            continue
        if not (place_of.count(scope[0]) and place_of.count(scope[1]) and data[0] == -data[1]):
            continue
        first, second = place_of[scope[0]], place_of[scope[1]]
        if first // count != second // count:
            continue
        if data[0] * routes.stops[first].direction < 0:
            first, second = second, first
        first, second, is_together = first % count, second % count, fleet == 1
        for label in range(growing, routes.dimensions):
            is_together |= routes.stops[label * count + first].var == routes.stops[label * count + second].var
        if is_together and is_single(routes, first) and is_single(routes, second):
            routes.deliveries[first], routes.pickups[second] = second, first


cdef inline bint is_single(Routes routes, int node) noexcept nogil:
    return routes.pickups[node] == NONE and routes.deliveries[node] == NONE
