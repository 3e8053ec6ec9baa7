"""Prices up to 64 moves in one pass over the network, and changes nothing.

Each move has a lane. What flows along an edge is a vector of changes with a mask of those that are not zero, so a
whole domain costs one vector loop per neuron, and moves that share little cost no more than they would alone.
"""
from cython cimport final
from libc.string cimport memset

from fzn_genet.core.bits cimport bit, take_lowest
from fzn_genet.core.neurons cimport (
    Neuron, activate_lanes, add_scaled, charge_lanes, neuron_output, neuron_violation
)
from fzn_genet.core.types cimport NONE, clamp, excess
from fzn_genet.local.network cimport Constraint, Edge, Function, Wiring


cdef inline bint is_dense(uint64_t mask) noexcept nogil:
    """Whether more than three moves are concerned, so that a vector loop pays."""
    for _ in range(3):
        mask &= mask - 1
    return mask != 0


@final
cdef class Batch:
    def __init__(self, Network net):
        self.net = net
        self.arrivals.resize(net.neurons.size(), Arrival(NULL, 0, NONE))

    cdef void put(self, int lane, Var var, Value value) noexcept nogil:
        cdef Lanes* lanes = self.net.lanes[var]
        cdef Value delta = value - self.net.values[var]
        if lanes == NULL:
            if not delta:
                return
            lanes = self.net.lanes[var] = self.borrow()
            self.changed.push_back(var)
        lanes.delta[lane] = delta
        lanes.mask = lanes.mask | bit(lane) if delta else lanes.mask & ~bit(lane)

    cdef void price(self, int width, int keeper) noexcept nogil:
        cdef Var cost = self.net.model.cost
        self.width, self.keeper = min((width + 7) & ~7, LANES), keeper
        memset(self.prices, 0, self.width * sizeof(double))
        for i in range(self.changed.size()):
            self.spread(self.changed[i])
        while self.net.pending_count:
            node = self.net.next_pending()
            if self.net.constraints[node] == NULL:
                self.price_neuron(node)
            elif (<Constraint>self.net.constraints[node]).is_function:
                self.price_function(node)
            else:
                self.replay(node)
            self.arrivals[node] = Arrival(NULL, 0, NONE)
        if cost != NONE and self.net.lanes[cost] != NULL:
            for lane in range(width):
                self.prices[lane] += self.net.pressure * self.net.lanes[cost].delta[lane]
        for var in self.changed:
            self.release(self.net.lanes[var])
            self.net.lanes[var] = NULL
        self.net.work += 10 + width + 2 * self.changed.size()
        self.changed.clear()
        self.inputs.clear()

    cdef Lanes* borrow(self) noexcept nogil:
        if self.spare.empty():
            self.pool.resize(self.pool.size() + 1)
            return &self.pool.back()
        lanes = self.spare.back()
        self.spare.pop_back()
        return lanes

    cdef void release(self, Lanes* lanes) noexcept nogil:
        if is_dense(lanes.mask):
            memset(lanes.delta, 0, self.width * sizeof(Value))
            lanes.mask = 0
        while lanes.mask:
            lanes.delta[take_lowest(&lanes.mask)] = 0
        self.spare.push_back(lanes)

    cdef void spread(self, Var var) noexcept nogil:
        """Passes a variable's changes on to the nodes that read it."""
        cdef Lanes* lanes = self.net.lanes[var]
        cdef Wiring wiring = self.net.wiring[var]
        cdef bint dense = is_dense(lanes.mask)
        cdef Arrival* arrival
        cdef Edge* edge
        cdef uint64_t mask
        cdef Value follower = wiring.follower
        self.net.work += (wiring.last_edge - wiring.first_edge) * (2 + dense * self.width // 16)
        for i in range(wiring.first_edge, wiring.last_edge):
            edge = &self.net.edges[i]
            if edge.node == self.keeper:
                continue
            arrival = &self.arrivals[edge.node]
            self.net.wake(edge.node)
            if edge.position != NONE:
                arrival.mask |= lanes.mask
                self.inputs.push_back(Input(edge.position, arrival.inputs, lanes))
                arrival.inputs = self.inputs.size() - 1
                continue
            if arrival.sums == NULL:
                arrival.sums = self.borrow()
            mask = lanes.mask
            arrival.sums.mask |= mask
            if dense:
                add_scaled(arrival.sums.delta, lanes.delta, edge.coefficient, self.width)
            while mask and not dense:
                lane = take_lowest(&mask)
                arrival.sums.delta[lane] += edge.coefficient * lanes.delta[lane]
        while follower != NONE:
            self.net.wake(follower)
            self.arrivals[follower].mask |= lanes.mask
            follower = self.net.next_follower[follower]
        if wiring.tests != NONE:
            self.spread_tests(var)

    cdef void spread_tests(self, Var var) noexcept nogil:
        cdef Lanes* lanes = self.net.lanes[var]
        cdef Var* tests = &self.net.tests[self.net.wiring[var].tests] + self.net.values[var] - self.net.model.low[var]
        cdef uint64_t mask = lanes.mask
        cdef size_t first = self.changed.size()
        while mask:
            lane = take_lowest(&mask)
            if tests[0] != NONE:
                self.put(lane, tests[0], 0)
            if tests[lanes.delta[lane]] != NONE:
                self.put(lane, tests[lanes.delta[lane]], 1)
        for i in range(first, self.changed.size()):
            self.spread(self.changed[i])

    cdef void price_neuron(self, int node) noexcept nogil:
        cdef Neuron* neuron = &self.net.neurons[node]
        cdef Lanes* lanes = self.arrivals[node].sums
        cdef bint dense = is_dense(lanes.mask)
        cdef uint64_t mask = lanes.mask
        cdef double weight = self.net.parts[neuron.part].weight if neuron.part != NONE else 0
        self.net.work += 3 + dense * self.width // 8
        if weight and dense:
            charge_lanes(neuron[0], weight, lanes.delta, self.prices, self.width)
        while weight and mask and not dense:
            lane = take_lowest(&mask)
            violation = neuron_violation(neuron, neuron.sum + lanes.delta[lane])
            self.prices[lane] += weight * (violation - self.net.parts[neuron.part].violation)
        if neuron.output != NONE:
            mask = lanes.mask
            if dense:
                lanes.mask = activate_lanes(neuron[0], lanes.delta, self.width)
            while mask and not dense:
                lane = take_lowest(&mask)
                lanes.delta[lane] = (
                    neuron_output(neuron, neuron.sum + lanes.delta[lane]) - self.net.values[neuron.output]
                )
                if not lanes.delta[lane]:
                    lanes.mask &= ~bit(lane)
        if neuron.output == NONE or not lanes.mask:
            self.release(lanes)
        else:
            self.net.lanes[neuron.output] = lanes
            self.changed.push_back(neuron.output)
            self.spread(neuron.output)

    cdef void price_function(self, int node) noexcept nogil:
        cdef Var output = (<Function>self.net.constraints[node]).output
        cdef Value low = self.net.model.low[output], high = self.net.model.high[output], value
        cdef int part = self.net.wiring[output].part
        cdef uint64_t mask = self.arrivals[node].mask
        while mask:
            lane = self.net.lane = take_lowest(&mask)
            value = (<Function>self.net.constraints[node]).compute(self.net)
            if part != NONE:
                worse = excess(value, low, high) - self.net.parts[part].violation
                self.prices[lane] += self.net.parts[part].weight * worse
            self.put(lane, output, clamp(value, low, high))
            self.net.work += 1
        self.net.lane = NONE
        if self.net.lanes[output] != NULL:
            self.spread(output)

    cdef void replay(self, int node) noexcept nogil:
        """Asks the constraint for its short cut, or else plays each move through it alone and takes it back."""
        cdef uint64_t mask = self.arrivals[node].mask
        cdef size_t first_output = self.changed.size()
        cdef Input first = self.inputs[self.arrivals[node].inputs]
        cdef bint unsettled
        constraint = self.net.constraints[node]
        if first.next == NONE and (<Constraint>constraint).price(self.net, first.position, first.lanes, self.prices):
            return
        mark = self.net.mark()
        while mask:
            lane = self.net.lane = take_lowest(&mask)
            unsettled, index = False, self.arrivals[node].inputs
            while index != NONE:
                delta, position = self.inputs[index].lanes.delta[lane], self.inputs[index].position
                if delta:
                    old = self.net.values[(<Constraint>constraint).scope[position]]
                    unsettled |= (<Constraint>constraint).change(self.net, position, old, old + delta)
                    self.net.work += 3
                index = self.inputs[index].next
            if unsettled:
                (<Constraint>constraint).evaluate(self.net)
            self.prices[lane] += self.net.penalty - mark.penalty
            self.net.undo(mark)
            for setting in self.net.captured:
                self.put(lane, setting.var, setting.value)
            self.net.captured.clear()
        self.net.lane = NONE
        for i in range(first_output, self.changed.size()):
            self.spread(self.changed[i])
