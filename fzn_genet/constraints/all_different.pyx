"""all_different, and inverse as a permutation that defines its other side.

The violation is how many variables would have to move, with a part for each value: [3, 3, 3, 5] scores 2.
"""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from fzn_genet.complete.solver cimport Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.constraints.hall cimport post_hall_sets
from fzn_genet.constraints.tally cimport tally_for
from fzn_genet.core.bits cimport take_lowest
from fzn_genet.core.types cimport NONE
from fzn_genet.local.network cimport Lanes, Move
from fzn_genet.model.domains cimport runs_contain
from fzn_genet.model.model cimport Setting

cdef enum Variant:
    SWAP
    INSERT
    REVERSE

cdef int LONGEST_SHIFT = 200


cdef class AllDifferent(Constraint):
    cdef void attach(self, Network net, const Var* scope, int count):
        self.scope.assign(scope, scope + count)
        self.tally = tally_for(net, scope, count)
        self.variants = max(self.variants, 3)
        net.add(self)
        self.first_part = net.new_parts(self.tally.buckets.size(), 1)
        for position in range(count):
            self.enter(net, position, net.values[scope[position]])

    cdef void enter(self, Network net, int position, Value value) noexcept nogil:
        if not runs_contain(self.exceptions, self.exception_size, value):
            if self.tally.count(value):
                add_surplus(self, net, value, 1)
            self.tally.enter(net, position, value)

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        if not runs_contain(self.exceptions, self.exception_size, old):
            self.tally.leave(net, position)
            if self.tally.count(old):
                add_surplus(self, net, old, -1)
        self.enter(net, position, new)
        return False

    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil:
        cdef Value old = net.values[self.scope[position]]
        cdef uint64_t mask = lanes.mask
        cdef double relief = weight_of(self, net, old) if self.tally.count(old) > 1 else 0
        while mask:
            lane = take_lowest(&mask)
            new = old + lanes.delta[lane]
            prices[lane] += (weight_of(self, net, new) if self.tally.count(new) else 0) - relief
            net.work += 1
        return True

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        cdef Var var = self.scope[self.tally.random_holder(net, part - self.first_part)]
        for _ in range(4):
            value = net.model.sample(var, net.random)
            if not self.tally.count(value):
                return Setting(var, value)
        return Setting(var, net.values[var])

    cdef bint keep(self, Network net, int position, Value value, int variant, Move& move) noexcept nogil:
        """Swaps with the value's holder; or, as in a sequence, moves the value here or reverses up to it."""
        cdef int other = self.tally.holder(value), step = 1 if other > position else -1
        move.push_back(Setting(self.scope[position], value))
        if other == NONE:
            return not self.surplus
        if variant == SWAP or (other - position) * step > LONGEST_SHIFT:
            move.push_back(Setting(self.scope[other], net.values[self.scope[position]]))
            return not self.surplus
        for k in range(1, (other - position) * step + 1):
            source = position + step * (k - 1) if variant == INSERT else other - step * k
            move.push_back(Setting(self.scope[position + step * k], net.values[self.scope[source]]))
        return not self.surplus

    cdef void arrange(self, Network net, Move& move) noexcept nogil:
        """Each variable takes a free value, or else turns out a holder, who then looks in its turn."""
        cdef unordered_map[Value, int] holders
        cdef vector[int] waiting
        cdef vector[Value] chosen
        cdef int patience = 30 * self.scope.size()
        for position in range(self.scope.size()):
            waiting.push_back(position)
            chosen.push_back(net.values[self.scope[position]])
        net.random.shuffle(waiting.data(), waiting.size())
        while not waiting.empty() and patience:
            position, patience = waiting.back(), patience - 1
            waiting.pop_back()
            var = self.scope[position]
            value = first = net.model.sample(var, net.random)
            while holders.count(value):
                value = net.model.at_least(var, value + 1) if value < net.model.high[var] else net.model.low[var]
                if value == first:
                    waiting.push_back(holders[value])
                    break
            chosen[position] = value
            if not runs_contain(self.exceptions, self.exception_size, value):
                holders[value] = position
        for position in range(self.scope.size()):
            move.push_back(Setting(self.scope[position], chosen[position]))


cdef inline double weight_of(AllDifferent self, Network net, Value value) noexcept nogil:
    return net.parts[self.first_part + self.tally.bucket(value)].weight


cdef inline void add_surplus(AllDifferent self, Network net, Value value, int step) noexcept nogil:
    cdef int part = self.first_part + self.tally.bucket(value)
    net.violate(part, net.parts[part].violation + step)
    net.store(&self.surplus, self.surplus + step)


@final
cdef class Inverse(AllDifferent):
    cdef const Var* outputs
    cdef Value first, first_output

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        AllDifferent.change(self, net, position, old, new)
        self.publish(net, old)
        self.publish(net, new)
        return False

    cdef void publish(self, Network net, Value value) noexcept nogil:
        cdef Var output = self.outputs[value - self.first_output]
        cdef bint held = (
            self.tally.low <= value < self.tally.low + <Value>self.tally.buckets.size() and self.tally.count(value) == 1
        )
        net.define(output, self.first + self.tally.holder(value) if held else net.model.low[output])

    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil:
        return False

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        if part < self.first_part + self.tally.buckets.size():
            return AllDifferent.blame(self, net, part)
        output = self.outputs[part - self.first_part - self.tally.buckets.size()]
        return self.trace(net, output, net.model.sample(output, net.random))

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        cdef int slot = net.wiring[output].part - self.first_part - self.tally.buckets.size()
        return Setting(self.scope[wanted - self.first], self.first_output + slot)

    cdef bint keep(self, Network net, int position, Value value, int variant, Move& move) noexcept nogil:
        AllDifferent.keep(self, net, position, value, variant, move)
        return False  # its outputs must still be computed


cdef void wire_all_different(Network net, const Row* row):
    cdef AllDifferent node = AllDifferent()
    node.exceptions, node.exception_size = net.model.data(row), row.size
    if row.arity > 1:
        node.attach(net, net.model.scope(row), row.arity)


cdef void wire_inverse(Network net, const Row* row):
    cdef Inverse node = Inverse()
    cdef int count = row.arity // 2
    node.outputs, node.first, node.first_output = (
        net.model.scope(row) + count,
        net.model.data(row)[0],
        net.model.data(row)[1],
    )
    node.attach(net, net.model.scope(row), count)
    for j in range(count):
        net.claim(node.outputs[j], True)
    for j in range(count):
        node.publish(net, node.first_output + j)


@final
cdef class Distinct(Propagator):
    """Takes a fixed variable's value from the others."""
    cdef vector[Var] scope
    cdef vector[char] spelt_out  # it has an equality Boolean for every value
    cdef const Value* exceptions
    cdef int exception_size

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        cdef Var var = self.scope[tag >> 1]
        if new < solver.least(2 * var + (tag & 1)):
            return True
        if solver.is_fixed(var):
            return solver.latest[2 * var + (tag & 1)] < solver.latest[2 * var + 1 - (tag & 1)] or self.take(
                solver, tag >> 1
            )
        if self.spelt_out[tag >> 1]:
            return True
        solver.work += self.scope.size()
        for other in self.scope:
            if solver.low(other) == solver.high(other) == (-new if tag & 1 else new) and not self.is_exempt(
                solver.low(other)
            ):
                solver.because_value(other)
                return solver.exclude(var, solver.low(other), solver.listed())
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        for position in range(self.scope.size()):
            if solver.is_fixed(self.scope[position]) and not self.take(solver, position):
                return False
        return True

    cdef inline bint is_exempt(self, Value value) noexcept nogil:
        return runs_contain(self.exceptions, self.exception_size, value)

    cdef bint take(self, Solver solver, int position) noexcept nogil:
        cdef Value value = solver.low(self.scope[position])
        cdef Reason reason
        if self.is_exempt(value):
            return True
        solver.because_value(self.scope[position])
        reason = solver.listed()
        solver.work += 2 * self.scope.size()
        for other in range(self.scope.size()):
            if other != position and not solver.exclude(self.scope[other], value, reason):
                return False
        return True


cdef void post_distinct(Encoder encoder, const Var* scope, int count, const Value* exceptions, int size):
    cdef Solver solver = encoder.solver
    cdef Distinct distinct = Distinct()
    cdef bint all_spelt_out = True
    distinct.scope.assign(scope, scope + count)
    distinct.exceptions, distinct.exception_size = exceptions, size
    solver.add(distinct, Priority.CHEAP)
    for position in range(count):
        distinct.spelt_out.push_back(encoder.expand(scope[position]))
        all_spelt_out &= distinct.spelt_out.back()
        solver.subscribe(2 * scope[position], distinct.number, 2 * position)
        solver.subscribe(2 * scope[position] + 1, distinct.number, 2 * position + 1)
    if size == 0 and count > 2:
        post_hall_sets(encoder, scope, count, all_spelt_out)


cdef void post_all_different(Encoder encoder, const Row* row):
    post_distinct(encoder, encoder.model.scope(row), row.arity, encoder.model.data(row), row.size)


cdef void post_inverse(Encoder encoder, const Row* row):
    cdef int count = row.arity // 2
    cdef Var* f = encoder.model.scope(row)
    cdef Value* first = encoder.model.data(row)
    for i in range(count):
        for j in range(count):
            forth, back = encoder.solver.equals(f[i], first[1] + j), encoder.solver.equals(f[count + j], first[0] + i)
            encoder.solver.add_implication(forth, back)
            encoder.solver.add_implication(back, forth)
    if count > 2:
        post_hall_sets(encoder, f, count, True)
