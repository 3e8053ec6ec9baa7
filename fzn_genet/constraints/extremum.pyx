"""Maximum and minimum. In the complete solver a minimum is a maximum of negations, and |x| is max(x, -x)."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, Side, always, at_least, at_most, minus, plus
from fzn_genet.complete.solver cimport Literals, Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.core.types cimport NONE, UNBOUNDED, Value
from fzn_genet.local.network cimport Function
from fzn_genet.model.model cimport Kind, Setting

cdef enum:
    FAN_IN = 12  # a longer extremum is a tree, so that one change costs little


@final
cdef class Extremum(Function):
    cdef Value sign

    cdef Value compute(self, Network net) noexcept nogil:
        cdef Value best = -UNBOUNDED
        for var in self.scope:
            best = max(best, self.sign * net.read(var))
        net.work += self.scope.size() // 2
        return self.sign * best

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        """To come in, every input beyond `wanted` must move; to go out, any that can."""
        cdef Value now = self.sign * self.compute(net), goal = self.sign * wanted
        cdef int count = self.scope.size(), first = net.random.below(count)
        for i in range(count):
            var = self.scope[(first + i) % count]
            reach = self.sign * (net.model.high[var] if self.sign > 0 else net.model.low[var])
            if not net.model.is_fixed(var) and (self.sign * net.values[var] > goal if goal < now else reach > now):
                return Setting(var, wanted)
        return Setting(NONE, 0)


cdef Var add_extremum(Network net, vector[Var] inputs, Value sign, Var output):
    """Makes an output of its own if given NONE."""
    cdef Extremum node = Extremum()
    cdef vector[Var] group
    cdef Value near = -UNBOUNDED, far = -UNBOUNDED
    while inputs.size() > FAN_IN:
        node.scope.clear()
        for first in range(0, <int>inputs.size(), FAN_IN):
            group.assign(inputs.begin() + first, inputs.begin() + min(first + FAN_IN, <int>inputs.size()))
            node.scope.push_back(add_extremum(net, group, sign, NONE) if group.size() > 1 else group[0])
        inputs = node.scope
    for var in inputs:
        near = max(near, min(sign * net.model.low[var], sign * net.model.high[var]))
        far = max(far, max(sign * net.model.low[var], sign * net.model.high[var]))
    low, high = min(sign * near, sign * far), max(sign * near, sign * far)
    if output == NONE:
        output = net.new_variable(low, high)
    node.scope, node.sign = inputs, sign
    node.attach(net, output, low < net.model.low[output] or high > net.model.high[output])
    return output


cdef void wire_extremum(Network net, const Row* row):
    cdef vector[Var] inputs
    inputs.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    add_extremum(net, inputs, 1 if row.kind == Kind.MAXIMUM else -1, row.result)


@final
cdef class Reached(Propagator):
    """Some input reaches the result. That none exceeds it is left to precedences."""
    cdef vector[Side] inputs
    cdef Side result
    cdef int first, second  # two inputs that could reach it when last seen

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        cdef Value floor = solver.least(self.result), top = solver.most(self.inputs[self.first])
        if top < solver.most(self.result) or solver.most(self.inputs[self.second]) < floor or self.first == self.second:
            solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef Value top = -UNBOUNDED, next = -UNBOUNDED, floor = solver.least(self.result)
        for i in range(self.inputs.size()):
            most = solver.most(self.inputs[i])
            if most > top:
                top, next, self.first, self.second = most, top, i, self.first
            elif most > next:
                next, self.second = most, i
        solver.work += self.inputs.size()
        if not solver.infer(at_most(self.result, top), Reason(self.number, NONE, 0)):
            return False
        return next >= floor or solver.infer(
            at_least(self.inputs[self.first], floor), Reason(self.number, self.first, next)
        )

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        cdef Value ceiling = -literal.bound
        if reason.detail != NONE:
            ceiling = max(literal.bound - 1, reason.value)
            out.push_back(at_least(self.result, ceiling + 1))
        for i in range(self.inputs.size()):
            if i != reason.detail:
                out.push_back(at_most(self.inputs[i], ceiling))


cdef void post_extremum(Encoder encoder, const Row* row):
    cdef Reached reached = Reached()
    cdef int flip = row.kind == Kind.MINIMUM
    reached.result = plus(row.result) ^ flip
    for var in encoder.model.scope(row)[:row.arity]:
        reached.inputs.push_back(plus(var) ^ flip)
    if row.kind == Kind.ABSOLUTE:
        reached.inputs.push_back(minus(encoder.model.scope(row)[0]))
        encoder.solver.add_implication(always(), at_least(reached.result, 0))
    encoder.solver.add(reached, Priority.CHEAP)
    encoder.solver.subscribe(reached.result, reached.number)
    for side in reached.inputs:
        encoder.solver.subscribe(side ^ 1, reached.number)
        encoder.differences.add(encoder.solver, always(), side, 0, reached.result)
