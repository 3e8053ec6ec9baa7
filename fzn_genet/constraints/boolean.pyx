"""Two relations that are not linear: membership of a constant set, and parity."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, at_least, at_most, negated, never, plus, truth_of
from fzn_genet.core.neurons cimport Activation
from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, absolute, clamp
from fzn_genet.local.network cimport Function
from fzn_genet.model.domains cimport runs_contain
from fzn_genet.model.model cimport Setting


@final
cdef class Member(Function):
    cdef const Value* runs
    cdef int size

    cdef Value compute(self, Network net) noexcept nogil:
        return runs_contain(self.runs, self.size, net.read(self.scope[0]))

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        cdef Value value = net.values[self.scope[0]]
        for _ in range(8):
            value = net.model.sample(self.scope[0], net.random)
            if runs_contain(self.runs, self.size, value) == wanted:
                return Setting(self.scope[0], value)
        run = 2 * net.random.below(self.size // 2)
        return Setting(self.scope[0], self.runs[run] if wanted else self.runs[run + 1] + 1)


@final
cdef class Hole(Function):
    """How far a defined variable is from the nearest value of its domain."""

    cdef Value compute(self, Network net) noexcept nogil:
        cdef Value value = net.read(self.scope[0])
        return absolute(value - net.model.nearest(self.scope[0], value))

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        cdef Var var = self.scope[0]
        cdef Value value = net.values[var]
        return Setting(var, net.model.at_least(var, value) if net.random.bits() & 1 else net.model.at_most(var, value))


@final
cdef class Parity(Function):
    cdef Value compute(self, Network net) noexcept nogil:
        cdef Value odd = 0
        for var in self.scope:
            odd ^= net.read(var)
        net.work += self.scope.size()
        return odd


cdef void wire_member(Network net, const Row* row):
    cdef Member member
    cdef Value* runs = net.model.data(row)
    if row.size == 2:
        net.terms.push_back(Setting(net.model.scope(row)[0], 1))
        low, high = clamp(runs[0], -2 * LIMIT, LIMIT + 1), clamp(runs[1], -LIMIT - 1, 2 * LIMIT)
        net.add_neuron(Activation.TEST, low, high, 0, row.result, NONE)
        return
    member = Member()
    member.runs, member.size = runs, row.size
    member.scope.push_back(net.model.scope(row)[0])
    member.attach(net, row.result, False)


cdef void wire_holes(Network net, Var var):
    cdef Hole hole = Hole()
    hole.scope.push_back(var)
    hole.attach(net, net.new_variable(0, 0), True)


cdef void wire_parity(Network net, const Row* row):
    cdef Parity parity = Parity()
    parity.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    parity.attach(net, row.result, net.model.is_fixed(row.result))


cdef void post_member(Encoder encoder, const Row* row):
    cdef Var x = encoder.model.scope(row)[0]
    cdef Value* runs = encoder.model.data(row)
    cdef Literal inside = truth_of(row.result), below_gap = never()
    cdef vector[Value] values
    for run in range(row.size // 2):
        low, high = clamp(runs[2 * run], -LIMIT - 1, LIMIT + 1), clamp(runs[2 * run + 1], -LIMIT - 1, LIMIT + 1)
        encoder.clause(inside, at_most(plus(x), low - 1), at_least(plus(x), high + 1))
        encoder.clause(negated(inside), below_gap, at_least(plus(x), low))
        below_gap = at_most(plus(x), high)
    encoder.solver.add_implication(inside, below_gap)
    if encoder.model.count(x) > 64 or not encoder.affords(encoder.model.count(x)):
        return
    encoder.model.list_values(x, values)
    for value in values:
        side = inside if runs_contain(runs, row.size, value) else negated(inside)
        encoder.solver.add_implication(encoder.solver.equals(x, value), side)
    for wanted in range(2):
        for value in values:
            if runs_contain(runs, row.size, value) == wanted:
                encoder.literals.push_back(encoder.solver.equals(x, value))
        encoder.literals.push_back(negated(inside) if wanted else inside)
        encoder.close_clause()


cdef void post_parity(Encoder encoder, const Row* row):
    cdef Literal so_far = never(), term, after
    for i in range(row.arity):
        term = truth_of(encoder.model.scope(row)[i])
        after = truth_of(row.result if i == row.arity - 1 else encoder.solver.new_variable(0, 1))
        encoder.clause(so_far, term, negated(after))
        encoder.clause(negated(so_far), negated(term), negated(after))
        encoder.clause(negated(so_far), term, after)
        encoder.clause(so_far, negated(term), after)
        so_far = after
