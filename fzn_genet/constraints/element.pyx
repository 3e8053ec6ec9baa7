"""result = entries[i] or entries[i, j], where the entries are constants (LOOKUP) or variables (ELEMENT)."""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, at_least, at_most, minus, negated, never, plus
from fzn_genet.complete.solver cimport Literals, Propagator, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.constraints.linear cimport post_equal
from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Var, absolute
from fzn_genet.local.network cimport Function
from fzn_genet.model.model cimport Kind, Setting, entry_at, entry_count, index_count

cdef int TRIES = 12  # index values that one trace looks at
cdef Value MOST_PAIRS = 700  # up to here, two indices are encoded as one


cdef class Lookup(Function):
    cdef Row row
    cdef Var i, j
    cdef const Value* table

    cdef Value compute(self, Network net) noexcept nogil:
        return self.table[entry_at(&self.row, net.read(self.i), net.read(self.j))]

    cdef Value entry_value(self, Network net, Value position) noexcept nogil:
        return self.table[position]

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        """The index value, among a few, whose entry is nearest to `wanted` without being the present one."""
        cdef Var index = self.j if net.random.bits() & 1 else self.i
        cdef Value best = net.values[index], least_error = UNBOUNDED, value = net.model.sample(index, net.random)
        for _ in range(min(net.model.high[index] - net.model.low[index] + 1, TRIES)):
            value = net.model.at_least(index, value + 1) if value < net.model.high[index] else net.model.low[index]
            i, j = value if index == self.i else net.values[self.i], value if index == self.j else net.values[self.j]
            entry = self.entry_value(net, entry_at(&self.row, i, j))
            if absolute(entry - wanted) < least_error and value != net.values[index]:
                best, least_error = value, absolute(entry - wanted)
            net.work += 2
        return Setting(index, best)


@final
cdef class Element(Lookup):
    """Listens to the indices and to the one entry that they select."""
    cdef const Var* entries

    cdef Value compute(self, Network net) noexcept nogil:
        return net.read(self.entries[entry_at(&self.row, net.read(self.i), net.read(self.j))])

    cdef inline Var selected(self, Network net) noexcept nogil:
        return self.entries[entry_at(&self.row, net.values[self.i], net.values[self.j])]

    cdef void evaluate(self, Network net) noexcept nogil:
        net.follow(self.node, self.selected(net))
        net.define(self.output, net.values[self.selected(net)])

    cdef Value entry_value(self, Network net, Value position) noexcept nogil:
        return net.values[self.entries[position]]

    cdef Setting trace(self, Network net, Var output, Value wanted) noexcept nogil:
        cdef Var entry = self.selected(net)
        cdef bint can_move = net.values[entry] != (
            net.model.high[entry] if wanted > net.values[entry] else net.model.low[entry]
        )
        if can_move and net.random.bits() & 1:
            return Setting(entry, wanted)
        return Lookup.trace(self, net, output, wanted)


cdef void wire_element(Network net, const Row* row):
    cdef Lookup node = Lookup() if row.kind == Kind.LOOKUP else Element()
    cdef Var* scope = net.model.scope(row)
    node.row, node.i, node.j, node.table = row[0], scope[0], scope[index_count(row) - 1], net.model.data(row)
    node.scope.assign(scope, scope + index_count(row))
    if row.kind == Kind.ELEMENT:
        (<Element>node).entries = scope + index_count(row)
    node.attach(net, row.result, may_leave_bounds(net, row))


cdef bint may_leave_bounds(Network net, const Row* row) noexcept nogil:
    """An index that is itself defined can pass through the holes of its domain, so every entry counts."""
    cdef Value low = net.model.low[row.result], high = net.model.high[row.result]
    for position in range(entry_count(row)):
        if row.kind == Kind.LOOKUP:
            if not low <= net.model.data(row)[position] <= high:
                return True
        else:
            entry = net.model.scope(row)[index_count(row) + position]
            if net.model.low[entry] < low or net.model.high[entry] > high:
                return True
    return False


cdef struct Axis:
    Var index
    Value first  # the index value of the first selector
    int count, stride
    int selectors  # where its literals start


@final
cdef class Selection(Propagator):
    """Bounds the result by the entries that can still be selected, and rules out those that miss the result.
    With two indices, it works along one of them once the other is fixed."""
    cdef Axis axes[2]
    cdef Literals selectors
    cdef const Value* table  # NULL if the entries are variables
    cdef const Var* entries
    cdef Var result
    cdef Value origin  # the entry of the first selectors
    cdef Value supports[2]  # the entries that gave the result's bounds
    cdef bint paired

    cdef inline Value least(self, Solver solver, Value position, int flip) noexcept nogil:
        if self.table != NULL:
            return -self.table[position] if flip else self.table[position]
        return solver.least(plus(self.entries[position]) ^ flip)

    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        """With one index, a tag is the place of a selector or an entry that changed."""
        if self.queued:
            return True
        if self.paired:
            if solver.is_fixed(self.axes[0].index) or solver.is_fixed(self.axes[1].index):
                solver.schedule(self)
        elif tag == NONE or tag == self.supports[0] or tag == self.supports[1]:
            solver.schedule(self)
        elif self.table == NULL and not solver.fails(self.selectors[tag]) and (
            self.least(solver, self.origin + tag, 0) > solver.high(self.result)
            or -self.least(solver, self.origin + tag, 1) < solver.low(self.result)
        ):
            solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef int along = self.paired and not solver.is_fixed(self.axes[1].index), alive = 0, support = 0, k
        cdef Axis axis = self.axes[along], across = self.axes[1 - along]
        cdef Literal* selectors = &self.selectors[axis.selectors]
        cdef Value line = solver.low(across.index) - across.first if self.paired else 0, best
        cdef Value start = self.origin + line * across.stride
        cdef Reason reason
        if self.paired and not solver.is_fixed(across.index):
            return True
        first, last = solver.low(axis.index) - axis.first, solver.high(axis.index) - axis.first
        solver.work += 2 * (last - first)
        for flip in range(2):
            side, best, alive = plus(self.result) ^ flip, UNBOUNDED, 0
            for k in range(first, last + 1):
                if solver.fails(selectors[k]):
                    continue
                least = self.least(solver, start + k * axis.stride, flip)
                if least > solver.most(side):
                    reason = Reason(self.number, code(DROP, along, flip, k), line)
                    if not solver.infer(negated(selectors[k]), reason):
                        return False
                    solver.schedule(self)
                else:
                    alive += 1
                    if least < best:
                        best, support = least, k
            if not alive:
                return True  # the index's own Booleans fail
            if self.supports[flip] != support:
                solver.store(&self.supports[flip], support)
            if not solver.infer(at_least(side, best), Reason(self.number, code(BOUND, along, flip, 0), line)):
                return False
        for flip in range(2 if self.table == NULL and alive == 1 and solver.holds(selectors[support]) else 0):
            side = plus(self.entries[start + support * axis.stride]) ^ flip
            reason = Reason(self.number, code(COPY, along, flip, support), line)
            if not solver.infer(at_least(side, solver.least(plus(self.result) ^ flip)), reason):
                return False
        return True

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        cdef int rule = reason.detail & 3, along = reason.detail >> 2 & 1, flip = reason.detail >> 3 & 1
        cdef int k = reason.detail >> 4, side = plus(self.result) ^ flip
        cdef Axis axis = self.axes[along], across = self.axes[1 - along]
        cdef Literal* selectors = &self.selectors[axis.selectors]
        cdef Value start = self.origin + reason.value * across.stride
        if self.paired:
            out.push_back(self.selectors[across.selectors + reason.value])
        if rule == COPY:
            out.push_back(selectors[k])
            out.push_back(at_least(side, literal.bound))
        elif rule == DROP and self.table != NULL:
            out.push_back(at_most(side, self.least(solver, start + k * axis.stride, flip) - 1))
        elif rule == DROP:
            most = -solver.least_at(side ^ 1, at)
            out.push_back(at_most(side, most))
            out.push_back(at_least(plus(self.entries[start + k * axis.stride]) ^ flip, most + 1))
        else:
            self.explain_bound(solver, axis, start, flip, literal.bound, at, out)

    cdef void explain_bound(
        self, Solver solver, Axis axis, Value start, int flip, Value bound, int at, Literals& out
    ) noexcept nogil:
        """Each entry below the bound was out of the index's range, deselected, or had risen."""
        cdef Literal* selectors = &self.selectors[axis.selectors]
        cdef Value first = solver.least_at(plus(axis.index), at) - axis.first
        cdef Value last = -solver.least_at(minus(axis.index), at) - axis.first
        cdef Value before = NONE, after = axis.count
        cdef Literal deselected, risen = never()
        if first == last and solver.least_at(selectors[first].side, at) >= selectors[first].bound:
            out.push_back(selectors[first])
            if self.table == NULL:
                out.push_back(at_least(plus(self.entries[start + first * axis.stride]) ^ flip, bound))
            return
        solver.work += axis.count
        for k in range(axis.count):
            position, deselected = start + k * axis.stride, negated(selectors[k])
            if self.table == NULL:
                risen = at_least(plus(self.entries[position]) ^ flip, bound)
            if (
                solver.root_lower[risen.side] >= risen.bound
                if self.table == NULL
                else self.least(solver, position, flip) >= bound
            ):
                continue
            if k < first:
                before = k
            elif k > last:
                after = min(after, k)
            else:
                out.push_back(deselected if solver.least_at(deselected.side, at) >= deselected.bound else risen)
        out.push_back(at_least(plus(axis.index), axis.first + before + 1))
        out.push_back(at_most(plus(axis.index), axis.first + after - 1))


cdef enum Rule:
    DROP
    BOUND
    COPY


cdef inline int code(Rule rule, int along, int flip, int place) noexcept nogil:
    return <int>rule | along << 2 | flip << 3 | place << 4


cdef void post_element(Encoder encoder, const Row* row):
    cdef Var* scope = encoder.model.scope(row)
    cdef Value pairs = encoder.model.count(scope[0]) * encoder.model.count(scope[1]) if row.width else 0
    if row.width and (pairs > MOST_PAIRS or not encoder.affords(12 * pairs)):
        post_selection(encoder, row, scope[0], scope[1])
        return
    cdef Var index = pair_up(encoder, row) if row.width else scope[0]
    cdef Value count = encoder.model.count(index)
    if row.kind == Kind.LOOKUP and (encoder.is_labelled(row.result) or count <= 8) and encoder.affords(2 * count):
        post_values(encoder, row, index)
    elif row.kind == Kind.ELEMENT and encoder.model.is_fixed(row.result):
        post_fixed_result(encoder, row, index)
    else:
        post_selection(encoder, row, index, NONE)
        if (
            row.kind == Kind.ELEMENT
            and encoder.is_labelled(row.result)
            and count * encoder.model.count(row.result) <= 200
        ):
            post_equal_labels(encoder, row, index)


cdef Var pair_up(Encoder encoder, const Row* row):
    """One index that stands for both, tied to them value by value."""
    cdef Var i = encoder.model.scope(row)[0], j = encoder.model.scope(row)[1]
    cdef Value low = row.width * encoder.model.low[i] + encoder.model.low[j]
    cdef Var joint = encoder.solver.new_variable(low, row.width * encoder.model.high[i] + encoder.model.high[j])
    cdef vector[Value] i_values, j_values, allowed
    encoder.model.list_values(i, i_values)
    encoder.model.list_values(j, j_values)
    for a in i_values:
        for b in j_values:
            allowed.push_back(row.width * a + b)
    encoder.model.keep_values(joint, allowed)
    encoder.post_holes(joint)
    for a in i_values:
        for b in j_values:
            both = encoder.solver.equals(joint, row.width * a + b)
            encoder.solver.add_implication(both, encoder.solver.equals(i, a))
            encoder.solver.add_implication(both, encoder.solver.equals(j, b))
            encoder.literals.push_back(both)
        encoder.literals.push_back(negated(encoder.solver.equals(i, a)))
        encoder.close_clause()
    for b in j_values:
        for a in i_values:
            encoder.literals.push_back(encoder.solver.equals(joint, row.width * a + b))
        encoder.literals.push_back(negated(encoder.solver.equals(j, b)))
        encoder.close_clause()
    return joint


cdef void post_values(Encoder encoder, const Row* row, Var index):
    """The result takes a value exactly when the index selects an entry that has it."""
    cdef vector[Value] values, entries
    cdef vector[pair[Value, Value]] by_entry
    encoder.model.list_values(index, values)
    for value in values:
        by_entry.push_back(pair[Value, Value](encoder.model.data(row)[value - row.constant], value))
    sort(by_entry.begin(), by_entry.end())
    for k in range(by_entry.size()):
        entry = by_entry[k].first
        taken, selector = encoder.solver.equals(row.result, entry), encoder.solver.equals(index, by_entry[k].second)
        encoder.solver.add_implication(selector, taken)
        encoder.literals.push_back(selector)
        if k + 1 == by_entry.size() or by_entry[k + 1].first != entry:
            encoder.literals.push_back(negated(taken))
            encoder.close_clause()
            entries.push_back(entry)
    encoder.confine(row.result, entries.data(), entries.size())


cdef inline Var entry_for(Encoder encoder, const Row* row, Value value) noexcept nogil:
    return encoder.model.scope(row)[index_count(row) + value - row.constant]


cdef void post_fixed_result(Encoder encoder, const Row* row, Var index):
    cdef vector[Value] values
    encoder.model.list_values(index, values)
    for value in values:
        matches = encoder.solver.equals(entry_for(encoder, row, value), encoder.model.low[row.result])
        encoder.solver.add_implication(encoder.solver.equals(index, value), matches)


cdef void post_equal_labels(Encoder encoder, const Row* row, Var index):
    cdef vector[Value] values
    encoder.model.list_values(index, values)
    for value in values:
        encoder.term(1, entry_for(encoder, row, value))
        encoder.term(-1, row.result)
        post_equal(encoder, 0, encoder.solver.equals(index, value))


cdef void post_selection(Encoder encoder, const Row* row, Var first_index, Var second_index):
    cdef Solver solver = encoder.solver
    cdef Selection selection = Selection()
    cdef Var[2] indices = [first_index, second_index]
    cdef Literal selector
    selection.result, selection.paired = row.result, second_index != NONE
    selection.table = encoder.model.data(row) if row.kind == Kind.LOOKUP else NULL
    selection.entries = encoder.model.scope(row) + index_count(row)
    selection.origin = -row.constant
    solver.add(selection, Priority.NORMAL)
    solver.subscribe_bounds(row.result, selection.number, NONE)
    for a in range(1 + selection.paired):
        index, stride = indices[a], row.width if selection.paired and a == 0 else 1
        low, count = encoder.model.low[index], encoder.model.high[index] - encoder.model.low[index] + 1
        selection.axes[a] = Axis(index, low, count, stride, selection.selectors.size())
        selection.origin += stride * low
        solver.subscribe_bounds(index, selection.number, NONE)
        for k in range(count):
            selector = solver.equals(index, low + k)
            selection.selectors.push_back(selector)
            if not selection.paired and selector.side >> 1 != index:
                solver.subscribe(selector.side ^ 1, selection.number, k)
    for position in range(entry_count(row) if row.kind == Kind.ELEMENT else 0):
        k = position - selection.origin
        if selection.paired or 0 <= k < selection.axes[0].count:
            solver.subscribe_bounds(selection.entries[position], selection.number, k)
