"""circuit and subcircuit over successors: an all_different, and a part that counts the tours beyond the first."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport negated
from fzn_genet.complete.solver cimport Literals, Propagator, Reason, Solver
from fzn_genet.constraints.all_different cimport AllDifferent, post_distinct
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.local.network cimport Lanes, Move
from fzn_genet.model.model cimport Kind, Setting

cdef enum Variant:
    PULL  # a short stretch that starts at the new successor comes here
    PUSH  # a short stretch that ends here goes to the new successor
    EXCHANGE  # a stretch of any length comes here
    REVERSE
    REPLACE  # the new successor and the old one change places

cdef int LONGEST_WALK = 100


@final
cdef class Circuit(AllDifferent):
    cdef Value first
    cdef bint may_skip
    cdef int tours_part
    cdef vector[int] tour_of

    cdef inline int after(self, int node) noexcept nogil:
        return self.tally.holders[node].value - self.first

    cdef inline int before(self, int node) noexcept nogil:
        return self.tally.holder(self.first + node)

    cdef inline void link(self, Move& move, int node, int successor) noexcept nogil:
        move.push_back(Setting(self.scope[node], self.first + successor))

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        AllDifferent.change(self, net, position, old, new)
        return net.keeper != self.node

    cdef bint price(self, Network net, int position, const Lanes* lanes, double* prices) noexcept nogil:
        return False

    cdef void evaluate(self, Network net) noexcept nogil:
        net.violate(self.tours_part, max(0, self.find_tours(net) - 1))

    cdef int find_tours(self, Network net) noexcept nogil:
        cdef int tours = 0, node
        self.tour_of.assign(self.scope.size(), NONE)
        net.work += self.scope.size()
        for start in range(self.scope.size()):
            node = start
            while self.tour_of[node] == NONE:
                self.tour_of[node], node = start, self.after(node)
            if self.tour_of[node] == start and (self.after(node) != node or not self.may_skip):
                tours += 1
        return tours

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        """Taking a successor from another tour, by a swap, joins the two."""
        cdef int node = 0, other = 0
        if part != self.tours_part:
            return AllDifferent.blame(self, net, part)
        self.find_tours(net)
        for _ in range(self.scope.size()):
            node = net.random.below(self.scope.size())
            other = net.model.sample(self.scope[node], net.random) - self.first
            if self.after(node) != node and self.after(other) != other and self.tour_of[node] != self.tour_of[other]:
                break
        return Setting(self.scope[node], self.first + other)

    cdef bint keep(self, Network net, int position, Value value, int variant, Move& move) noexcept nogil:
        cdef int a = position, b = value - self.first
        if self.surplus or net.parts[self.tours_part].violation:
            AllDifferent.keep(self, net, position, value, 0, move)
            return False
        if a == b or self.after(a) == a or self.after(b) == b:
            return self.change_visits(a, b, variant, move)
        if variant == REVERSE:
            self.reverse(net, a, b, move)
        elif variant == REPLACE:
            self.replace(a, b, move)
        else:
            self.relocate(net, a, b, variant, move)
        return True

    cdef void relocate(self, Network net, int a, int b, int variant, Move& move) noexcept nogil:
        """Cuts after a, before b, and after a third node on the way from b to a."""
        cdef int cut = self.before(a) if variant == PUSH else b
        cdef int steps = net.random.below(min(self.scope.size(), LONGEST_WALK) if variant == EXCHANGE else 3)
        for _ in range(steps):
            if cut == b if variant == PUSH else self.after(cut) == a:
                break
            cut = self.before(cut) if variant == PUSH else self.after(cut)
        net.work += steps
        self.link(move, a, b)
        self.link(move, self.before(b), self.after(cut))
        self.link(move, cut, self.after(a))

    cdef void reverse(self, Network net, int a, int b, Move& move) noexcept nogil:
        cdef int node = self.after(a), behind = self.after(b)
        cdef size_t start = move.size()
        self.link(move, a, b)
        while behind != b or node == self.after(a):
            if move.size() > start + LONGEST_WALK:
                move.resize(start)
                return
            self.link(move, node, behind)
            node, behind = self.after(node), node

    cdef void replace(self, int a, int b, Move& move) noexcept nogil:
        cdef int old = self.after(a)
        self.link(move, a, b)
        self.link(move, old, self.after(b))
        if self.after(old) == b:
            self.link(move, b, old)
        else:
            self.link(move, b, self.after(old))
            self.link(move, self.before(b), old)

    cdef bint change_visits(self, int a, int b, int variant, Move& move) noexcept nogil:
        """Moves of a subcircuit that take a node in or leave one out."""
        cdef int old = self.after(a)
        self.link(move, a, b)
        if a == b:
            self.link(move, self.before(a), old)
        elif old == a and self.after(b) == b:
            self.link(move, b, a)
            return False
        elif old == a:
            self.link(move, self.before(b), a)
        elif variant == REPLACE or variant == REVERSE:
            self.link(move, b, self.after(old))
            self.link(move, old, old)
        else:
            self.link(move, b, old)
        return True

    cdef void arrange(self, Network net, Move& move) noexcept nogil:
        """Any matching, with its tours then joined by swaps where the domains allow."""
        cdef size_t start = move.size()
        cdef int count = self.scope.size(), node
        cdef vector[int] tour
        AllDifferent.arrange(self, net, move)
        cdef Setting* arcs = move.data() + start
        tour.assign(count, NONE)
        for first in range(count):
            node = first
            while tour[node] == NONE:
                tour[node], node = first, arcs[node].value - self.first
        for a in range(count):
            for b in range(a):
                if tour[a] == tour[b] or arcs[a].value == self.first + a or arcs[b].value == self.first + b:
                    continue
                if net.model.contains(arcs[a].var, arcs[b].value) and net.model.contains(arcs[b].var, arcs[a].value):
                    arcs[a].value, arcs[b].value = arcs[b].value, arcs[a].value
                    joined = tour[a]
                    for node in range(count):
                        tour[node] = tour[b] if tour[node] == joined else tour[node]


cdef void wire_circuit(Network net, const Row* row):
    cdef Circuit node = Circuit()
    node.first, node.may_skip, node.variants = row.constant, row.kind == Kind.SUBCIRCUIT, 5
    node.attach(net, net.model.scope(row), row.arity)
    node.tours_part = net.new_parts(1, 1)
    node.evaluate(net)


@final
cdef class NoSubtour(Propagator):
    """A path of fixed arcs may not close while a node outside it must be visited. If one closes, the rest stay out."""
    cdef vector[Var] scope
    cdef Literals skipped
    cdef Value first
    cdef vector[char] on_path, has_arc_in
    cdef vector[int] path

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        if tag == NONE or solver.is_fixed(tag):
            solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef int count = self.scope.size()
        self.has_arc_in.assign(count, False)
        self.on_path.assign(count, False)
        solver.work += 2 * count
        for node in range(count):
            if solver.is_fixed(self.scope[node]):
                self.has_arc_in[solver.low(self.scope[node]) - self.first] = True
        for closed in range(2):  # open paths first; what is left then lies on cycles
            for node in range(count):
                if (
                    (closed or not self.has_arc_in[node])
                    and not self.on_path[node]
                    and solver.is_fixed(self.scope[node])
                ):
                    if solver.low(self.scope[node]) != self.first + node and not self.follow(solver, node):
                        return False
        return True

    cdef bint follow(self, Solver solver, int start) noexcept nogil:
        cdef int node = start, witness = NONE
        cdef Reason reason
        self.path.clear()
        while not self.on_path[node]:
            self.on_path[node] = 2
            self.path.push_back(node)
            if not solver.is_fixed(self.scope[node]):
                break
            node = solver.low(self.scope[node]) - self.first
        cdef Var last = self.scope[self.path.back()]
        cdef bint closes = solver.allows(last, self.first + start), consistent = True
        for other in range(self.scope.size() if closes else 0):
            if self.on_path[other] != 2 and solver.fails(self.skipped[other]):
                witness = other
                break
        if closes and (witness != NONE or solver.is_fixed(last)):
            for k in range(self.path.size() - 1):
                solver.because_value(self.scope[self.path[k]])
            if witness != NONE:
                solver.because(negated(self.skipped[witness]))
                consistent = solver.exclude(last, self.first + start, solver.listed())
            else:
                solver.because_value(last)
                reason = solver.listed()
                for other in range(self.scope.size()):
                    consistent = consistent and (self.on_path[other] == 2 or solver.infer(self.skipped[other], reason))
        for node in self.path:
            self.on_path[node] = 1
        return consistent


cdef void post_circuit(Encoder encoder, const Row* row):
    cdef NoSubtour tours = NoSubtour()
    cdef Var* scope = encoder.model.scope(row)
    post_distinct(encoder, scope, row.arity, NULL, 0)
    tours.scope.assign(scope, scope + row.arity)
    tours.first = row.constant
    encoder.solver.add(tours, Priority.NORMAL)
    for node in range(row.arity):
        tours.skipped.push_back(encoder.solver.equals(scope[node], row.constant + node))
        encoder.solver.subscribe_bounds(scope[node], tours.number, scope[node])
        encoder.solver.subscribe(tours.skipped.back().side ^ 1, tours.number, NONE)
