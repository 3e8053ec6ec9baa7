"""Moves in which two indices trade what the arrays hold for them, as when two nurses swap a few days' duties."""
from cython cimport final

from fzn_genet.core.bits cimport bit_length
from fzn_genet.core.types cimport NONE, Value
from fzn_genet.model.model cimport Setting
from fzn_genet.search.axes cimport find_axes

cdef int WIDEST = 400  # columns


@final
cdef class Exchanges:
    def __init__(self, Network net):
        cdef vector[char] is_movable
        self.net = net
        with nogil:
            for var in range(net.values.size()):
                is_movable.push_back(owner_of(net, var) != NONE)
            find_axes(net.model, is_movable, self.axes)
            self.places.resize(self.axes.size())
            for axis in range(self.axes.size()):
                self.places[axis].resize(net.values.size(), NONE)
                for place in range(self.axes[axis].cells.size()):
                    self.places[axis][self.axes[axis].cells[place]] = place

    cdef bint begin(self, Var var, int axis) noexcept nogil:
        cdef int place = self.places[axis][var], group = 0, groups, length, first
        if place == NONE and self.net.wiring[var].tests != NONE:
            test = self.net.tests[self.net.wiring[var].tests + self.net.values[var] - self.net.model.low[var]]
            place = NONE if test == NONE else self.places[axis][test]
        if place == NONE:
            return False
        self.axis = &self.axes[axis]
        self.index, self.column, groups = place // self.axis.width, place % self.axis.width, self.axis.groups.size() - 1
        while self.axis.groups[group + 1] <= self.column:
            group += 1
        length = min(1 + self.net.random.below(1 << self.net.random.below(bit_length(groups) + 2)), groups)
        first = max(0, min(group - self.net.random.below(length), groups - length))
        self.first, self.last = self.axis.groups[first], self.axis.groups[first + length]
        return self.last - self.first <= WIDEST

    cdef void propose(self, int partner, Move& move) noexcept nogil:
        cdef Var* own = &self.axis.cells[self.index * self.axis.width]
        cdef Var* other = &self.axis.cells[partner * self.axis.width]
        self.net.work += 1
        if trade(self.net, own[self.column], other[self.column], move):
            self.net.work += self.last - self.first
            for column in range(self.first, self.last):
                if column != self.column:
                    trade(self.net, own[column], other[column], move)


cdef inline Var owner_of(Network net, Var var) noexcept nogil:
    """The decision that it is, or that it is a test on; or NONE."""
    var = var if net.tested[var].var == NONE else net.tested[var].var
    return var if net.is_decision(var) else NONE


cdef inline bint trade(Network net, Var a, Var b, Move& move) noexcept nogil:
    cdef Value first = net.values[a], second = net.values[b]
    cdef size_t before = move.size()
    if first != second and net.model.contains(a, second) and net.model.contains(b, first):
        give(net, a, second, move)
        give(net, b, first, move)
    return move.size() > before


cdef inline void give(Network net, Var var, Value value, Move& move) noexcept nogil:
    if net.is_decision(var):
        move.push_back(Setting(var, value))
    elif value and owner_of(net, var) != NONE and net.model.contains(net.tested[var].var, net.tested[var].value):
        move.push_back(net.tested[var])
