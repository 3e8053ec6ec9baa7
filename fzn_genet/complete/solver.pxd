from cpython.ref cimport PyObject
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, Side
from fzn_genet.core.types cimport NONE, Value, Var, Work
from fzn_genet.model.model cimport Model, Setting, first_from

cdef enum:  # causes; a propagator's number is a cause too
    DECIDED = -1
    IMPLIED = -2  # by the literal (value, detail)
    CLAUSE = -3  # the clause at `detail`
    LISTED = -4  # by `value` literals from `detail` in `reasons`

cdef enum:
    PRIORITIES = 3

cdef struct Reason:
    int cause, detail
    Value value

cdef struct Event:  # a side's bound rose
    Value old, new
    Reason reason
    Side side
    int previous  # the side's event before this one, or NONE
    int level

cdef struct Watch:
    Value threshold  # the watched literal is false once the list's side reaches this
    Literal blocker  # the clause holds if this does
    int clause  # NONE for a binary clause, whose other literal is the blocker

cdef packed struct Clause:  # in `arena` it takes one Literal's room, before its literals
    int size
    short glue  # 0 for a clause of the model
    short idle  # clean-ups since it last took part in a conflict
    int cursor  # where the last search for a literal to watch ended

cdef struct Buckets:  # a side's watch lists, each for a stretch of thresholds
    Value base
    int first, shift

cdef struct Index:  # into a variable's equality Booleans: `places[first + value - low]`, for values up to `high`
    Value low, high
    int first

cdef struct Subscription:
    int propagator, tag

cdef struct Level:
    int events, writes, reasons

cdef struct Write:
    Value* cell
    Value old

ctypedef vector[Literal] Literals

cdef class Solver


cdef class Propagator:
    """State that must go back on backtracking is written with `Solver.store`. Methods return False on a conflict."""
    cdef int number, priority
    cdef bint queued
    cdef bint is_wordy  # its explanations are too long to be worth following when a clause is minimised

    # A subscribed side rose. It may infer at once, or `schedule` itself, as it does by default.
    cdef bint notify(self, Solver solver, int tag, Value old, Value new) noexcept nogil
    cdef bint propagate(self, Solver solver) noexcept nogil
    # Adds literals that held before event `at` and imply `literal`, which it inferred, or something weaker, lazily.
    cdef void explain(self, Solver solver, Reason reason, Literal literal, int at, Literals& out) noexcept nogil


@final
cdef class Solver:
    cdef Model model  # its own copy; it grows as encodings add variables
    cdef list owned  # keeps the propagators alive
    cdef vector[Value] lower, root_lower  # by side
    cdef vector[int] latest  # each side's last event, or NONE
    cdef vector[Event] events
    cdef vector[Level] levels
    cdef vector[Write] writes
    cdef Literals reasons
    cdef size_t reasons_used, head
    cdef Literals conflict  # literals that hold now and cannot all hold
    cdef bint infeasible
    cdef bint overwhelmed  # the last propagation crept on for too long and was cut short, without a conflict
    cdef Work work, propagations

    cdef Literals arena
    cdef vector[Buckets] buckets
    cdef vector[vector[Watch]] watches
    cdef vector[int] learned

    cdef vector[PyObject*] propagators
    cdef vector[vector[Subscription]] subscriptions
    cdef vector[int] queues[PRIORITIES]
    cdef size_t queue_heads[PRIORITIES]

    cdef vector[vector[Setting]] equalities  # each variable's Booleans for `it has this value`, sorted by value
    cdef vector[Setting] tested  # what such a Boolean stands for
    cdef vector[Index] indices
    cdef vector[int] places
    cdef vector[Value] excluded  # how many of each variable's equality Booleans are false

    # Building, at the root.
    cdef Var new_variable(self, Value low, Value high) noexcept nogil
    cdef void add_equality(self, Var x, Value value, Var boolean) noexcept nogil
    cdef Literal equals(self, Var x, Value value) noexcept nogil
    cdef void add_clause(self, Literals& literals) noexcept nogil
    cdef void add_implication(self, Literal condition, Literal consequence) noexcept nogil
    cdef void add(self, Propagator propagator, int priority)
    cdef void subscribe(self, Side side, int propagator, int tag=*) noexcept nogil
    cdef void subscribe_bounds(self, Var var, int propagator, int tag=*) noexcept nogil

    # Inference. `because` lists the premises for the next `conclude` or `fail`.
    cdef bint infer(self, Literal literal, Reason reason) noexcept nogil
    cdef Reason listed(self) noexcept nogil
    cdef bint conclude(self, Literal literal) noexcept nogil
    cdef bint fail(self) noexcept nogil
    cdef void because_value(self, Var var) noexcept nogil
    cdef bint exclude(self, Var var, Value value, Reason reason) noexcept nogil
    cdef bint allows(self, Var var, Value value) noexcept nogil
    cdef Var equality(self, Var x, Value value) noexcept nogil
    cdef bint drain(self) noexcept nogil
    cdef bint propagate(self) noexcept nogil
    cdef void explain(self, Reason reason, Literal literal, int at, Literals& out) noexcept nogil

    cdef void decide(self, Literal literal) noexcept nogil
    cdef void open_level(self) noexcept nogil
    cdef void backtrack(self, int level) noexcept nogil
    cdef int attach(self, Literals& literals, int glue) noexcept nogil
    cdef void watch(self, Literal literal, Literal blocker, int clause) noexcept nogil
    cdef void index_equalities(self) noexcept nogil
    cdef bint propagate_clauses(self, Side side, Value old, Value new) noexcept nogil
    cdef bint propagate_equalities(self, Side side, Value old, Value new) noexcept nogil

    cdef inline int equality_from(self, Var x, Value value) noexcept nogil:
        """The place of the variable's first equality Boolean for a value from `value` on."""
        cdef Index* index = &self.indices[x]
        if index.low <= value <= index.high:
            return self.places[index.first + value - index.low]
        return first_from(self.equalities[x].data(), self.equalities[x].size(), value)

    cdef inline int level(self) noexcept nogil:
        return self.levels.size()

    cdef inline Value least(self, Side side) noexcept nogil:
        return self.lower[side]

    cdef inline Value most(self, Side side) noexcept nogil:
        return -self.lower[side ^ 1]

    cdef inline Value low(self, Var var) noexcept nogil:
        return self.lower[2 * var]

    cdef inline Value high(self, Var var) noexcept nogil:
        return -self.lower[2 * var + 1]

    cdef inline bint is_fixed(self, Var var) noexcept nogil:
        return self.lower[2 * var] + self.lower[2 * var + 1] == 0

    cdef inline bint holds(self, Literal literal) noexcept nogil:
        return self.lower[literal.side] >= literal.bound

    cdef inline bint fails(self, Literal literal) noexcept nogil:
        return self.lower[literal.side ^ 1] + literal.bound > 0

    cdef inline Literal current(self, Side side) noexcept nogil:
        return Literal(self.lower[side], side)

    cdef inline Value least_at(self, Side side, int at) noexcept nogil:
        """The side's bound just before an event."""
        cdef int index = self.latest[side]
        cdef Value bound = self.lower[side]
        while index >= at:
            bound, index = self.events[index].old, self.events[index].previous
        return bound

    cdef inline int event_of(self, Literal literal) noexcept nogil:
        """The event that made a literal true; it must not be true at the root."""
        cdef int index = self.latest[literal.side]
        while self.events[index].old >= literal.bound:
            index = self.events[index].previous
        return index

    cdef inline void because(self, Literal premise) noexcept nogil:
        if premise.bound > self.root_lower[premise.side]:
            self.reasons.push_back(premise)

    cdef inline void because_fixed(self, Var var) noexcept nogil:
        self.because(self.current(2 * var))
        self.because(self.current(2 * var + 1))

    cdef inline bint imply(self, Literal premise, Literal literal) noexcept nogil:
        return self.holds(literal) or self.infer(literal, Reason(IMPLIED, premise.side, premise.bound))

    cdef inline void store(self, Value* cell, Value value) noexcept nogil:
        if not self.levels.empty():
            self.writes.push_back(Write(cell, cell[0]))
        cell[0] = value

    cdef inline void schedule(self, Propagator propagator) noexcept nogil:
        if not propagator.queued:
            propagator.queued = True
            self.queues[propagator.priority].push_back(propagator.number)

    cdef inline Clause* clause_at(self, int clause) noexcept nogil:
        return <Clause*>&self.arena[clause]
