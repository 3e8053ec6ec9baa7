"""Recognises tasks with a choice of machine, for least makespan.

They have too many spellings to match: `alternative`, optional starts, demands that are switched on, a variable for the
machine. So this asks the complete solver instead. It assumes that a task is on a machine at some time, and sees which
other placings that rules out, which variables take that time, and which are pushed to the task's end.
"""
from cython cimport final
from libcpp.map cimport map

from fzn_genet.core.types cimport LIMIT, NONE, absolute
from fzn_genet.model.model cimport FALSE, TRUE, Kind, Model, Row
from fzn_genet.presolve.schedules cimport Gap, Precedence
from fzn_genet.search.tree_search cimport TreeSearch

cdef Value MOST_WORK = 300_000_000


@final
cdef class FlexibleShop:
    def __str__(self):
        return f"{self.modes.size() - 1} tasks with a choice among {self.schedule.capacities.size()} machines"


def find_flexible_shop(Model model):
    cdef vector[Mode] placings
    cdef vector[Var] durations
    cdef int machines = 0, optional = 0
    for index in range(model.rows.size() if model.cost != NONE else 0):
        row = &model.rows[index]
        if not is_machine(model, row):
            continue
        for task in range(row.width):
            start, presence = model.scope(row)[task], model.scope(row)[2 * row.width + task]
            if not model.is_false(presence):
                placings.push_back(Mode(machines, 0, start, presence))
                durations.push_back(model.scope(row)[row.width + task])
                optional += not model.is_true(presence)
        machines += 1
    if machines < 2 or optional < 4 or absolute(model.high[model.cost]) > LIMIT // 8 // <Value>placings.size():
        return None
    cdef Inquiry inquiry = Inquiry(model, 0, False)
    inquiry.placings, inquiry.durations = placings, durations
    return inquiry.read_shop(machines)


cdef bint is_machine(Model model, const Row* row) noexcept nogil:
    if row.kind != Kind.CUMULATIVE:
        return row.kind == Kind.DISJUNCTIVE
    for var in model.scope(row)[2 * row.width:row.arity]:
        if not model.is_boolean(var):
            return False
    return True


@final
cdef class Inquiry(TreeSearch):
    cdef vector[Mode] placings
    cdef vector[Var] durations

    cdef FlexibleShop read_shop(self, int machines):
        cdef FlexibleShop shop = FlexibleShop()
        cdef map[Var, int] event_of
        shop.schedule = Schedule()
        shop.schedule.capacities.resize(machines, TRUE)
        tasks, followers = {}, {}
        for k in range(self.placings.size()):
            if self.solver.work > MOST_WORK:
                return None
            if not self.assume_presence(k):
                continue
            rivals = self.ruled_out()
            if not self.solver.is_fixed(self.durations[k]) or self.solver.low(self.durations[k]) <= 0:
                return None
            self.placings[k].duration = self.solver.low(self.durations[k])
            aliases, pushed = self.consequences(self.placings[k])
            task = min(rivals + [k])
            modes, starts = tasks.setdefault(task, ([], aliases))
            modes.append(k)
            starts &= aliases
            followers.setdefault(task, set()).update(pushed)
        for modes, starts in tasks.values():
            if not starts or event_of.count(min(starts)):
                return None
            for var in starts:
                event_of[var] = shop.modes.size()
            shop.schedule.events.push_back(min(starts))
            shop.modes.push_back([self.placings[k] for k in modes])
        shop.schedule.goal = event_of[self.model.cost] = shop.modes.size()
        shop.schedule.events.push_back(self.model.cost)
        shop.modes.resize(shop.modes.size() + 1)
        for before, pushed in enumerate(followers.values()):
            events = {event_of[var] for var in pushed if event_of.count(var)} - {before}
            if not events:
                return None
            for after in sorted(events):
                shop.schedule.precedences.push_back(Precedence(before, after, Gap(0, 0, FALSE)))
        shop.schedule.sort_events()
        return shop if shop.schedule.order.size() >= 4 else None

    cdef bint assume_presence(self, int placing):
        if not self.restart():
            return False
        self.solver.open_level()
        return self.assume_value(self.placings[placing].presence, 1) and self.solver.propagate()

    cdef list ruled_out(self):
        self.solver.work += self.placings.size()
        return [
            k for k in range(self.placings.size())
            if self.solver.high(self.placings[k].presence) == 0 and self.solver.root_lower[
                2 * self.placings[k].presence + 1
            ] < 0
        ]

    cdef tuple consequences(self, Mode mode):
        """Of starting late: the variables that equal the start, and those that can be no earlier than the end."""
        cdef Value high = self.solver.high(mode.start), time = high - (high - self.solver.low(mode.start)) // 3
        cdef size_t first = self.solver.events.size()
        aliases, pushed = {mode.start}, set()
        if self.assume_value(mode.start, time) and self.solver.propagate():
            for k in range(first, self.solver.events.size()):
                var = self.solver.events[k].side >> 1
                if var >= self.source_count:
                    continue
                if self.solver.low(var) == time == self.solver.high(var):
                    aliases.add(var)
                elif self.solver.low(var) == time + mode.duration and not self.solver.events[k].side & 1:
                    pushed.add(var)
        return aliases, pushed
