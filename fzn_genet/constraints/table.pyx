"""table: the variables take one of the listed tuples. The violation is the fewest columns to change, up to three."""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, always, negated
from fzn_genet.complete.solver cimport Literals, Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.constraints.supports cimport Word, shared_supports
from fzn_genet.core.bits cimport bit, take_lowest
from fzn_genet.core.types cimport NONE, Value
from fzn_genet.local.network cimport Function
from fzn_genet.model.model cimport Setting

cdef struct Nearness:  # tuples that differ in at most 0, 1 and 2 columns
    uint64_t within[3]


@final
cdef class Table(Function):
    cdef Supports supports
    cdef vector[Nearness] near

    cdef Value compute(self, Network net) noexcept nogil:
        cdef uint64_t matches
        cdef Nearness* near = self.near.data()
        cdef Word* word
        cdef Word* end
        for w in range(self.supports.words):
            matches = ~(<uint64_t>0) if 64 * w + 64 <= self.supports.count else bit(self.supports.count) - 1
            near[w].within[0] = near[w].within[1] = near[w].within[2] = matches
        for column in range(self.scope.size()):
            label = self.supports.label(column, net.read(self.scope[column]))
            word = end = self.supports.rows.data()
            if label != NONE:
                word, end = word + self.supports.first_word[label], word + self.supports.first_word[label + 1]
            for w in range(self.supports.words):
                matches = 0
                if word < end and word.index == w:
                    matches, word = word.bits, word + 1
                near[w].within[2] = near[w].within[2] & matches | near[w].within[1]
                near[w].within[1] = near[w].within[1] & matches | near[w].within[0]
                near[w].within[0] &= matches
        net.work += self.scope.size() * (2 + self.supports.words)
        for distance in range(3):
            for w in range(self.supports.words):
                if near[w].within[distance]:
                    return distance
        return 3

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        """One of the differences from one of the nearest tuples."""
        cdef Value distance = self.compute(net)
        cdef int chosen = net.random.below(self.supports.count), seen = 0, arity = self.scope.size()
        cdef uint64_t bits
        for w in range(self.supports.words if distance < 3 else 0):
            bits = self.near[w].within[distance]
            while bits:
                index, seen = 64 * w + take_lowest(&bits), seen + 1
                chosen = index if net.random.below(seen) == 0 else chosen
        first = net.random.below(arity)
        for k in range(arity):
            column = (first + k) % arity
            if self.supports.tuples[chosen * arity + column] != net.values[self.scope[column]]:
                return Setting(self.scope[column], self.supports.tuples[chosen * arity + column])
        return Setting(NONE, 0)


cdef void wire_table(Network net, const Row* row):
    cdef Table table = Table()
    table.supports = shared_supports(net.shared, net.model.data(row), row.size, row.arity)
    table.near.resize(table.supports.words)
    table.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    table.attach(net, net.new_variable(0, 0), True)


@final
cdef class CompactTable(Propagator):
    """Keeps the bit set of tuples that are still possible, and removes each value that has none of them."""
    cdef Supports supports
    cdef Literals takes  # by label
    cdef vector[Value] alive
    cdef vector[int] residues  # the word in which each label last had a support
    cdef vector[uint64_t] unexplained

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        cdef Word* words = self.supports.rows.data()
        if not solver.fails(self.takes[tag]):
            return True
        solver.work += self.supports.first_word[tag + 1] - self.supports.first_word[tag]
        for k in range(self.supports.first_word[tag], self.supports.first_word[tag + 1]):
            if self.alive[words[k].index] & words[k].bits:
                solver.store(&self.alive[words[k].index], self.alive[words[k].index] & ~words[k].bits)
                solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef Word* words = self.supports.rows.data()
        solver.work += self.takes.size()
        for label in range(self.takes.size()):
            k = self.residues[label]
            if self.alive[words[k].index] & words[k].bits or solver.fails(self.takes[label]):
                continue
            k, end = self.supports.first_word[label], self.supports.first_word[label + 1]
            while k < end and not self.alive[words[k].index] & words[k].bits:
                k += 1
            solver.work += k - self.supports.first_word[label]
            if k < end:
                self.residues[label] = k
            elif not solver.infer(negated(self.takes[label]), Reason(self.number, label, 0)):
                return False
        return True

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        """Each tuple with the value had lost another of its values. One lost value accounts for many tuples."""
        cdef Word* words = self.supports.rows.data()
        cdef int first = self.supports.first_word[reason.detail], last = self.supports.first_word[reason.detail + 1]
        for k in range(first, last):
            self.unexplained[words[k].index] = words[k].bits
        for k in range(first, last):
            w = words[k].index
            while self.unexplained[w]:
                lost = self.first_lost(solver, 64 * w + take_lowest(&self.unexplained[w]), at)
                out.push_back(negated(self.takes[lost]))
                for other in range(self.supports.first_word[lost], self.supports.first_word[lost + 1]):
                    self.unexplained[words[other].index] &= ~words[other].bits
                solver.work += (
                    4 * self.supports.arity + self.supports.first_word[lost + 1] - self.supports.first_word[lost]
                )

    cdef int first_lost(self, Solver solver, int index, int at) noexcept nogil:
        cdef int earliest = at, found = NONE, event
        cdef Literal lost
        for column in range(self.supports.arity):
            label = self.supports.label(column, self.supports.tuples[index * self.supports.arity + column])
            lost = negated(self.takes[label])
            if solver.root_lower[lost.side] >= lost.bound:
                return label
            event = solver.event_of(lost) if solver.holds(lost) else at
            if event < earliest:
                earliest, found = event, label
        return found


cdef void post_table(Encoder encoder, const Row* row):
    post_tuples(
        encoder, encoder.model.scope(row), shared_supports(encoder.shared, encoder.model.data(row), row.size, row.arity)
    )


cdef void post_tuples(Encoder encoder, const Var* scope, Supports supports):
    cdef Solver solver = encoder.solver
    cdef CompactTable table
    cdef Literals takes
    for column in range(supports.arity):
        first, last = supports.first_label[column], supports.first_label[column + 1]
        encoder.confine(scope[column], supports.values.data() + first, last - first)
        for label in range(first, last):
            takes.push_back(solver.equals(scope[column], supports.values[label]))
    if supports.arity == 2 and supports.count <= 2000:
        post_pairs(encoder, supports, takes)
        return
    table = CompactTable()
    table.supports, table.takes, table.residues = supports, takes, supports.first_word
    table.alive.resize(supports.words, -1)
    table.unexplained.resize(supports.words)
    solver.add(table, Priority.NORMAL)
    for label in range(takes.size()):
        solver.subscribe(takes[label].side ^ 1, table.number, label)
        table.notify(solver, label, 0, 0)


cdef void post_pairs(Encoder encoder, Supports supports, Literals& takes) noexcept nogil:
    """A value requires one of its partners; if it lacks just one, it forbids that one."""
    cdef vector[char] is_partner
    cdef uint64_t bits
    cdef int other, lacking, missing = NONE
    for label in range(takes.size()):
        other, lacking = label < supports.first_label[1], 0
        is_partner.assign(takes.size(), False)
        for k in range(supports.first_word[label], supports.first_word[label + 1]):
            bits = supports.rows[k].bits
            while bits:
                index = 64 * supports.rows[k].index + take_lowest(&bits)
                is_partner[supports.label(other, supports.tuples[2 * index + other])] = True
        for partner in range(supports.first_label[other], supports.first_label[other + 1]):
            if is_partner[partner]:
                encoder.literals.push_back(takes[partner])
            else:
                lacking, missing = lacking + 1, partner
        if lacking == 1:
            encoder.literals.assign(1, negated(takes[missing]))
        encoder.literals.push_back(negated(takes[label]) if lacking else always())
        encoder.close_clause()
