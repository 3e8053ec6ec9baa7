"""Loads: the total weight of the items that take each value. This serves global_cardinality and bin_packing.

In the network the loads are outputs, so a capacity is a load's bound and each bin has a part of its own.
"""
from cython cimport final
from libcpp.algorithm cimport lower_bound, sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport always
from fzn_genet.constraints.linear cimport post_at_most, post_equal
from fzn_genet.constraints.totals cimport least_part
from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, Wide, absolute, magnitude
from fzn_genet.local.network cimport Constraint, Move
from fzn_genet.model.model cimport Setting


@final
cdef class Loads(Constraint):
    cdef const Value* weights
    cdef vector[Value] labels, totals  # of the bins, sorted by label
    cdef vector[Var] outputs

    cdef int bin_of(self, Value value) noexcept nogil:
        cdef Value found = value - self.labels[0]
        if not (0 <= found < self.labels.size() and self.labels[found] == value):
            found = lower_bound(self.labels.begin(), self.labels.end(), value) - self.labels.begin()
        return found if found < self.labels.size() and self.labels[found] == value else NONE

    cdef void add(self, Network net, Value value, Value weight) noexcept nogil:
        cdef int bin = self.bin_of(value)
        if bin != NONE:
            net.store(&self.totals[bin], self.totals[bin] + weight)
            net.define(self.outputs[bin], self.totals[bin])
        net.work += 3

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        self.add(net, old, -self.weights[position])
        self.add(net, new, self.weights[position])
        return False

    cdef int find_item(self, Network net, Value label, bint inside) noexcept nogil:
        """One that is in the bin and can leave, or is outside and can enter."""
        cdef int count = self.scope.size(), position = net.random.below(count)
        for tried in range(count):
            position = position + 1 if position + 1 < count else 0
            var = self.scope[position]
            if (net.values[var] == label) == inside and net.model.contains(var, label) and not net.model.is_fixed(var):
                net.work += tried
                return position
        net.work += count
        return NONE

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        cdef Var output = self.outputs[part - self.first_part]
        return self.trace(net, output, net.values[output])

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        cdef int bin = net.wiring[output].part - self.first_part
        cdef int item = self.find_item(net, self.labels[bin], wanted < self.totals[bin])
        return Setting(NONE if item == NONE else self.scope[item], self.labels[bin])

    cdef bint keep(self, Network net, int position, Value value, int variant, Move& move) noexcept nogil:
        """Swaps with an item of the other bin, or just moves there."""
        cdef int other = NONE if variant else self.find_item(net, value, True)
        move.push_back(Setting(self.scope[position], value))
        if other != NONE:
            move.push_back(Setting(self.scope[other], net.values[self.scope[position]]))
        return False


cdef void wire_loads(Network net, const Row* row):
    cdef Loads node = Loads()
    cdef vector[pair[Value, Var]] bins
    cdef double typical = 0
    if row.arity == row.width:
        return
    node.weights, node.variants = net.model.data(row), 2
    node.scope.assign(net.model.scope(row), net.model.scope(row) + row.width)
    for j in range(row.width, row.arity):
        bins.push_back(pair[Value, Var](net.model.data(row)[j], net.model.scope(row)[j]))
    sort(bins.begin(), bins.end())
    net.add(node)
    node.first_part = net.parts.size()
    for i in range(row.width):
        typical += absolute(node.weights[i]) / <double>row.width
    for bin in bins:
        node.labels.push_back(bin.first)
        node.outputs.push_back(bin.second)
        node.totals.push_back(0)
        net.claim(bin.second, True, max(typical, 1.0))
        net.define(bin.second, 0)
    for position in range(row.width):
        node.add(net, net.values[node.scope[position]], node.weights[position])


cdef void post_loads(Encoder encoder, const Row* row):
    """A sum for each bin, and one more for all bins together."""
    cdef Var* scope = encoder.model.scope(row)
    cdef Value* data = encoder.model.data(row)
    cdef vector[Value] bins_of
    cdef Value least = 0, most = 0
    cdef Wide size = 0
    bins_of.resize(row.width)
    for j in range(row.width, row.arity):
        for i in range(row.width):
            if data[i] and encoder.model.contains(scope[i], data[j]):
                inside = encoder.boolean_for(encoder.solver.equals(scope[i], data[j]))
                encoder.term(data[i], inside)
                bins_of[i] += 1
        encoder.term(-1, scope[j])
        post_equal(encoder, 0, always())
        size += magnitude(encoder.model.low[scope[j]]) + magnitude(encoder.model.high[scope[j]])
    for i in range(row.width):
        least += least_part(encoder.model, scope[i], data[i], bins_of[i])
        most -= least_part(encoder.model, scope[i], -data[i], bins_of[i])
    for sign in range(-1, 2 if size < LIMIT else 0, 2):
        for j in range(row.width, row.arity):
            encoder.term(sign, scope[j])
        post_at_most(encoder, most if sign > 0 else -least, always())
