"""The strong half of all_different: k variables that share k values leave none of them to the others."""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.algorithm cimport sort, unique
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport at_least, at_most, negated, plus
from fzn_genet.complete.solver cimport Literals, Reason, Solver
from fzn_genet.constraints.encoder cimport Priority, Throttled
from fzn_genet.core.bits cimport bit, take_lowest
from fzn_genet.core.types cimport NONE, Value

cdef int MOST_VARIABLES = 300


@final
cdef class HallIntervals(Throttled):
    """Bounds consistency."""
    cdef vector[Var] scope
    cdef vector[pair[Value, int]] by_high
    cdef vector[Value] lows, starts

    cdef bint prune(self, Solver solver) noexcept nogil:
        return self.prune_side(solver, 0) and self.prune_side(solver, 1)

    cdef bint prune_side(self, Solver solver, int flip) noexcept nogil:
        cdef Value inside
        self.by_high.clear()
        self.lows.clear()
        for position in range(self.scope.size()):
            self.by_high.push_back(pair[Value, int](solver.most(plus(self.scope[position]) ^ flip), position))
            self.lows.push_back(solver.least(plus(self.scope[position]) ^ flip))
        sort(self.by_high.begin(), self.by_high.end())
        self.starts = self.lows
        sort(self.starts.begin(), self.starts.end())
        self.starts.erase(unique(self.starts.begin(), self.starts.end()), self.starts.end())
        solver.work += self.scope.size() * (12 + self.starts.size() // 2)
        for start in self.starts:
            inside, last = 0, NONE
            for k in range(self.by_high.size()):
                end, low = self.by_high[k].first, self.lows[self.by_high[k].second]
                if low < start:
                    continue
                if last != NONE and low <= self.by_high[last].first:
                    self.explain_interval(solver, flip, start, last)
                    side = plus(self.scope[self.by_high[k].second]) ^ flip
                    solver.because(at_least(side, start))
                    if not solver.conclude(at_least(side, self.by_high[last].first + 1)):
                        return False
                inside += 1
                if inside == end - start + 1:
                    last = k
        return True

    cdef void explain_interval(self, Solver solver, int flip, Value start, int last) noexcept nogil:
        for k in range(last + 1):
            if self.lows[self.by_high[k].second] >= start:
                solver.because(at_least(plus(self.scope[self.by_high[k].second]) ^ flip, start))
                solver.because(at_most(plus(self.scope[self.by_high[k].second]) ^ flip, self.by_high[last].first))


@final
cdef class HallSets(Throttled):
    """Domain consistency for up to 64 values. Under a matching, the variables that one can reach through its values
    form a Hall set unless a free value is among those."""
    cdef vector[Var] scope
    cdef Literals takes  # by variable, then by value
    cdef int width
    cdef uint64_t domains[64]
    cdef int holder[64]
    cdef int matched[64]
    cdef uint64_t seen

    cdef bint augment(self, int position) noexcept nogil:
        cdef uint64_t options = self.domains[position] & ~self.seen
        self.seen |= options
        while options:
            value = take_lowest(&options)
            if self.holder[value] == NONE or self.augment(self.holder[value]):
                self.holder[value], self.matched[position] = position, value
                return True
        return False

    cdef bint prune(self, Solver solver) noexcept nogil:
        cdef int count = self.scope.size()
        cdef uint64_t members, values, frontier
        solver.work += count * self.width
        for position in range(count):
            values = 0
            for value in range(self.width):
                values |= (<uint64_t>(not solver.fails(self.takes[position * self.width + value]))) << value
            self.domains[position] = values
            if self.matched[position] != NONE and not values & bit(self.matched[position]):
                self.holder[self.matched[position]] = NONE
                self.matched[position] = NONE
        for position in range(count):
            self.seen = 0
            if self.matched[position] == NONE and not self.augment(position):
                members, frontier = bit(position), self.seen
                while frontier:
                    members |= bit(self.holder[take_lowest(&frontier)])
                self.explain_set(solver, members, self.seen)
                return solver.fail()
        for position in range(count):
            members, values = bit(position), self.domains[position]
            frontier = values if values & (values - 1) else 0
            while frontier and members:
                other = self.holder[take_lowest(&frontier)]
                if other == NONE:
                    members = 0
                else:
                    members, frontier = members | bit(other), frontier | self.domains[other] & ~values
                    values |= self.domains[other]
            if members & (members - 1) and not self.reserve(solver, members, values):
                return False
        return True

    cdef bint reserve(self, Solver solver, uint64_t members, uint64_t values) noexcept nogil:
        cdef Reason reason = Reason(0, NONE, 0)
        cdef uint64_t lost
        for position in range(self.scope.size()):
            lost = 0 if members & bit(position) else self.domains[position] & values
            if lost and reason.detail == NONE:
                self.explain_set(solver, members, values)
                reason = solver.listed()
            self.domains[position] &= ~lost
            while lost:
                if not solver.infer(negated(self.takes[position * self.width + take_lowest(&lost)]), reason):
                    return False
        return True

    cdef void explain_set(self, Solver solver, uint64_t members, uint64_t values) noexcept nogil:
        while members:
            position = take_lowest(&members)
            for value in range(self.width):
                if not values & bit(value):
                    solver.because(negated(self.takes[position * self.width + value]))


cdef void post_hall_sets(Encoder encoder, const Var* scope, int count, bint spelt_out):
    cdef vector[Value] values, own
    cdef HallIntervals intervals
    for position in range(count if spelt_out else 0):
        encoder.model.list_values(scope[position], own)
        values.insert(values.end(), own.begin(), own.end())
    sort(values.begin(), values.end())
    values.erase(unique(values.begin(), values.end()), values.end())
    if values.size() == count:  # a permutation, so every value is taken
        for value in values:
            for position in range(count):
                encoder.literals.push_back(encoder.solver.equals(scope[position], value))
            encoder.close_clause()
    if spelt_out and count <= 64 and values.size() <= 64:
        post_matching(encoder, scope, count, values)
    elif count <= MOST_VARIABLES:
        intervals = HallIntervals()
        intervals.scope.assign(scope, scope + count)
        encoder.solver.add(intervals, Priority.COSTLY)
        for position in range(count):
            encoder.solver.subscribe_bounds(scope[position], intervals.number)


cdef void post_matching(Encoder encoder, const Var* scope, int count, vector[Value]& values):
    cdef HallSets sets = HallSets()
    sets.scope.assign(scope, scope + count)
    sets.width = values.size()
    encoder.solver.add(sets, Priority.COSTLY)
    for i in range(64):
        sets.holder[i] = sets.matched[i] = NONE
    for position in range(count):
        for value in values:
            sets.takes.push_back(encoder.solver.equals(scope[position], value))
            encoder.solver.subscribe(sets.takes.back().side ^ 1, sets.number)
