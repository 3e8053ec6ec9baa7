"""connected: the chosen nodes and edges of a graph are in one piece. Trees and paths are built on it.

The violation is how many chosen nodes lie outside the largest piece.
"""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, minus, negated, plus, truth_of
from fzn_genet.complete.solver cimport Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.local.network cimport Function
from fzn_genet.model.model cimport Setting


@final
cdef class Strays(Function):
    cdef int count, largest
    cdef vector[int] ends, leaders, sizes

    cdef inline int leader(self, int node) noexcept nogil:
        while self.leaders[node] != node:
            self.leaders[node] = self.leaders[self.leaders[node]]
            node = self.leaders[node]
        return node

    cdef Value compute(self, Network net) noexcept nogil:
        cdef int chosen = 0
        self.largest = 0
        for node in range(self.count):
            self.leaders[node], self.sizes[node] = node, net.read(self.scope[node])
            chosen, self.largest = chosen + self.sizes[node], node if self.sizes[node] else self.largest
        for edge in range(self.ends.size() // 2):
            if net.read(self.scope[self.count + edge]):
                a, b = self.leader(self.ends[2 * edge]), self.leader(self.ends[2 * edge + 1])
                if a != b and self.sizes[a] and self.sizes[b]:
                    self.leaders[b], self.sizes[a] = a, self.sizes[a] + self.sizes[b]
                    self.largest = a if self.sizes[a] >= self.sizes[self.largest] else self.largest
        net.work += self.scope.size()
        return chosen - self.sizes[self.largest]

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        """Drops a stray node, or takes an edge out of its piece."""
        cdef int count = self.ends.size(), first = net.random.below(count), node
        self.compute(net)
        for k in range(count if net.random.chance(0.5) else 0):
            end = (first + k) % count
            if self.is_stray(self.ends[end]) and self.leader(self.ends[end ^ 1]) != self.leader(self.ends[end]):
                return Setting(self.scope[self.count + end // 2], 1)
        first = net.random.below(self.count)
        for k in range(self.count):
            node = (first + k) % self.count
            if self.is_stray(node):
                return Setting(self.scope[node], 0)
        return Setting(NONE, 0)

    cdef inline bint is_stray(self, int node) noexcept nogil:
        return self.sizes[node] > 0 and self.leader(node) != self.largest


cdef void wire_connected(Network net, const Row* row):
    cdef Strays strays = Strays()
    strays.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    strays.ends.assign(net.model.data(row), net.model.data(row) + row.size)
    strays.count = row.width
    strays.leaders.resize(row.width)
    strays.sizes.resize(row.width)
    strays.attach(net, net.new_variable(0, 0), True)


cdef struct Link:
    int node
    Var edge

cdef struct Visit:  # of a node, in a depth-first search
    int rank, lowest  # its own, and the least that its subtree has an edge to
    int next  # link
    Var entry  # the edge that led to it
    int chosen  # a node of its subtree, or NONE


@final
cdef class Connected(Propagator):
    """Searches depth first from a chosen node. What it does not reach is out; what alone holds it together is in."""
    cdef vector[Var] nodes
    cdef vector[vector[Link]] links
    cdef vector[Visit] visits
    cdef vector[int] order, path
    cdef Literal anchor

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef size_t first
        cdef Reason reason
        self.order.clear()
        self.visits.assign(self.nodes.size(), Visit(NONE, 0, 0, NONE, NONE))
        solver.work += 2 * self.nodes.size()
        for node in range(self.nodes.size()):
            if solver.low(self.nodes[node]) and self.order.empty():
                self.anchor = truth_of(self.nodes[node])
                if not self.explore(solver, node, True):
                    return False
        for node in range(0 if self.order.empty() else self.nodes.size()):
            if self.visits[node].rank == NONE and solver.high(self.nodes[node]):
                first = self.order.size()
                self.explore(solver, node, False)
                reason = self.cut_around(solver, first, NONE)
                for k in range(first, self.order.size()):
                    if not solver.infer(negated(truth_of(self.nodes[self.order[k]])), reason):
                        return False
        return True

    cdef void enter(self, Solver solver, int node, Var entry) noexcept nogil:
        cdef int rank = self.order.size()
        self.visits[node] = Visit(rank, rank, 0, entry, node if solver.low(self.nodes[node]) else NONE)
        self.order.push_back(node)
        self.path.push_back(node)
        solver.work += 4 + 2 * self.links[node].size()

    cdef bint explore(self, Solver solver, int start, bint is_anchored) noexcept nogil:
        cdef Link link
        self.path.clear()
        self.enter(solver, start, NONE)
        while not self.path.empty():
            node = self.path.back()
            visit = &self.visits[node]
            if visit.next == self.links[node].size():
                self.path.pop_back()
                if is_anchored and not self.path.empty() and not self.leave(solver, node, self.path.back()):
                    return False
                continue
            link, visit.next = self.links[node][visit.next], visit.next + 1
            if solver.high(link.edge) and self.visits[link.node].rank == NONE:
                self.enter(solver, link.node, link.edge)
            elif solver.high(link.edge) and (link.edge != visit.entry or link.node != self.path[self.path.size() - 2]):
                visit.lowest = min(visit.lowest, self.visits[link.node].rank)
        return True

    cdef bint leave(self, Solver solver, int node, int parent) noexcept nogil:
        """A subtree with a chosen node and no way round its parent needs the parent, or even the edge to it."""
        cdef Visit visit = self.visits[node]
        cdef bint is_bridge = visit.lowest > self.visits[parent].rank
        cdef Literal needed = truth_of(visit.entry if is_bridge else self.nodes[parent])
        self.visits[parent].lowest = min(self.visits[parent].lowest, visit.lowest)
        self.visits[parent].chosen = max(self.visits[parent].chosen, visit.chosen)
        if visit.chosen == NONE or visit.lowest < self.visits[parent].rank or solver.holds(needed):
            return True
        solver.because(truth_of(self.nodes[visit.chosen]))
        return solver.infer(needed, self.cut_around(solver, visit.rank, NONE if is_bridge else parent))

    cdef Reason cut_around(self, Solver solver, int first, int gate) noexcept nogil:
        """The anchor, and the lost edges out of the nodes from this rank on, but for those to the gate."""
        solver.because(self.anchor)
        for k in range(first, self.order.size()):
            links = &self.links[self.order[k]]
            solver.work += 2 + links.size()
            for link in links.data()[:links.size()]:
                if self.visits[link.node].rank < first and link.node != gate and not solver.high(link.edge):
                    solver.because(negated(truth_of(link.edge)))
        return solver.listed()


cdef void post_connected(Encoder encoder, const Row* row):
    cdef Connected graph = Connected()
    cdef Var* scope = encoder.model.scope(row)
    cdef Value* ends = encoder.model.data(row)
    graph.nodes.assign(scope, scope + row.width)
    graph.links.resize(row.width)
    encoder.solver.add(graph, Priority.COSTLY)
    for end in range(row.size):
        graph.links[ends[end]].push_back(Link(ends[end ^ 1], scope[row.width + end // 2]))
    for position in range(row.arity):
        side = plus(scope[position]) if position < row.width else minus(scope[position])
        encoder.solver.subscribe(side, graph.number)
