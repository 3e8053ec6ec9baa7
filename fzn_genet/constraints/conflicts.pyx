"""GENET's input table for binary constraints between decisions: x != y + c, and small tables.

A label is a variable with one of its values. Its input is the weight of the conflicts that it would have with the
other variables' present values, kept up to date as they move, so that pricing a whole domain is reading a row.
As in GENET, each conflicting pair of labels learns a penalty of its own, unless there are too many.
"""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.algorithm cimport upper_bound
from libcpp.pair cimport pair
from libcpp.unordered_map cimport unordered_map

from fzn_genet.core.bits cimport take_lowest
from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.local.network cimport Constraint, Lanes
from fzn_genet.model.model cimport Kind, Setting

cdef Value WIDEST = 1024
cdef Value LARGEST_TABLE = 64  # pairs of values
cdef size_t MOST_PARTS = 4_000_000

cdef struct Node:
    Value held  # the label that is on
    int first  # its first label

cdef struct Link:  # each label `l` of this variable from first to last conflicts with label `l + shift` of the other
    int other, shift, first, last
    int part  # that of its first label


cdef bint is_binary_conflict(Network net, const Row* row) noexcept nogil:
    cdef Var* scope = net.model.scope(row)
    cdef Value pairs = 1
    if row.arity != 2 or scope[0] == scope[1]:
        return False
    for var in scope[:2]:
        if not net.is_decision(var) or net.model.high[var] - net.model.low[var] >= WIDEST:
            return False
        pairs *= net.model.count(var)
    if row.kind == Kind.TABLE:
        return pairs <= LARGEST_TABLE
    return (
        row.kind == Kind.EQUAL
        and net.model.is_false(row.result)
        and net.model.data(row)[0] == 1 == -net.model.data(row)[1]
    )


@final
cdef class Conflicts(Constraint):
    cdef vector[Node] nodes
    cdef vector[vector[Link]] links
    cdef vector[double] inputs
    cdef int stride  # 1 if each pair of labels has a part of its own, 0 if a whole link shares one
    cdef vector[int] first_parts  # of each link
    cdef vector[pair[int, int]] ends  # where to find it
    cdef int blamed_part
    cdef pair[int, int] blamed_end
    cdef bint blames_other

    cdef inline int part_of(self, const Link* link, Value label) noexcept nogil:
        return link.part + self.stride * (label - link.first)

    cdef inline pair[int, int] end_of(self, int part) noexcept nogil:
        return self.ends[
            upper_bound(self.first_parts.begin(), self.first_parts.end(), part) - self.first_parts.begin() - 1
        ]

    cdef inline void add_input(self, Network net, int label, double amount) noexcept nogil:
        cdef double total = self.inputs[label] + amount
        net.store(<Value*>&self.inputs[label], (<Value*>&total)[0])

    cdef void switch(self, Network net, int position, Value label, bint on) noexcept nogil:
        cdef Link* links = self.links[position].data()
        for i in range(self.links[position].size()):
            if links[i].first <= label <= links[i].last:
                part = self.part_of(&links[i], label)
                self.add_input(net, label + links[i].shift, net.parts[part].weight if on else -net.parts[part].weight)
                if self.nodes[links[i].other].held == label + links[i].shift:
                    net.violate(part, on)
        net.work += self.links[position].size()

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        cdef Value held = self.nodes[position].held
        net.store(&self.nodes[position].held, held + new - old)
        self.switch(net, position, held, False)
        self.switch(net, position, held + new - old, True)
        return False

    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil:
        cdef double* inputs = &self.inputs[self.nodes[position].held]
        cdef uint64_t mask = lanes.mask
        while mask:
            lane = take_lowest(&mask)
            prices[lane] += inputs[lanes.delta[lane]] - inputs[0]
        return True

    cdef void reweigh(self, Network net, int part, double increase) noexcept nogil:
        cdef pair[int, int] end = self.end_of(part)
        cdef Link* link = &self.links[end.first][end.second]
        cdef Value label = self.nodes[end.first].held
        if link.first <= label <= link.last and self.part_of(link, label) == part:
            self.inputs[label + link.shift] += increase
        label = self.nodes[link.other].held - link.shift
        if link.first <= label <= link.last and self.part_of(link, label) == part:
            self.inputs[label] += increase
        net.work += 8

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        """Each end in turn."""
        cdef pair[int, int] end = self.end_of(part) if part != self.blamed_part else self.blamed_end
        cdef Var var = self.scope[self.links[end.first][end.second].other if self.blames_other else end.first]
        self.blamed_part, self.blamed_end, self.blames_other = part, end, not self.blames_other
        return Setting(var, net.values[var])

    cdef void join(self, Network net, int a, Value a_value, int b, Value b_value, Value count) noexcept nogil:
        """`count` consecutive values of a conflict with as many of b."""
        cdef int a_label = self.nodes[a].first + a_value - net.model.low[self.scope[a]]
        cdef int b_label = self.nodes[b].first + b_value - net.model.low[self.scope[b]]
        cdef int part = net.new_parts(count if self.stride else 1, 1)
        self.first_parts.push_back(part)
        self.ends.push_back(pair[int, int](a, self.links[a].size()))
        self.links[a].push_back(Link(b, b_label - a_label, a_label, a_label + count - 1, part))
        self.links[b].push_back(Link(a, a_label - b_label, b_label, b_label + count - 1, part))

    cdef void join_table(self, Network net, const Row* row, int a, int b) noexcept nogil:
        cdef vector[Value] a_values, b_values
        cdef Value* tuples = net.model.data(row)
        cdef int at
        net.model.list_values(self.scope[a], a_values)
        net.model.list_values(self.scope[b], b_values)
        for x in a_values:
            for y in b_values:
                at = 0
                while at < row.size and (tuples[at] != x or tuples[at + 1] != y):
                    at += 2
                if at == row.size:
                    self.join(net, a, x, b, y, 1)


cdef void wire_conflicts(Network net, vector[Row]& rows):
    cdef Conflicts node = Conflicts()
    cdef unordered_map[Var, int] position_of
    cdef int labels = 0
    for index in range(rows.size()):
        for var in net.model.scope(&rows[index])[:2]:
            if not position_of.count(var):
                position_of[var] = node.scope.size()
                node.scope.push_back(var)
                width = net.model.high[var] - net.model.low[var] + 1
                node.nodes.push_back(Node(labels + net.values[var] - net.model.low[var], labels))
                labels += width
    node.stride, node.blamed_part = rows.size() * labels // node.scope.size() <= MOST_PARTS, NONE
    node.links.resize(node.scope.size())
    node.inputs.resize(labels)
    net.add(node)
    node.first_part = net.parts.size()
    for index in range(rows.size()):
        row = &rows[index]
        x, y = net.model.scope(row)[0], net.model.scope(row)[1]
        if row.kind == Kind.TABLE:
            node.join_table(net, row, position_of[x], position_of[y])
        else:
            low = max(net.model.low[x], net.model.low[y] + row.constant)
            high = min(net.model.high[x], net.model.high[y] + row.constant)
            if low <= high:
                node.join(net, position_of[x], low, position_of[y], low - row.constant, high - low + 1)
    for position in range(node.scope.size()):
        node.switch(net, position, node.nodes[position].held, True)
        net.writes.clear()
