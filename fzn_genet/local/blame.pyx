"""Walks back from a violated part to a decision that can ease it, inverting each node on the way."""
from fzn_genet.core.neurons cimport Activation, Neuron
from fzn_genet.core.types cimport NONE, ceil_div, clamp, floor_div
from fzn_genet.local.network cimport Constraint, Edge

cdef Setting NOTHING = Setting(NONE, 0)


cdef Setting blame(Network net, int part, int* cursor) noexcept nogil:
    """With a cursor that starts at NONE, repeated calls go through a neuron's terms in turn."""
    cdef int node = net.part_info[part].node
    cdef Neuron* neuron = &net.neurons[node]
    if net.constraints[node] == NULL:
        if neuron.activation == Activation.FORBID:
            return trace(net, shift_sum(net, node, way_out(net, neuron), cursor))
        return trace(net, shift_sum(net, node, clamp(neuron.sum, neuron.low, neuron.high) - neuron.sum, cursor))
    return trace(net, (<Constraint>net.constraints[node]).blame(net, part))


cdef Setting trace(Network net, Setting wish) noexcept nogil:
    while wish.var != NONE and not net.is_decision(wish.var):
        net.work += 4
        if net.model.is_fixed(wish.var):
            return NOTHING
        if wish.value == net.values[wish.var]:
            wish.value = another_value(net, wish.var)
        wish = step_back(net, wish.var, clamp(wish.value, net.model.low[wish.var], net.model.high[wish.var]))
    return wish


cdef Value another_value(Network net, Var var) noexcept nogil:
    cdef Value now = net.values[var], value = net.model.sample(var, net.random)
    if value != now:
        return value
    return now + 1 if now < net.model.high[var] else now - 1


cdef Setting step_back(Network net, Var var, Value wanted) noexcept nogil:
    cdef int node = net.definer[var], cursor = NONE
    cdef Neuron* neuron
    cdef Value need
    if node == NONE:
        return net.tested[var]  # to fail the test, this value reads as "any other"
    if net.constraints[node] != NULL:
        return (<Constraint>net.constraints[node]).trace(net, var, wanted)
    neuron = &net.neurons[node]
    if neuron.activation == Activation.SUM:
        need = wanted - neuron.sum
    elif (neuron.activation == Activation.TEST) == (wanted > net.values[var]):
        need = clamp(neuron.sum, neuron.low, neuron.high) - neuron.sum
    else:
        need = way_out(net, neuron)
    return shift_sum(net, node, need, &cursor)


cdef Value way_out(Network net, const Neuron* neuron) noexcept nogil:
    """The change of the sum that leaves the range. An inequality's range is open on one side, so it has one way."""
    cdef Value down = neuron.low - 1 - neuron.sum, up = neuron.high + 1 - neuron.sum
    if neuron.low == neuron.high:
        return down if net.random.bits() & 1 else up
    return down if -down < up else up


cdef Setting shift_sum(Network net, int node, Value need, int* cursor) noexcept nogil:
    """The next term that has room to move the sum the way it must go, and the value that takes it there."""
    cdef int first = net.first_term[node], count = net.first_term[node + 1] - first
    cdef int at = net.random.below(count) if cursor[0] == NONE else cursor[0]
    cdef bint rises
    for tried in range(count if need else 0):
        at = at + 1 if at + 1 < count else 0
        var, coefficient = net.terms[first + at].var, net.terms[first + at].value
        now = net.values[var]
        rises = (need > 0) == (coefficient > 0)
        if now != (net.model.high[var] if rises else net.model.low[var]):
            cursor[0] = at
            net.work += 2 + tried // 2
            step = ceil_div(need, coefficient) if rises else floor_div(need, coefficient)
            return Setting(var, clamp(now + step, net.model.low[var], net.model.high[var]))
    net.work += count // 2
    if count == 1 and net.neurons[node].low == net.neurons[node].high:
        return Setting(net.terms[first].var, net.values[net.terms[first].var])
    return NOTHING


cdef Value suggest(Network net, Var var) noexcept nogil:
    """A breakpoint: a value at which one of the variable's constraints, chosen at random, is tight."""
    cdef int first = net.wiring[var].first_edge, count = net.wiring[var].last_edge - first
    cdef Edge* edge
    cdef Neuron* neuron
    if count == 0:
        return net.values[var]
    edge = &net.edges[first + net.random.below(count)]
    if edge.position != NONE:
        return (<Constraint>net.constraints[edge.node]).suggest(net, edge.position)
    neuron = &net.neurons[edge.node]
    room = neuron.high - neuron.sum if neuron.high - neuron.sum < neuron.sum - neuron.low else neuron.low - neuron.sum
    if edge.coefficient > 0:
        return net.values[var] + floor_div(room, edge.coefficient)
    return net.values[var] + ceil_div(room, edge.coefficient)
