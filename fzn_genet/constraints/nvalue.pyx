"""nvalue: how many distinct values the variables take."""
from cython cimport final
from libcpp.map cimport map
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, always, negated, truth_of
from fzn_genet.constraints.linear cimport post_equal, post_unequal
from fzn_genet.constraints.tally cimport Tally, tally_for
from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Constraint
from fzn_genet.model.model cimport Setting


@final
cdef class NValue(Constraint):
    cdef Tally tally
    cdef Var output
    cdef Value distinct

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        self.tally.leave(net, position)
        net.store(&self.distinct, self.distinct - (self.tally.count(old) == 0) + (self.tally.count(new) == 0))
        self.tally.enter(net, position, new)
        return True

    cdef void evaluate(self, Network net) noexcept nogil:
        net.define(self.output, self.distinct)

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        return self.trace(net, self.output, net.values[self.output])

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        """For fewer values, a variable with a rare one joins a common one. For more, a common one gives way."""
        cdef Var rare = self.scope[net.random.below(self.scope.size())], common = rare
        for _ in range(6):
            var = self.scope[net.random.below(self.scope.size())]
            if self.tally.count(net.values[var]) < self.tally.count(net.values[rare]):
                rare = var
            elif self.tally.count(net.values[var]) >= self.tally.count(net.values[common]):
                common = var
        return Setting(rare if wanted < self.distinct else common, net.values[common])


cdef void wire_nvalue(Network net, const Row* row):
    cdef NValue node = NValue()
    node.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    node.tally, node.output = tally_for(net, node.scope.data(), row.arity), row.result
    net.add(node)
    net.claim(row.result, True)
    for position in range(row.arity):
        node.distinct += node.tally.count(net.values[node.scope[position]]) == 0
        node.tally.enter(net, position, net.values[node.scope[position]])
    node.evaluate(net)


cdef void post_nvalue(Encoder encoder, const Row* row):
    """Counts the values that are taken or, where values are many, the variables that repeat an earlier one."""
    cdef Var* scope = encoder.model.scope(row)
    cdef map[Value, vector[Literal]] groups
    cdef vector[Value] values
    cdef vector[Var] flags
    cdef bint by_value = True
    for var in scope[:row.arity]:
        by_value &= encoder.model.count(var) <= max(4 * row.arity, 256)
    for i in range(row.arity):
        if by_value:
            encoder.model.list_values(scope[i], values)
            for value in values:
                groups[value].push_back(encoder.solver.equals(scope[i], value))
        for j in range(0 if by_value else i):
            groups[i].push_back(equality_of(encoder, scope[i], scope[j]))
    for group in groups:
        flags.push_back(encoder.solver.new_variable(0, 1))
        for literal in group.second:
            encoder.solver.add_implication(literal, truth_of(flags.back()))
            encoder.literals.push_back(literal)
        encoder.literals.push_back(negated(truth_of(flags.back())))
        encoder.close_clause()
    for flag in flags:
        encoder.term(-1 if by_value else 1, flag)
    encoder.term(1, row.result)
    post_equal(encoder, 0 if by_value else row.arity, always())


cdef Literal equality_of(Encoder encoder, Var x, Var y):
    if x == y:
        return always()
    cdef Literal same = truth_of(encoder.solver.new_variable(0, 1))
    encoder.term(1, x)
    encoder.term(-1, y)
    post_equal(encoder, 0, same)
    encoder.term(1, x)
    encoder.term(-1, y)
    post_unequal(encoder, 0, negated(same))
    return same
