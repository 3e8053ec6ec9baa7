"""regular: an automaton accepts the word.

The network follows the automaton along the word. A symbol that leaves no way to acceptance is charged, and the run goes
on as if it had been one that does. A change is followed only until the run rejoins its old states.
"""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.constraints.supports cimport Supports, supports_of
from fzn_genet.constraints.table cimport post_tuples
from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Constraint
from fzn_genet.model.model cimport Model, Setting


cdef inline Value transition(const Value* data, int symbols, Value state, Value symbol) noexcept nogil:
    """Symbols count from 0 here."""
    return data[2 + (state - 1) * (symbols + 1) + symbol] if state else 0


cdef int find_viable(Model model, const Row* row, vector[int]& detours) noexcept nogil:
    """For each position and state, a next state from which the rest of the word can be accepted; 0 if there is none.
    Returns the number of states, the rejecting one included."""
    cdef const Value* data = model.data(row)
    cdef int states = (row.size - 1) // (row.width + 1) + 1
    detours.assign((row.arity + 1) * states, 0)
    for state in range(1, states):
        detours[row.arity * states + state] = data[1 + (state - 1) * (row.width + 1)]
    for position in range(row.arity - 1, -1, -1):
        for symbol in range(row.width):
            for state in range(1, states if model.contains(model.scope(row)[position], row.constant + symbol) else 0):
                after = transition(data, row.width, state, symbol)
                if detours[(position + 1) * states + after]:
                    detours[position * states + state] = after
    return states


@final
cdef class Regular(Constraint):
    cdef const Value* data
    cdef Value first_symbol
    cdef int symbols, states
    cdef vector[int] detours
    cdef vector[Value] word, run

    cdef inline Value viable_step(self, int position, Value symbol) noexcept nogil:
        cdef Value after = transition(self.data, self.symbols, self.run[position], symbol - self.first_symbol)
        return after if self.detours[(position + 1) * self.states + after] else 0

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        net.store(&self.word[position], new)
        while self.advance(net, position) and position + 1 < self.word.size():
            position += 1
        return False

    cdef bint advance(self, Network net, int position) noexcept nogil:
        """Returns whether the next state has changed."""
        cdef Value after = self.viable_step(position, self.word[position])
        net.violate(self.first_part + position, not after)
        net.work += 3
        after = after or self.detours[position * self.states + self.run[position]]
        if after == self.run[position + 1]:
            return False
        net.store(&self.run[position + 1], after)
        return True

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        cdef int position = part - self.first_part
        while position and net.random.chance(0.6):
            position -= 1
        var = self.scope[position]
        for _ in range(4):
            symbol = net.model.sample(var, net.random)
            if self.viable_step(position, symbol):
                return Setting(var, symbol)
        return Setting(var, net.values[var])


cdef void wire_regular(Network net, const Row* row):
    cdef Regular node = Regular()
    node.data, node.first_symbol, node.symbols = net.model.data(row), row.constant, row.width
    node.states = find_viable(net.model, row, node.detours)
    node.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    node.run.resize(row.arity + 1, node.data[0])
    net.add(node)
    node.first_part = net.new_parts(row.arity, 1)
    for position in range(row.arity):
        node.word.push_back(net.values[node.scope[position]])
        node.advance(net, position)


cdef void post_regular(Encoder encoder, const Row* row):
    """A variable for each state of the run, and a table for each step."""
    cdef const Value* data = encoder.model.data(row)
    cdef vector[int] detours
    cdef vector[Value] steps, accepting
    cdef int states = find_viable(encoder.model, row, detours)
    cdef Var[3] scope
    cdef Supports supports
    for state in range(1, states):
        if detours[row.arity * states + state]:
            accepting.push_back(state)
        for symbol in range(row.width):
            if transition(data, row.width, state, symbol):
                steps.push_back(state)
                steps.push_back(row.constant + symbol)
                steps.push_back(transition(data, row.width, state, symbol))
    supports = supports_of(steps.data(), steps.size(), 3)
    scope[2] = encoder.solver.new_variable(data[0], data[0])
    for position in range(row.arity):
        scope[0], scope[1], scope[2] = (
            scope[2],
            encoder.model.scope(row)[position],
            encoder.solver.new_variable(1, states - 1),
        )
        post_tuples(encoder, scope, supports)
    encoder.confine(scope[2], accepting.data(), accepting.size())
