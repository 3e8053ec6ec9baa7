"""GENET's input table for binary constraints between decisions: x != y + c, and small tables.

A label is a variable with one of its values. Its input is the weight of the conflicts that it would have with the
other variables' present values, kept up to date as they move, so that pricing a whole domain is reading a row.
"""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.unordered_map cimport unordered_map

from fzn_genet.core.bits cimport take_lowest
from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.local.network cimport Constraint, Lanes
from fzn_genet.model.model cimport Kind, Setting

cdef Value WIDEST = 1024
cdef Value LARGEST_TABLE = 64  # pairs of values

cdef struct Node:
    Value held  # the label that is on
    int first, last  # its labels

cdef struct Link:  # label `l` of this variable conflicts with label `l + shift` of the other
    int other, shift, part
    int only  # the one label that it applies to, or NONE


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
    return row.kind == Kind.EQUAL and net.model.is_false(row.result) and net.model.data(row)[0] == 1 == -net.model.data(row)[1]


@final
cdef class Conflicts(Constraint):
    cdef vector[Node] nodes
    cdef vector[vector[Link]] links
    cdef vector[double] inputs
    cdef vector[int] part_node, part_link  # one end of each part

    cdef inline int target(self, const Link* link, Value label) noexcept nogil:
        """The other variable's label that conflicts with this one, or NONE."""
        cdef Node* other = &self.nodes[link.other]
        if (link.only == NONE or link.only == label) and other.first <= label + link.shift <= other.last:
            return label + link.shift
        return NONE

    cdef inline void add_input(self, Network net, int label, double amount) noexcept nogil:
        cdef double total = self.inputs[label] + amount
        net.store(<Value*>&self.inputs[label], (<Value*>&total)[0])

    cdef void switch(self, Network net, int position, Value off, Value on) noexcept nogil:
        cdef Link* links = self.links[position].data()
        cdef int before, after
        for i in range(self.links[position].size()):
            weight, held = net.parts[links[i].part].weight, self.nodes[links[i].other].held
            before, after = self.target(&links[i], off) if off != NONE else NONE, self.target(&links[i], on)
            if before != NONE:
                self.add_input(net, before, -weight)
            if after != NONE:
                self.add_input(net, after, weight)
            if before == held or after == held:
                net.violate(links[i].part, after == held)
        net.work += 2 * self.links[position].size()

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        cdef Value held = self.nodes[position].held
        net.store(&self.nodes[position].held, held + new - old)
        self.switch(net, position, held, held + new - old)
        return False

    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil:
        cdef double* inputs = &self.inputs[self.nodes[position].held]
        cdef uint64_t mask = lanes.mask
        while mask:
            lane = take_lowest(&mask)
            prices[lane] += inputs[lanes.delta[lane]] - inputs[0]
        return True

    cdef void reweigh(self, Network net, int part, double increase) noexcept nogil:
        cdef int position = self.part_node[part - self.first_part]
        cdef Link* link = &self.links[position][self.part_link[part - self.first_part]]
        cdef int label = self.target(link, self.nodes[position].held)
        if label != NONE:
            self.inputs[label] += increase
        label = self.nodes[link.other].held - link.shift
        if self.nodes[position].first <= label <= self.nodes[position].last and self.target(link, label) != NONE:
            self.inputs[label] += increase

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        cdef int position = self.part_node[part - self.first_part]
        if net.random.bits() & 1:
            position = self.links[position][self.part_link[part - self.first_part]].other
        return Setting(self.scope[position], net.values[self.scope[position]])

    cdef void join(self, Network net, int a, Value a_value, int b, Value b_value, bint only) noexcept nogil:
        cdef int a_label = self.nodes[a].first + a_value - net.model.low[self.scope[a]]
        cdef int b_label = self.nodes[b].first + b_value - net.model.low[self.scope[b]]
        cdef int part = net.new_parts(1, 1)
        self.part_node.push_back(a)
        self.part_link.push_back(self.links[a].size())
        self.links[a].push_back(Link(b, b_label - a_label, part, a_label if only else NONE))
        self.links[b].push_back(Link(a, a_label - b_label, part, b_label if only else NONE))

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
                    self.join(net, a, x, b, y, True)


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
                node.nodes.push_back(Node(labels + net.values[var] - net.model.low[var], labels, labels + width - 1))
                labels += width
    node.links.resize(node.scope.size())
    node.inputs.resize(labels)
    net.add(node)
    node.first_part = net.parts.size()
    for index in range(rows.size()):
        row = &rows[index]
        x, y = net.model.scope(row)[0], net.model.scope(row)[1]
        if row.kind == Kind.TABLE:
            node.join_table(net, row, position_of[x], position_of[y])
        elif net.model.low[x] - net.model.high[y] <= row.constant <= net.model.high[x] - net.model.low[y]:
            node.join(net, position_of[x], net.model.low[x], position_of[y], net.model.low[x] - row.constant, False)
    for position in range(node.scope.size()):
        node.switch(net, position, NONE, node.nodes[position].held)
        net.writes.clear()
