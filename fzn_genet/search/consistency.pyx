"""Lazy constraint consistency: arc consistency only where the search is looking anyway.

When a variable is priced and none of its values satisfies a binary constraint, the other variable's present value has
no support, and is removed for good.
"""
from cython cimport final

from fzn_genet.core.types cimport NONE
from fzn_genet.model.meaning cimport holds
from fzn_genet.model.model cimport Kind, Row

cdef Value MOST_VALUES = 1024


@final
cdef class LazyConsistency:
    def __init__(self, Network net):
        self.net, self.live = net, net.model.copy_domains()
        self.pairs.resize(net.values.size())
        for index in range(net.model.rows.size()):
            row = &net.model.rows[index]
            if row.kind == Kind.DROPPED or row.arity != 2 or row.defines != NONE or row.kind == Kind.INVERSE:
                continue
            x, y = net.model.scope(row)[0], net.model.scope(row)[1]
            if (
                x != y
                and net.is_decision(x)
                and net.is_decision(y)
                and max(net.model.count(x), net.model.count(y)) <= MOST_VALUES
            ):
                self.pairs[x].push_back(index)
                self.pairs[y].push_back(index)

    cdef Var revise(self, Var var) noexcept nogil:
        cdef Value* values = self.net.values.data()
        cdef Value now = values[var]
        cdef Row* row
        cdef bint supported
        self.net.work += 3 * self.pairs[var].size()
        for k in range(self.pairs[var].size()):
            row = &self.net.model.rows[self.pairs[var][k]]
            other = self.net.model.scope(row)[0] + self.net.model.scope(row)[1] - var
            if holds(self.net.model, row, values) or not self.live.contains(other, values[other]):
                continue
            self.live.list_values(var, self.values)
            supported = False
            for value in self.values:
                values[var] = value
                supported = supported or holds(self.net.model, row, values)
            values[var] = now
            if not supported:
                self.live.remove(other, values[other], values[other])
                return other
        return NONE
