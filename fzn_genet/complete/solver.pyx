"""The trail of bounds, and propagation through clauses, equality Booleans and propagators.

A literal is any bound on any variable, so none has to be created or linked to its neighbours. Only `x = v` needs a
Boolean of its own, made when a constraint asks for it.
"""
from cython cimport final
from libcpp.algorithm cimport sort

from fzn_genet.complete.literals cimport always, at_least, at_most, minus, negated, never, plus, truth_of
from fzn_genet.core.bits cimport bit_length

cdef int BUCKET_BITS = 6  # a side has at most 2^6 watch lists
cdef size_t LONGEST_CREEP = 1 << 22  # events, beyond a few for each variable


cdef class Propagator:
    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil:
        solver.schedule(self)
        return True

    cdef bint propagate(self, Solver solver) noexcept nogil:
        return True

    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        pass


@final
cdef class Solver:
    def __init__(self, Model model):
        self.model, self.owned, self.infeasible = model, [], model.infeasible
        with nogil:
            self.new_variable(0, 0)

    cdef Var new_variable(self, Value low, Value high) noexcept nogil:
        cdef Var var = self.model.new_variable(low, high)
        for new in range(self.tested.size(), var + 1):
            self.lower.push_back(self.model.low[new])
            self.lower.push_back(-self.model.high[new])
            self.tested.push_back(Setting(NONE, 0))
        for side in range(self.latest.size(), self.lower.size()):
            self.root_lower.push_back(self.lower[side])
            self.latest.push_back(NONE)
            self.buckets.push_back(Buckets(0, NONE, 0))
        self.subscriptions.resize(self.lower.size())
        self.equalities.resize(self.tested.size())
        self.indices.resize(self.tested.size(), Index(1, 0, 0))
        self.excluded.resize(self.tested.size())
        return var

    cdef void index_equalities(self) noexcept nogil:
        """Once the building is done."""
        cdef int place
        for x in range(self.equalities.size()):
            low, high = self.model.low[x], self.model.high[x] + 1
            if self.equalities[x].empty() or high - low > 8 * <Value>self.equalities[x].size() + 64:
                continue
            self.indices[x], place = Index(low, high, self.places.size()), 0
            for value in range(low, high + 1):
                self.places.push_back(place)
                place += place < self.equalities[x].size() and self.equalities[x][place].value == value

    cdef void add_equality(self, Var x, Value value, Var boolean) noexcept nogil:
        """Ties a Boolean to `x = value`."""
        cdef int place = self.equality_from(x, value)
        cdef Literal same
        cdef bint known = self.equality(x, value) != NONE
        cdef bint inside = self.low(x) < value < self.high(x) and self.model.contains(x, value)
        if inside and not known and self.tested[boolean].var == NONE and not self.is_fixed(boolean):
            self.equalities[x].insert(self.equalities[x].begin() + place, Setting(boolean, value))
            self.tested[boolean], self.indices[x] = Setting(x, value), Index(1, 0, 0)
        else:
            same = self.equals(x, value)
            self.add_implication(same, truth_of(boolean))
            self.add_implication(truth_of(boolean), same)

    cdef Literal equals(self, Var x, Value value) noexcept nogil:
        """The literal for `x = value`. At either end of the domain a bound serves."""
        if not self.low(x) <= value <= self.high(x) or not self.model.contains(x, value):
            return never()
        if value == self.low(x):
            return at_most(plus(x), value)
        if value == self.high(x):
            return at_least(plus(x), value)
        if self.equality(x, value) == NONE:
            self.add_equality(x, value, self.new_variable(0, 1))
        return truth_of(self.equality(x, value))

    cdef void add_clause(self, Literals& literals) noexcept nogil:
        """Simplifies the literals in place."""
        cdef size_t kept = 0
        cdef Literal literal
        sort_literals(literals)
        for i in range(literals.size()):
            literal = literals[i]
            if self.holds(literal):
                return
            if self.fails(literal) or kept and literals[kept - 1].side == literal.side:
                continue
            if kept and literals[kept - 1].side == literal.side ^ 1 and literals[kept - 1].bound + literal.bound <= 1:
                return
            literals[kept] = literal
            kept += 1
        literals.resize(kept)
        if kept >= 2:
            self.attach(literals, 0)
        elif not kept or not self.imply(always(), literals[0]):
            self.infeasible = True

    cdef void add_implication(self, Literal condition, Literal consequence) noexcept nogil:
        self.conflict.clear()
        self.conflict.push_back(negated(condition))
        self.conflict.push_back(consequence)
        self.add_clause(self.conflict)

    cdef void add(self, Propagator propagator, int priority):
        propagator.number, propagator.priority = self.propagators.size(), priority
        self.propagators.push_back(<PyObject*>propagator)
        self.owned.append(propagator)
        self.schedule(propagator)

    cdef void subscribe(self, Side side, int propagator, int tag=0) noexcept nogil:
        if not self.is_fixed(side >> 1):
            self.subscriptions[side].push_back(Subscription(propagator, tag))

    cdef void subscribe_bounds(self, Var var, int propagator, int tag=0) noexcept nogil:
        self.subscribe(plus(var), propagator, tag)
        self.subscribe(minus(var), propagator, tag)

    cdef int attach(self, Literals& literals, int glue) noexcept nogil:
        """Watches the first two literals. Returns the clause's place, or NONE for a binary one."""
        cdef int clause = NONE
        if literals.size() > 2:
            clause = self.arena.size()
            self.arena.resize(clause + 1)
            self.clause_at(clause)[0] = Clause(literals.size(), min(glue, 30000), 0, 2)
            self.arena.insert(self.arena.end(), literals.begin(), literals.end())
            if glue:
                self.learned.push_back(clause)
        self.watch(literals[0], literals[1], clause)
        self.watch(literals[1], literals[0], clause)
        return clause

    cdef void watch(self, Literal literal, Literal blocker, int clause) noexcept nogil:
        cdef Literal falsifier = negated(literal)
        cdef Buckets* buckets = &self.buckets[falsifier.side]
        cdef Value last
        if buckets.first == NONE:
            low, high = self.model.low[literal.side >> 1], self.model.high[literal.side >> 1]
            buckets.base, last = (-high if falsifier.side & 1 else low) + 1, high - low - 1
            buckets.first, buckets.shift = self.watches.size(), max(0, bit_length(last) - BUCKET_BITS)
            self.watches.resize(buckets.first + (last >> buckets.shift) + 1)
        self.watches[buckets.first + ((falsifier.bound - buckets.base) >> buckets.shift)].push_back(
            Watch(falsifier.bound, blocker, clause)
        )

    cdef bint infer(self, Literal literal, Reason reason) noexcept nogil:
        cdef Side side = literal.side
        cdef Value old = self.lower[side], most = self.most(side)
        if literal.bound <= old:
            return True
        if literal.bound > most:
            self.conflict.clear()
            if reason.cause < 0:
                self.explain(reason, literal, self.events.size(), self.conflict)
                self.conflict.push_back(negated(literal))
            else:
                self.explain(reason, at_least(side, most + 1), self.events.size(), self.conflict)
                self.conflict.push_back(self.current(side ^ 1))
            return False
        self.events.push_back(Event(old, literal.bound, reason, side, self.latest[side], self.levels.size()))
        self.lower[side], self.latest[side] = literal.bound, self.events.size() - 1
        if self.levels.empty():
            self.root_lower[side] = literal.bound
        return True

    cdef Reason listed(self) noexcept nogil:
        """The premises given so far, as a reason that may serve several inferences."""
        cdef size_t first = self.reasons_used
        self.reasons_used = self.reasons.size()
        return Reason(LISTED, first, self.reasons_used - first)

    cdef bint conclude(self, Literal literal) noexcept nogil:
        if self.holds(literal):
            self.reasons.resize(self.reasons_used)
            return True
        return self.infer(literal, self.listed())

    cdef bint fail(self) noexcept nogil:
        return self.conclude(never())

    cdef Var equality(self, Var x, Value value) noexcept nogil:
        """The Boolean for `x = value`, or NONE if there is none."""
        place = self.equality_from(x, value)
        if place < self.equalities[x].size() and self.equalities[x][place].value == value:
            return self.equalities[x][place].var
        return NONE

    cdef bint allows(self, Var var, Value value) noexcept nogil:
        if not self.low(var) <= value <= self.high(var):
            return False
        boolean = self.equality(var, value)
        return self.model.contains(var, value) if boolean == NONE else self.high(boolean) == 1

    cdef void because_value(self, Var var) noexcept nogil:
        boolean = self.equality(var, self.low(var))
        if boolean != NONE and self.low(boolean):
            self.because(truth_of(boolean))
        else:
            self.because_fixed(var)

    cdef bint exclude(self, Var var, Value value, Reason reason) noexcept nogil:
        """Infers `var != value` for a listed reason. Without an equality Boolean, only a bound can be moved."""
        cdef Side side = plus(var) if value == self.low(var) else minus(var)
        if not self.low(var) <= value <= self.high(var):
            return True
        boolean = self.equality(var, value)
        if boolean != NONE:
            return self.infer(negated(truth_of(boolean)), reason)
        if value != self.low(var) and value != self.high(var):
            return True
        if self.lower[side] > self.root_lower[side]:
            for i in range(reason.value):
                self.because(self.reasons[reason.detail + i])
            self.because(self.current(side))
            reason = self.listed()
        return self.infer(at_least(side, self.lower[side] + 1), reason)

    cdef void explain(self, Reason reason, Literal literal, int at, Literals& out) noexcept nogil:
        cdef Literal* literals
        if reason.cause == IMPLIED:
            out.push_back(Literal(reason.value, reason.detail))
        elif reason.cause == CLAUSE:
            literals = &self.arena[reason.detail + 1]
            self.clause_at(reason.detail).idle = 0
            for i in range(self.clause_at(reason.detail).size):
                if literals[i].side != literal.side:
                    out.push_back(negated(literals[i]))
        elif reason.cause == LISTED:
            out.insert(
                out.end(), self.reasons.begin() + reason.detail, self.reasons.begin() + reason.detail + reason.value
            )
        elif reason.cause >= 0:
            (<Propagator>self.propagators[reason.cause]).explain(self, reason, literal, at, out)

    cdef void decide(self, Literal literal) noexcept nogil:
        self.open_level()
        self.infer(literal, Reason(DECIDED, 0, 0))

    cdef void open_level(self) noexcept nogil:
        if self.levels.empty():  # what holds at the root needs no history
            for event in self.events:
                self.latest[event.side] = NONE
            self.events.clear()
            self.reasons.clear()
            self.head = self.reasons_used = 0
        self.levels.push_back(Level(self.events.size(), self.writes.size(), self.reasons_used))

    cdef void backtrack(self, int level) noexcept nogil:
        cdef Level start
        if level >= self.level():
            return
        start = self.levels[level]
        for i in range(<int>self.events.size() - 1, start.events - 1, -1):
            side = self.events[i].side
            self.lower[side], self.latest[side] = self.events[i].old, self.events[i].previous
        for i in range(<int>self.writes.size() - 1, start.writes - 1, -1):
            self.writes[i].cell[0] = self.writes[i].old
        self.work += self.events.size() - start.events + (self.writes.size() - start.writes) // 4
        self.events.resize(start.events)
        self.writes.resize(start.writes)
        self.reasons.resize(start.reasons)
        self.levels.resize(level)
        self.head, self.reasons_used = start.events, start.reasons
        for priority in range(PRIORITIES):
            for i in range(self.queue_heads[priority], self.queues[priority].size()):
                (<Propagator>self.propagators[self.queues[priority][i]]).queued = False
            self.queues[priority].clear()
            self.queue_heads[priority] = 0

    cdef bint drain(self) noexcept nogil:
        """Tells clauses and subscribers of all new events."""
        cdef Subscription* listeners
        while self.head < self.events.size():
            side, old, new = self.events[self.head].side, self.events[self.head].old, self.events[self.head].new
            self.head += 1
            self.propagations += 1
            if self.head > LONGEST_CREEP + 4 * self.lower.size():
                self.overwhelmed = True
                return False
            if not self.propagate_equalities(side, old, new):
                return False
            if self.buckets[side].first != NONE and not self.propagate_clauses(side, old, new):
                return False
            listeners = self.subscriptions[side].data()
            self.work += 6 + 2 * self.subscriptions[side].size()
            for listener in listeners[:self.subscriptions[side].size()]:
                if not (<Propagator>self.propagators[listener.propagator]).notify(self, listener.tag, old, new):
                    return False
        return True

    cdef bint propagate(self) noexcept nogil:
        """Runs to a fixed point, cheapest inferences first. False on a conflict."""
        cdef int priority
        while self.drain():
            priority = 0
            while priority < PRIORITIES and self.queues[priority].empty():
                priority += 1
            if priority == PRIORITIES:
                return True
            propagator = self.propagators[self.queues[priority][self.queue_heads[priority]]]
            self.queue_heads[priority] += 1
            if self.queue_heads[priority] == self.queues[priority].size():
                self.queues[priority].clear()
                self.queue_heads[priority] = 0
            (<Propagator>propagator).queued = False
            self.work += 4
            if not (<Propagator>propagator).propagate(self):
                break
        return False

    cdef bint propagate_clauses(self, Side side, Value old, Value new) noexcept nogil:
        cdef Buckets buckets = self.buckets[side]
        cdef Value* lower = self.lower.data()
        cdef Literal* literals
        cdef Literal other
        cdef Clause* clause
        cdef Watch watch
        cdef Watch* watches
        cdef size_t kept, count, index
        cdef bint consistent = True
        if new < buckets.base:
            return True
        first = (max(old + 1, buckets.base) - buckets.base) >> buckets.shift
        for bucket in range(buckets.first + first, buckets.first + ((new - buckets.base) >> buckets.shift) + 1):
            watches, count, kept, index = self.watches[bucket].data(), self.watches[bucket].size(), 0, 0
            self.work += 1 + count
            while index < count:
                watch = watches[index]
                index += 1
                if consistent and old < watch.threshold <= new and lower[watch.blocker.side] < watch.blocker.bound:
                    if watch.clause == NONE:
                        consistent = self.infer(watch.blocker, Reason(IMPLIED, side, watch.threshold))
                    else:
                        clause, literals = self.clause_at(watch.clause), &self.arena[watch.clause + 1]
                        if literals[0].side == side ^ 1:
                            literals[0], literals[1] = literals[1], literals[0]
                        other = watch.blocker = literals[0]
                        if lower[other.side] < other.bound:
                            if find_watch(self, clause, literals):
                                self.watch(literals[1], other, watch.clause)
                                continue
                            consistent = self.infer(other, Reason(CLAUSE, watch.clause, 0))
                watches[kept] = watch
                kept += 1
            self.watches[bucket].resize(kept)
            if not consistent:
                return False
        return True

    cdef bint propagate_equalities(self, Side side, Value old, Value new) noexcept nogil:
        cdef Var var = side >> 1
        cdef Setting test = self.tested[var]
        if test.var != NONE:
            if side & 1:
                self.store(&self.excluded[test.var], self.excluded[test.var] + 1)
                return skip_value(self, plus(test.var), test.value, var) and skip_value(
                    self, minus(test.var), -test.value, var
                )
            if not (self.imply(truth_of(var), at_least(plus(test.var), test.value))
                    and self.imply(truth_of(var), at_most(plus(test.var), test.value))):
                return False
        cdef int count = self.equalities[var].size(), step = -1 if side & 1 else 1, place
        if count == 0:
            return True
        place = self.equality_from(var, 1 - old) - 1 if side & 1 else self.equality_from(var, old)
        while 0 <= place < count and step * self.equalities[var][place].value <= new:
            boolean, value = self.equalities[var][place].var, step * self.equalities[var][place].value
            if value < new:
                if not self.imply(at_least(side, value + 1), negated(truth_of(boolean))):
                    return False
            elif self.high(boolean) == 0:
                return skip_value(self, side, value, boolean)
            elif self.most(side) == value == self.least(side):
                self.because_fixed(var)
                return self.conclude(truth_of(boolean))
            place += step
        return True


cdef inline bint skip_value(Solver solver, Side side, Value value, Var boolean) noexcept nogil:
    """Moves a bound off a value whose equality Boolean is false."""
    if solver.lower[side] != value:
        return True
    solver.because(at_least(side, value))
    solver.because(negated(truth_of(boolean)))
    return solver.conclude(at_least(side, value + 1))


cdef inline bint find_watch(Solver solver, Clause* clause, Literal* literals) noexcept nogil:
    """Brings a literal that is not false to the second place."""
    cdef int at = clause.cursor
    for tried in range(clause.size - 2):
        if not solver.fails(literals[at]):
            literals[1], literals[at] = literals[at], literals[1]
            clause.cursor = at
            solver.work += 4 + tried // 2
            return True
        at = at + 1 if at + 1 < clause.size else 2
    solver.work += 4 + clause.size // 2
    return False


cdef bint comes_before(Literal a, Literal b) noexcept nogil:
    return a.side < b.side or a.side == b.side and a.bound < b.bound


cdef void sort_literals(Literals& literals) noexcept nogil:
    sort(literals.begin(), literals.end(), comes_before)
