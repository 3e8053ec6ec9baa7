"""The EGENET network: decisions, the variables that follow from them, and weighted violations.

A change runs forward through the nodes in their order. Every write goes on a trail, so trying a move costs one pass
and a short loop to take it back. A defined variable never leaves its bounds: it is clamped, and a part is charged.
"""
from cython cimport final
from libc.math cimport sqrt

from fzn_genet.core.bits cimport lowest_bit
from fzn_genet.core.neurons cimport neuron_output, neuron_violation
from fzn_genet.core.types cimport clamp, excess

cdef int NO_NODE = 2147483647


cdef class Constraint:
    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        return True

    cdef void evaluate(self, Network net) noexcept nogil:
        pass

    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil:
        return False

    cdef void reweigh(self, Network net, int part, double increase) noexcept nogil:
        pass

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        var = self.scope[net.random.below(self.scope.size())]
        return Setting(var, net.values[var])

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        return Constraint.blame(self, net, NONE)

    cdef Value suggest(self, Network net, int position) noexcept nogil:
        return net.values[self.scope[position]]

    cdef bint keep(self, Network net, int position, Value value, int variant, Move& move) noexcept nogil:
        move.push_back(Setting(self.scope[position], value))
        return False

    cdef void arrange(self, Network net, Move& move) noexcept nogil:
        pass


cdef class Function(Constraint):
    def __cinit__(self):
        self.is_function = True

    cdef Value compute(self, Network net) noexcept nogil:
        return 0

    cdef void evaluate(self, Network net) noexcept nogil:
        net.define(self.output, self.compute(net))

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        return self.trace(net, self.output, net.values[self.output])  # its value is the bound that it overshoots

    cdef void attach(self, Network net, Var output, bint may_leave_bounds, int watched=NONE):
        self.output = output
        net.add(self, watched)
        net.claim(output, may_leave_bounds, sqrt(1 + <double>(net.model.high[output] - net.model.low[output])))
        self.evaluate(net)


@final
cdef class Network:
    def __init__(self, Model model, Random random):
        self.model, self.random, self.owned, self.shared = model, random, [], {}
        self.first_goal = self.first_pending = NO_NODE
        self.keeper = self.lane = NONE
        self.first_term.push_back(0)
        with nogil:
            self.new_variable(0, 0)

    cdef Var new_variable(self, Value low, Value high) noexcept nogil:
        var = self.model.new_variable(low, high)
        for new in range(self.values.size(), var + 1):
            self.values.push_back(self.model.nearest(new, 0))
            self.wiring.push_back(Wiring(0, 0, NONE, NONE, NONE))
            self.definer.push_back(NONE)
            self.tested.push_back(Setting(NONE, 0))
            self.lanes.push_back(NULL)
        return var

    cdef int new_parts(self, int count, double scale) noexcept nogil:
        """They belong to the node that was added last, or for a neuron to the next."""
        self.parts.resize(self.parts.size() + count, Part(1 / scale, 0))
        self.part_info.resize(self.parts.size(), PartInfo(<int>self.neurons.size() - 1, NONE, scale))
        return self.parts.size() - count

    cdef void add_test(self, Var x, Value value, Var boolean) noexcept nogil:
        """Defines `boolean` as `x == value`. However many tests x has, a change of x touches two."""
        if self.wiring[x].tests == NONE:
            self.wiring[x].tests = self.tests.size()
            self.tests.resize(self.tests.size() + self.model.high[x] - self.model.low[x] + 1, NONE)
        self.tests[self.wiring[x].tests + value - self.model.low[x]] = boolean
        self.tested[boolean] = Setting(x, value)
        self.values[boolean] = self.values[x] == value

    cdef int add_neuron(
        self, Activation activation, Value low, Value high, Value offset, Var output, int part
    ) noexcept nogil:
        """Its terms are those pushed since the last node."""
        cdef int node = self.neurons.size()
        cdef Neuron neuron = Neuron(0, low, high, offset, output, part, activation)
        for i in range(self.first_term.back(), self.terms.size()):
            neuron.sum += self.terms[i].value * self.values[self.terms[i].var]
            self.edges.push_back(Edge(node, NONE, self.terms[i].value))
            self.edge_sources.push_back(self.terms[i].var)
        add_node(self, neuron, NULL)
        if output != NONE:
            self.definer[output], self.wiring[output].part = node, part
        if part != NONE:
            self.part_info[part].node = node
        self.fire(node)
        return node

    cdef void add(self, Constraint constraint, int watched=NONE):
        """It hears of changes to the first `watched` positions of its scope; by default to all."""
        constraint.node = self.neurons.size()
        for position in range(constraint.scope.size() if watched == NONE else watched):
            if not self.model.is_fixed(constraint.scope[position]):
                self.edges.push_back(Edge(constraint.node, position, 0))
                self.edge_sources.push_back(constraint.scope[position])
        add_node(self, Neuron(0, 0, 0, 0, NONE, NONE, Activation.REQUIRE), <PyObject*>constraint)
        self.owned.append(constraint)

    cdef void claim(self, Var output, bint may_leave_bounds, double scale=1) noexcept nogil:
        """Makes the last constraint the definition of a variable."""
        self.definer[output] = self.neurons.size() - 1
        if may_leave_bounds:
            self.wiring[output].part = self.new_parts(1, scale)

    cdef void connect(self) noexcept nogil:
        """Ends the building, and groups the edges by their source."""
        cdef vector[Edge] grouped
        cdef int first = 0
        for source in self.edge_sources:
            self.wiring[source].last_edge += 1
        for var in range(self.wiring.size()):
            count = self.wiring[var].last_edge
            self.wiring[var].first_edge = self.wiring[var].last_edge = first
            first += count
        grouped.resize(first)
        for i in range(self.edges.size()):
            grouped[self.wiring[self.edge_sources[i]].last_edge] = self.edges[i]
            self.wiring[self.edge_sources[i]].last_edge += 1
        self.edges.swap(grouped)
        self.edge_sources.clear()
        self.edge_sources.shrink_to_fit()
        self.commit()

    cdef void apply(self, const Setting* move, int count, int keeper=NONE) noexcept nogil:
        self.keeper = keeper
        for setting in move[:count]:
            self.assign(setting.var, setting.value)
        while self.pending_count:
            self.fire(self.next_pending())
        self.keeper = NONE

    cdef void undo(self, Mark mark) noexcept nogil:
        cdef Write* writes = self.writes.data()
        cdef Charge* charges = self.charges.data()
        for i in range(<Py_ssize_t>self.writes.size() - 1, <Py_ssize_t>mark.writes - 1, -1):
            writes[i].cell[0] = writes[i].old
        for i in range(<Py_ssize_t>self.charges.size() - 1, <Py_ssize_t>mark.charges - 1, -1):
            self.parts[charges[i].part].violation = charges[i].old
        self.work += 4 + (self.writes.size() - mark.writes) // 4
        self.writes.resize(mark.writes)
        self.charges.resize(mark.charges)
        self.penalty, self.broken = mark.penalty, mark.broken

    cdef void commit(self) noexcept nogil:
        cdef vector[int]* listed
        for charge in self.charges:
            part = charge.part
            slot = self.part_info[part].slot
            listed = &self.violated if part < self.first_goal else &self.missed_goals
            if self.parts[part].violation and slot == NONE:
                self.part_info[part].slot = listed.size()
                listed.push_back(part)
            elif not self.parts[part].violation and slot != NONE:
                listed[0][slot] = listed.back()
                self.part_info[listed.back()].slot = slot
                self.part_info[part].slot = NONE
                listed.pop_back()
        self.work += 4 + self.charges.size()
        self.writes.clear()
        self.charges.clear()
        self.penalty, self.committed_cost = 0, self.cost()

    cdef void set_weight(self, int part, double weight) noexcept nogil:
        """Only between a commit and the next move."""
        constraint = self.constraints[self.part_info[part].node]
        if constraint != NULL:
            (<Constraint>constraint).reweigh(self, part, weight - self.parts[part].weight)
        self.parts[part].weight = weight

    cdef void set_ceiling(self, int node, Value high) noexcept nogil:
        """Changes a neuron's range for good; commit afterwards."""
        self.neurons[node].high = high
        self.fire(node)

    cdef void define(self, Var var, Value value) noexcept nogil:
        if self.wiring[var].part != NONE:
            self.violate(self.wiring[var].part, excess(value, self.model.low[var], self.model.high[var]))
            value = clamp(value, self.model.low[var], self.model.high[var])
        if self.lane != NONE:
            self.captured.push_back(Setting(var, value))
        else:
            self.assign(var, value)

    cdef void follow(self, int node, Var var) noexcept nogil:
        """Has the node evaluated whenever `var` changes, in place of the variable that it followed before."""
        cdef Value before = self.previous_follower[node], after = self.next_follower[node], old = self.followed[node]
        if old == var:
            return
        if old != NONE:
            self.store(&self.wiring[old].follower if before == NONE else &self.next_follower[before], after)
            if after != NONE:
                self.store(&self.previous_follower[after], before)
        after = self.wiring[var].follower
        if after != NONE:
            self.store(&self.previous_follower[after], node)
        self.store(&self.next_follower[node], after)
        self.store(&self.previous_follower[node], NONE)
        self.store(&self.wiring[var].follower, node)
        self.store(&self.followed[node], var)

    cdef void assign(self, Var var, Value value) noexcept nogil:
        cdef Value old = self.values[var], follower
        cdef Wiring wiring = self.wiring[var]
        cdef Edge* edge
        cdef Neuron* neuron
        if value == old:
            return
        self.store(&self.values[var], value)
        self.work += 2 + wiring.last_edge - wiring.first_edge
        for i in range(wiring.first_edge, wiring.last_edge):
            edge = &self.edges[i]
            if edge.position != NONE:
                if (<Constraint>self.constraints[edge.node]).change(self, edge.position, old, value):
                    self.wake(edge.node)
                continue
            neuron = &self.neurons[edge.node]
            self.store(&neuron.sum, neuron.sum + edge.coefficient * (value - old))
            if neuron.output == NONE:
                self.violate(neuron.part, neuron_violation(neuron, neuron.sum))
            elif neuron.activation == Activation.SUM or neuron_output(neuron, neuron.sum) != self.values[neuron.output]:
                self.wake(edge.node)
        follower = wiring.follower
        while follower != NONE:
            self.wake(follower)
            follower = self.next_follower[follower]
        if wiring.tests != NONE:
            tests = &self.tests[wiring.tests] - self.model.low[var]
            if tests[old] != NONE:
                self.assign(tests[old], 0)
            if tests[value] != NONE:
                self.assign(tests[value], 1)

    cdef void fire(self, int node) noexcept nogil:
        cdef Neuron* neuron = &self.neurons[node]
        self.work += 2
        if self.constraints[node] != NULL:
            (<Constraint>self.constraints[node]).evaluate(self)
            return
        if neuron.part != NONE:
            self.violate(neuron.part, neuron_violation(neuron, neuron.sum))
        if neuron.output != NONE:
            self.assign(neuron.output, neuron_output(neuron, neuron.sum))

    cdef int next_pending(self) noexcept nogil:
        cdef int group = self.first_pending >> 12, word, node
        while not self.pending_words[group]:
            group += 1
        word = 64 * group + lowest_bit(self.pending_words[group])
        node = 64 * word + lowest_bit(self.pending[word])
        self.pending[word] &= self.pending[word] - 1
        if not self.pending[word]:
            self.pending_words[group] &= self.pending_words[group] - 1
        self.pending_count -= 1
        self.first_pending = node if self.pending_count else NO_NODE
        return node


cdef void add_node(Network net, Neuron neuron, PyObject* constraint) noexcept nogil:
    net.writes.clear()  # growing the arrays moves their cells, and nothing is undone while building
    net.neurons.push_back(neuron)
    net.constraints.push_back(constraint)
    net.first_term.push_back(net.terms.size())
    net.followed.push_back(NONE)
    net.next_follower.push_back(NONE)
    net.previous_follower.push_back(NONE)
    net.pending.resize(net.neurons.size() // 64 + 1)
    net.pending_words.resize(net.pending.size() // 64 + 1)
