"""Recognises a schedule: tasks on resources, pairs that may not overlap, and the precedences among them."""
from cython cimport final

from fzn_genet.core.types cimport LIMIT, NONE, absolute
from fzn_genet.model.model cimport FALSE, TRUE, Kind, Model, Row, is_linear
from fzn_genet.model.ranges cimport Connective, connective
from fzn_genet.presolve.survey cimport Survey

cdef struct Difference:  # after >= before + gap, over variables
    Var before, after
    Gap gap

cdef Difference NO_DIFFERENCE = Difference(NONE, NONE, Gap(0, 0, FALSE))


@final
cdef class Schedule:
    def __str__(self):
        return (
            f"a schedule of {self.events.size()} events with {self.precedences.size()} precedences, "
            f"{self.disjunctions.size()} disjunctions and {self.capacities.size()} resources"
        )

    @property
    def variables(self):
        return self.events + [pair.order for pair in self.disjunctions if pair.order != NONE]

    cdef void sort_events(self) noexcept nogil:
        """Leaves the order empty if there is a cycle."""
        cdef vector[vector[int]] successors
        cdef vector[int] waiting
        cdef size_t done = 0
        successors.resize(self.events.size())
        waiting.resize(successors.size())
        for arc in self.precedences:
            successors[arc.before].push_back(arc.after)
            waiting[arc.after] += 1
        for event in range(waiting.size()):
            if not waiting[event]:
                self.order.push_back(event)
        while done < self.order.size():
            event, done = self.order[done], done + 1
            for after in successors[event].data()[:successors[event].size()]:
                waiting[after] -= 1
                if not waiting[after]:
                    self.order.push_back(after)
        if done < waiting.size():
            self.order.clear()

    cdef void describe(self, const Value* starts, Value* values) noexcept nogil:
        for event in range(self.events.size()):
            values[self.events[event]] = starts[event]
        for pair in self.disjunctions:
            if pair.order != NONE:
                values[pair.order] = starts[pair.a] < starts[pair.b]


def find_schedule(Survey survey):
    cdef Reader reader = Reader(survey)
    with nogil:
        reader.read()
    return reader.schedule if reader.schedule.order.size() >= 4 else None


@final
cdef class Reader:
    cdef Survey survey
    cdef Model model
    cdef Schedule schedule
    cdef vector[int] event_of
    cdef vector[char] understood
    cdef vector[vector[Use]] uses_of

    def __init__(self, Survey survey):
        self.survey, self.model, self.schedule = survey, survey.model, Schedule()
        self.event_of.resize(self.model.low.size(), NONE)
        self.understood.resize(self.model.rows.size())

    cdef void read(self) noexcept nogil:
        for index in range(self.model.rows.size()):
            if self.model.rows[index].kind == Kind.CUMULATIVE or self.model.rows[index].kind == Kind.DISJUNCTIVE:
                self.read_resource(index)
        for index in range(self.model.rows.size()):
            row = &self.model.rows[index]
            if (
                row.kind == Kind.AT_MOST
                and 2 <= row.arity <= 4
                and self.model.is_true(row.result)
                and not self.understood[index]
            ):
                self.read_clause(index) or self.read_big_m(index)
        if self.schedule.events.size() >= 4:
            self.read_precedences()
        if self.schedule.events.size() >= 4 and self.has_modest_times():
            self.schedule.sort_events()
            self.summarise()

    cdef int event(self, Var var) noexcept nogil:
        if self.event_of[var] == NONE:
            self.event_of[var] = self.schedule.events.size()
            self.schedule.events.push_back(var)
            self.uses_of.resize(self.schedule.events.size())
        return self.event_of[var]

    cdef void read_resource(self, int index) noexcept nogil:
        cdef Row* row = &self.model.rows[index]
        cdef Var* scope = self.model.scope(row)
        cdef Use use
        self.understood[index] = True
        for task in range(row.width):
            start = scope[task]
            use = Use(
                NONE,
                self.schedule.capacities.size(),
                self.model.low[start],
                scope[row.width + task],
                scope[2 * row.width + task],
            )
            if not self.model.is_fixed(start):
                view = self.definition(start)
                if view.before != NONE and view.gap.var == FALSE:
                    use.event, use.offset = self.event(view.before), view.gap.constant
                else:
                    use.event, use.offset = self.event(start), 0
                self.uses_of[use.event].push_back(use)
            if row.kind == Kind.DISJUNCTIVE and self.model.low[use.duration] == 0:
                self.understood[index] = False
            self.schedule.uses.push_back(use)
        self.schedule.capacities.push_back(scope[3 * row.width] if row.kind == Kind.CUMULATIVE else TRUE)

    cdef Difference as_difference(self, const Row* row, Value sign, Value bound, Var ignored) noexcept nogil:
        """Reads `sign * sum <= bound`. Of three variables, the one with the narrowest range is taken for a duration."""
        cdef Difference found = Difference(NONE, NONE, Gap(-bound, 0, FALSE))
        cdef Var* scope = self.model.scope(row)
        cdef Var duration = NONE
        if row.arity - (ignored != NONE) == 3:
            for var in scope[:row.arity]:
                if var != ignored and (
                    duration == NONE or self.likeness_to_time(var) < self.likeness_to_time(duration)
                ):
                    duration = var
        for i in range(row.arity):
            coefficient = sign * self.model.data(row)[i]
            if scope[i] == duration:
                found.gap.var, found.gap.coefficient = duration, coefficient
            elif scope[i] != ignored and coefficient == 1 and found.before == NONE:
                found.before = scope[i]
            elif scope[i] != ignored and coefficient == -1 and found.after == NONE:
                found.after = scope[i]
            elif scope[i] != ignored:
                return NO_DIFFERENCE
        return found if min(found.before, found.after) != NONE and self.model.count(found.after) > 2 else NO_DIFFERENCE

    cdef double likeness_to_time(self, Var var) noexcept nogil:
        return 1e30 * (self.event_of[var] != NONE) + (self.model.high[var] - self.model.low[var])

    cdef Difference definition(self, Var var) noexcept nogil:
        """If the variable is defined as another plus a gap."""
        cdef Row* row
        if self.survey.definer[var] != NONE:
            row = &self.model.rows[self.survey.definer[var]]
            for sign in range(-1, 2 if row.kind == Kind.EQUAL and row.result != var and row.arity <= 3 else 0, 2):
                found = self.as_difference(row, sign, sign * row.constant, NONE)
                if found.after == var:
                    return found
        return NO_DIFFERENCE

    cdef Difference from_start(self, Difference difference) noexcept nogil:
        """Puts a start in the place of an end."""
        cdef Difference end = self.definition(difference.before) if difference.before != NONE else NO_DIFFERENCE
        if end.before == NONE or difference.gap.var != FALSE:
            return difference
        end.gap.constant += difference.gap.constant
        return Difference(end.before, difference.after, end.gap)

    cdef bint read_clause(self, int index) noexcept nogil:
        cdef Row* row = &self.model.rows[index]
        cdef vector[Difference] options
        cdef vector[int] sources
        cdef Setting guard = Setting(NONE, 0)
        cdef Difference option
        cdef bint truth
        for i in range(row.arity if connective(self.model, row) == Connective.ANY_OF else 0):
            var, truth, option = self.model.scope(row)[i], self.model.data(row)[i] < 0, NO_DIFFERENCE
            source = self.survey.definer[var]
            if source != NONE and self.model.rows[source].kind == Kind.AT_MOST and self.model.rows[source].arity <= 3:
                bound = self.model.rows[source].constant
                option = self.as_difference(
                    &self.model.rows[source], 1 if truth else -1, bound if truth else -1 - bound, NONE
                )
            if option.before != NONE:
                options.push_back(self.from_start(option))
                sources.push_back(source)
            elif guard.var == NONE:
                guard = Setting(var, truth)
            else:
                return False
        if options.size() != 2 or not self.add_disjunction(options[0], options[1], guard, NONE):
            return False
        self.understood[index] = self.understood[sources[0]] = self.understood[sources[1]] = True
        return True

    cdef bint read_big_m(self, int index) noexcept nogil:
        """A Boolean that is in just two rows, and switches one precedence on as it switches the other off."""
        cdef Difference[2] options
        cdef int[2] rows
        cdef Row* row = &self.model.rows[index]
        for switch in self.model.scope(row)[:row.arity if row.arity >= 3 else 0]:
            if (
                not self.model.is_boolean(switch)
                or self.survey.occurrences.count(switch) != 2
                or self.survey.definer[switch] != NONE
            ):
                continue
            options[0] = options[1] = NO_DIFFERENCE
            for other in self.survey.occurrences.of(switch)[:2]:
                row = &self.model.rows[other]
                for i in range(
                    row.arity if row.kind == Kind.AT_MOST and row.arity <= 4 and self.model.is_true(row.result) else 0
                ):
                    big = self.model.data(row)[i]
                    if self.model.scope(row)[i] == switch and absolute(big) > 1:
                        options[big > 0] = self.from_start(
                            self.as_difference(row, 1, row.constant - max(big, 0), switch)
                        )
                        rows[big > 0] = other
            if self.add_disjunction(options[1], options[0], Setting(NONE, 0), switch):
                self.understood[rows[0]] = self.understood[rows[1]] = True
                return True
        return False

    cdef bint add_disjunction(self, Difference first, Difference second, Setting guard, Var order) noexcept nogil:
        if first.before == NONE or first.before != second.after or first.after != second.before:
            return False
        cdef Disjunction pair = Disjunction(
            self.event(first.before), self.event(first.after), first.gap, second.gap, guard, order
        )
        if order != NONE or not self.is_implied(&pair):
            self.schedule.disjunctions.push_back(pair)
        return True

    cdef bint is_implied(self, const Disjunction* pair) noexcept nogil:
        """By a resource that cannot hold both."""
        for a in self.uses_of[pair.a].data()[:self.uses_of[pair.a].size()]:
            for b in self.uses_of[pair.b].data()[:self.uses_of[pair.b].size()]:
                if a.resource == b.resource and a.offset == 0 == b.offset and (
                    self.model.low[a.demand] + self.model.low[b.demand]
                    > self.model.high[self.schedule.capacities[a.resource]]
                    and self.lasts(a.duration, pair.forward) and self.lasts(b.duration, pair.backward)
                ):
                    return True
        return False

    cdef bint lasts(self, Var duration, Gap gap) noexcept nogil:
        return self.model.low[duration] > 0 and gap.var == FALSE and self.model.low[duration] >= gap.constant

    cdef void read_precedences(self) noexcept nogil:
        """Spreads from the tasks to every time that is tied to them. A maximum comes after each of its inputs."""
        cdef size_t done = 0
        cdef Row* row
        cdef Difference found
        while done < self.schedule.events.size():
            var, done = self.schedule.events[done], done + 1
            for index in self.survey.occurrences.of(var)[:self.survey.occurrences.count(var)]:
                row, found = &self.model.rows[index], NO_DIFFERENCE
                if row.kind == Kind.MAXIMUM and not self.model.is_fixed(row.result):
                    self.add_precedence(Difference(var, row.result, Gap(0, 0, FALSE)))
                    self.understood[index] = self.survey.definer[row.result] == index
                if self.understood[index] or not is_linear(row) or row.arity > 3 or not self.model.is_true(row.result):
                    continue
                if row.kind == Kind.AT_MOST:
                    found = self.as_difference(row, 1, row.constant, NONE)
                for other in self.model.scope(row)[:row.arity if row.kind == Kind.EQUAL else 0]:
                    found = self.definition(other) if self.survey.definer[other] == index else found
                if found.before != NONE and self.least(found.gap) >= 0:
                    self.add_precedence(found)
                    self.understood[index] = True

    cdef Value least(self, Gap gap) noexcept nogil:
        return gap.constant + gap.coefficient * (
            self.model.low[gap.var] if gap.coefficient > 0 else self.model.high[gap.var]
        )

    cdef void add_precedence(self, Difference difference) noexcept nogil:
        self.schedule.precedences.push_back(
            Precedence(self.event(difference.before), self.event(difference.after), difference.gap)
        )

    cdef bint has_modest_times(self) noexcept nogil:
        """The builder adds durations up without looking at bounds."""
        cdef Value largest = 0
        for var in self.schedule.events:
            largest = max(largest, absolute(self.model.low[var]))
        for use in self.schedule.uses:
            largest = max(largest, max(absolute(use.offset), self.model.high[use.duration]))
        for arc in self.schedule.precedences:
            largest = max(largest, self.reach(arc.gap))
        for pair in self.schedule.disjunctions:
            largest = max(largest, max(self.reach(pair.forward), self.reach(pair.backward)))
        return largest < LIMIT // (4 * <Value>self.schedule.events.size())

    cdef Value reach(self, Gap gap) noexcept nogil:
        return max(absolute(self.least(gap)), absolute(self.least(Gap(-gap.constant, -gap.coefficient, gap.var))))

    cdef void summarise(self) noexcept nogil:
        cdef bint rigid = True, whole = True
        for arc in self.schedule.precedences:
            rigid &= arc.gap.var == FALSE
        for pair in self.schedule.disjunctions:
            rigid &= pair.forward.var == FALSE and pair.backward.var == FALSE and pair.guard.var == NONE
        for use in self.schedule.uses:
            rigid &= self.model.is_fixed(use.duration) and self.model.is_fixed(use.demand)
            rigid &= self.model.is_fixed(self.schedule.capacities[use.resource])
        for index in range(self.model.rows.size()):
            whole &= self.understood[index]
        for var in self.schedule.events:
            whole &= not self.model.has_holes(var)
        self.schedule.goal = NONE if self.model.cost == NONE else self.event_of[self.model.cost]
        self.schedule.is_rigid, self.schedule.is_whole = rigid, rigid and whole and self.schedule.goal != NONE
