"""First-UIP conflict analysis over bounds, clause minimisation, and forgetting."""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair

from fzn_genet.complete.literals cimport always, negated
from fzn_genet.complete.solver cimport CLAUSE, DECIDED, Clause, Event, Propagator, Reason
from fzn_genet.core.types cimport NONE, Work

cdef enum State:
    UNSEEN
    IN_CONFLICT
    REDUNDANT
    NEEDED

cdef int DEEPEST_MINIMISATION = 12
cdef int LASTING_GLUE = 3
cdef size_t MOST_LITERALS = 1_500_000  # in all learned clauses, which bounds the memory of a long run


@final
cdef class Learner:
    def __init__(self, Solver solver, Activity activity):
        self.solver, self.activity, self.period, self.next_clean_up = solver, activity, 2000, 2000

    cdef bint learn(self, int assumed) noexcept nogil:
        cdef int glue, clause, pivot
        cdef Work began = self.solver.work
        self.level = 0
        for literal in self.solver.conflict:
            if literal.bound > self.solver.root_lower[literal.side]:
                self.level = max(self.level, self.solver.events[self.solver.event_of(literal)].level)
        if self.level <= assumed:
            self.solver.infeasible |= self.level == 0
            return False
        self.conflicts += 1
        self.notes.resize(max(self.notes.size(), self.solver.events.size()))
        self.open_count = 0
        for literal in self.solver.conflict:
            self.mark(literal)
        pivot = self.resolve()
        glue = self.build_clause(pivot)
        glue += self.clause.size() // 4 if assumed else 0  # assumptions share a level, but not a cause
        self.work += self.solver.work - began
        self.activity.decay()
        if self.clause.size() == 1:
            self.activity.backtrack(0)
            return self.solver.imply(always(), self.clause[0])
        self.activity.backtrack(self.solver.events[self.solver.event_of(negated(self.clause[1]))].level)
        clause, self.literals = self.solver.attach(self.clause, glue), self.literals + self.clause.size()
        if clause == NONE:
            return self.solver.imply(negated(self.clause[1]), self.clause[0])
        return self.solver.infer(self.clause[0], Reason(CLAUSE, clause, 0))

    cdef void mark(self, Literal literal) noexcept nogil:
        if literal.bound <= self.solver.root_lower[literal.side]:
            return
        cdef int index = self.solver.event_of(literal)
        cdef Note* note = &self.notes[index]
        if note.state == IN_CONFLICT:
            note.needed = max(note.needed, literal.bound)
            return
        note[0] = Note(literal.bound, IN_CONFLICT)
        self.touched.push_back(index)
        self.activity.bump(literal)
        if self.solver.events[index].level == self.level:
            self.open_count += 1
        else:
            self.earlier.push_back(index)

    cdef int resolve(self) noexcept nogil:
        """Replaces events of the conflict's level by their reasons until one is left, and returns it."""
        cdef int index = self.solver.events.size()
        while True:
            index -= 1
            if self.notes[index].state != IN_CONFLICT:
                continue
            if self.open_count == 1:
                return index
            self.open_count -= 1
            self.notes[index].state = UNSEEN
            self.mark_reason(index)

    cdef bint is_redundant(self, int index, Value needed, int depth) noexcept nogil:
        """Whether the rest of the clause implies this bound of an event."""
        cdef Event* event = &self.solver.events[index]
        cdef size_t first = self.premises.size(), at = first
        cdef Literal premise
        cdef bint redundant = True
        if event.reason.cause == DECIDED or depth > DEEPEST_MINIMISATION:
            return False
        if event.reason.cause >= 0 and (<Propagator>self.solver.propagators[event.reason.cause]).is_wordy:
            return False
        self.solver.explain(event.reason, Literal(needed, event.side), index, self.premises)
        self.solver.work += 6 + 2 * (self.premises.size() - first)
        while redundant and at < self.premises.size():
            premise = self.premises[at]
            at += 1
            if premise.bound <= self.solver.root_lower[premise.side]:
                continue
            source = self.solver.event_of(premise)
            state = self.notes[source].state
            if state == UNSEEN and self.level_seen[self.solver.events[source].level] == self.conflicts:
                redundant = self.is_redundant(source, premise.bound, depth + 1)
                self.notes[source] = Note(premise.bound, REDUNDANT if redundant else NEEDED)
                self.touched.push_back(source)
            else:
                redundant = (state == IN_CONFLICT or state == REDUNDANT) and self.notes[source].needed >= premise.bound
        self.premises.resize(first)
        return redundant

    cdef int build_clause(self, int pivot) noexcept nogil:
        """The pivot comes first and the latest other literal second. Returns the number of levels involved."""
        cdef int glue = 1, last_level = NONE
        cdef Event* event = &self.solver.events[pivot]
        self.level_seen.resize(max(self.level_seen.size(), self.level + 1))
        self.side_seen.resize(self.solver.lower.size())
        self.clause.assign(1, negated(Literal(self.notes[pivot].needed, event.side)))
        self.side_seen[event.side] = self.conflicts
        self.premises.clear()
        sort(self.earlier.begin(), self.earlier.end())
        for index in self.earlier:
            self.level_seen[self.solver.events[index].level] = self.conflicts
        while not self.earlier.empty():
            index = self.earlier.back()
            self.earlier.pop_back()
            event = &self.solver.events[index]
            if self.side_seen[event.side] == self.conflicts or self.is_redundant(index, self.notes[index].needed, 0):
                continue
            self.side_seen[event.side] = self.conflicts  # it covers the side's earlier, weaker bounds
            self.clause.push_back(negated(Literal(self.notes[index].needed, event.side)))
            glue += event.level != last_level
            last_level = event.level
        for index in self.touched:
            self.notes[index].state = UNSEEN
        self.touched.clear()
        return glue

    cdef void blame_decisions(self, Literal fact, Literals& decisions) noexcept nogil:
        """The decisions that a fact follows from."""
        cdef Event* event
        decisions.clear()
        self.notes.resize(max(self.notes.size(), self.solver.events.size()))
        self.mark(fact)
        for index in range(<int>self.solver.events.size() - 1, -1, -1):
            event = &self.solver.events[index]
            if self.notes[index].state == IN_CONFLICT and event.reason.cause == DECIDED:
                decisions.push_back(Literal(event.new, event.side))
            elif self.notes[index].state == IN_CONFLICT:
                self.mark_reason(index)
            self.notes[index].state = UNSEEN
        self.solver.work += self.solver.events.size() // 2
        self.touched.clear()
        self.earlier.clear()

    cdef void mark_reason(self, int index) noexcept nogil:
        cdef Event* event = &self.solver.events[index]
        self.premises.clear()
        self.solver.explain(event.reason, Literal(self.notes[index].needed, event.side), index, self.premises)
        self.solver.work += 6 + 4 * self.premises.size()
        for premise in self.premises:
            self.mark(premise)

    cdef bint is_crowded(self) noexcept nogil:
        return self.literals > MOST_LITERALS

    cdef void clean_up(self) noexcept nogil:
        """At the root, when it is time: forgets the less useful half of the learned clauses, and satisfied ones."""
        cdef vector[pair[int, int]] ranked
        cdef Clause* clause
        cdef bint is_crowded = self.is_crowded()
        if self.conflicts < self.next_clean_up and not is_crowded:
            return
        self.next_clean_up = self.conflicts + self.period + self.conflicts // 64
        for place in self.solver.learned:
            clause = self.solver.clause_at(place)
            if clause.glue > LASTING_GLUE or clause.idle > 8 or is_crowded and clause.size > 30:
                ranked.push_back(pair[int, int](64 * min(clause.idle, 3) + clause.glue + clause.size // 16, place))
            clause.idle += 1
        sort(ranked.begin(), ranked.end())
        for i in range(ranked.size() // 2, ranked.size()):
            self.solver.clause_at(ranked[i].second).glue = NONE
        rebuild(self.solver)
        self.literals = 0
        for place in self.solver.learned:
            self.literals += self.solver.clause_at(place).size
        self.literals = min(self.literals, MOST_LITERALS * 3 // 4)  # or short lasting clauses would have it never stop


cdef void rebuild(Solver solver) noexcept nogil:
    """Packs the arena, without forgotten clauses or what the root has decided, and watches it anew."""
    cdef Literals old, literals
    cdef size_t place = 0, kept
    cdef Clause clause
    cdef bint satisfied
    for bucket in range(solver.watches.size()):
        kept = 0
        for i in range(solver.watches[bucket].size()):
            if solver.watches[bucket][i].clause == NONE and not solver.holds(solver.watches[bucket][i].blocker):
                solver.watches[bucket][kept] = solver.watches[bucket][i]
                kept += 1
        solver.watches[bucket].resize(kept)
        if solver.watches[bucket].capacity() > 2 * kept + 32:
            solver.watches[bucket].shrink_to_fit()
    old.swap(solver.arena)
    solver.arena.reserve(old.capacity())
    solver.learned.clear()
    solver.work += old.size() + solver.watches.size()
    while place < old.size():
        clause, satisfied = (<Clause*>&old[place])[0], False
        literals.clear()
        for i in range(clause.size if clause.glue != NONE else 0):
            satisfied |= solver.holds(old[place + 1 + i])
            if not solver.fails(old[place + 1 + i]):
                literals.push_back(old[place + 1 + i])
        place += 1 + clause.size
        if clause.glue != NONE and not satisfied:
            moved = solver.attach(literals, clause.glue)
            if moved != NONE:
                solver.clause_at(moved).idle = clause.idle
