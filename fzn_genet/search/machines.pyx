"""Tasks on machines, for least makespan: tabu search over orders, with moves inside the blocks of a critical path.

Heads and tails estimate each move without rebuilding, as Balas and Vazacopoulos do.
"""
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport LIMIT, NONE, UNBOUNDED, Value, Work
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.schedules cimport Schedule
from fzn_genet.search.schedule_builder cimport Link, ScheduleBuilder
from fzn_genet.search.specialist cimport Specialist

cdef Work PATIENCE = 20_000  # steps without a better schedule before going back to the best


def find_machines(Schedule schedule, Model model):
    """Each event's machine and duration, if none needs more than one machine and nothing needs anything else."""
    cdef ScheduleBuilder builder = ScheduleBuilder(schedule, model)
    if not schedule.is_rigid or schedule.goal == NONE:
        return None
    builder.measure(model.low.data())
    machines = []
    for event in range(builder.count):
        rivals, needs = builder.rivals[event], builder.needs[event]
        if not builder.blocks.empty() or needs.size() + (not rivals.empty()) > 1:
            return None
        if needs.size() and (needs[0].offset or 2 * needs[0].demand <= builder.capacities[needs[0].resource]):
            return None
        group = min([event] + [rival.other for rival in rivals])
        if any(
            [
                rival.gap != builder.lengths[event]
                or rival.gap <= 0
                or builder.rivals[rival.other].size() != rivals.size()
                for rival in rivals
            ]
        ):
            return None
        machines.append(builder.count + needs[0].resource if needs.size() else group)
    return machines if all([machines[pair.a] == machines[pair.b] for pair in schedule.disjunctions]) else None


cdef class MachineSearch(Specialist):
    def __init__(self, Schedule schedule, machines, Model model, Plan plan, seed, choices=()):
        super().__init__(model, plan, seed, [*schedule.variables, *choices])
        self.schedule, self.machines, self.graph = schedule, machines, ScheduleBuilder(schedule, model)
        self.graph.measure(model.low.data())
        self.tasks.resize(self.graph.count)
        self.marked.resize(self.graph.count)
        self.tabu.resize(TABU_SLOTS)
        self.tenure, self.cycle_length = 4 + self.graph.count // len(set(machines)) ** 2, UNBOUNDED // 4

    cdef Value load(self, const Value* values) noexcept nogil:
        for event in range(self.tasks.size()):
            self.tasks[event].head = values[self.schedule.events[event]]
        self.improved_at = self.steps
        return self.line_up()

    cdef Value line_up(self) noexcept nogil:
        cdef vector[pair[Value, int]] by_start
        for k in range(self.tasks.size()):
            by_start.push_back(pair[Value, int](self.tasks[self.schedule.order[k]].head, k))
        sort(by_start.begin(), by_start.end())
        self.members.assign(self.tasks.size() + self.schedule.capacities.size(), NONE)
        self.order.clear()
        for entry in by_start:
            event = self.schedule.order[entry.second]
            before, self.members[self.machines[event]] = self.members[self.machines[event]], event
            self.tasks[event] = Task(0, 0, 0, 0, self.graph.lengths[event], before, NONE, self.order.size())
            self.order.push_back(event)
            if before != NONE:
                self.tasks[before].after = event
        self.spent += 8 * self.order.size()
        return self.retime(0, self.order.size() - 1)

    cdef Value reassign(self, Value rival) noexcept nogil:
        return UNBOUNDED

    cdef void describe(self, Value* values) noexcept nogil:
        for event in range(self.tasks.size()):
            self.graph.starts[event] = self.tasks[event].head
        self.schedule.describe(self.graph.starts.data(), values)

    cdef Value retime(self, int first, int last) noexcept nogil:
        """Heads from one place in the order on, and tails up to another. Returns the makespan."""
        cdef Task* tasks = self.tasks.data()
        cdef Task* task
        cdef Value longest
        for event in self.order.data()[first:self.order.size()]:
            task, longest = &tasks[event], self.model.low[self.schedule.events[event]]
            for link in self.graph.earlier[event].data()[:self.graph.earlier[event].size()]:
                longest = max(longest, tasks[link.other].head + link.gap)
            task.free_head, task.head = longest, max(longest, self.end_of(task.before))
        for k in range(last, -1, -1):
            event = self.order[k]
            task, longest = &tasks[event], 0 if event == self.schedule.goal else -LIMIT
            for link in self.graph.later[event].data()[:self.graph.later[event].size()]:
                longest = max(longest, tasks[link.other].tail + link.gap)
            task.free_tail, task.tail = longest, max(longest, task.duration + self.tail_of(task.after))
        self.spent += 2 * (self.order.size() - first + last)
        return tasks[self.schedule.goal].head

    cdef void find_critical_path(self) noexcept nogil:
        """Backwards from the goal, with ties broken at random."""
        cdef int event = self.schedule.goal, before, ties
        self.path.clear()
        while event != NONE:
            self.path.push_back(event)
            head = self.tasks[event].head
            before = self.tasks[event].before if self.end_of(self.tasks[event].before) == head else NONE
            ties = before != NONE
            for link in self.graph.earlier[event].data()[:self.graph.earlier[event].size()]:
                if self.tasks[link.other].head + link.gap == head:
                    ties += 1
                    before = link.other if self.random.below(ties) == 0 else before
            event = before
        self.spent += 4 * self.path.size()

    cdef void step(self) noexcept nogil:
        cdef Shift best = Shift(NONE, NONE, False, UNBOUNDED), any = best
        cdef int last = 0, first, seen = 0
        if self.steps - self.improved_at > PATIENCE and self.has_solution:
            self.submit()
            self.load(self.elite.values.data())
        self.find_critical_path()
        while last < self.path.size():
            first = last
            while first + 1 < self.path.size() and self.tasks[self.path[first]].before == self.path[first + 1]:
                first += 1
            for inner in range(last, first):
                for forwards in range(2):
                    self.weigh(Shift(first, inner, forwards, 0), &best, &any, &seen)
                    if inner > last:
                        self.weigh(Shift(inner, last, forwards, 0), &best, &any, &seen)
            last = first + 1
        span = self.reassign(best.estimate)
        if span == UNBOUNDED and any.first == NONE:
            self.exhausted |= self.steps - self.improved_at == PATIENCE
            return
        if span == UNBOUNDED:
            span = self.make(best if best.first != NONE else any)
        self.improved_at = self.steps if span < self.best_estimate else self.improved_at
        self.reach(span)

    cdef void list_stretch(self, Shift shift) noexcept nogil:
        """In its new order."""
        self.stretch.clear()
        if not shift.forwards:
            self.stretch.push_back(self.path[shift.last])
        for k in range(shift.first - shift.forwards, shift.last - shift.forwards, -1):
            self.stretch.push_back(self.path[k])
        if shift.forwards:
            self.stretch.push_back(self.path[shift.first])

    cdef void weigh(self, Shift shift, Shift* best, Shift* any, int* seen) noexcept nogil:
        cdef Task* u = &self.tasks[self.path[shift.first]]
        cdef Task* v = &self.tasks[self.path[shift.last]]
        cdef Value time = self.end_of(u.before), tail = self.tail_of(v.after)
        cdef bint banned = False
        if shift.first == shift.last + 1 and not shift.forwards or self.may_cycle(shift):
            return
        self.list_stretch(shift)
        self.heads.clear()
        for event in self.stretch:
            self.heads.push_back(max(time, self.tasks[event].free_head))
            time = self.heads.back() + self.tasks[event].duration
        shift.estimate = -UNBOUNDED
        for k in range(<int>self.stretch.size() - 1, -1, -1):
            event = self.stretch[k]
            tail = max(tail + self.tasks[event].duration, self.tasks[event].free_tail)
            shift.estimate = max(shift.estimate, self.heads[k] + tail)
            banned |= (self.ban(event, self.stretch.back()) if shift.forwards else self.ban(self.stretch[0], event))[
                0
            ] > self.steps
        self.spent += 8 + 3 * self.stretch.size()
        seen[0] += 1
        if self.random.below(seen[0]) == 0:
            any[0] = shift
        if (not banned or shift.estimate < self.best_estimate) and (
            shift.estimate < best.estimate or shift.estimate == best.estimate and self.random.bits() & 1
        ):
            best[0] = shift

    cdef bint may_cycle(self, Shift shift) noexcept nogil:
        """A path to or from the moving task by its precedences could run through the stretch."""
        cdef int u = self.path[shift.first], v = self.path[shift.last]
        if shift.forwards:
            for link in self.graph.later[u].data()[:self.graph.later[u].size()]:
                if (
                    self.tasks[link.other].tail >= self.tasks[v].tail
                    and self.tasks[link.other].head <= self.tasks[v].head
                ):
                    return True
        else:
            for link in self.graph.earlier[v].data()[:self.graph.earlier[v].size()]:
                if (
                    self.tasks[link.other].head >= self.tasks[u].head
                    and self.tasks[link.other].tail <= self.tasks[u].tail
                ):
                    return True
        return False

    cdef Value make(self, Shift shift) noexcept nogil:
        cdef int u = self.path[shift.first], v = self.path[shift.last]
        cdef int before = self.tasks[u].before, after = self.tasks[v].after, first = self.tasks[u].place, last = (
            self.tasks[v].place
        )
        cdef Work until = self.steps + self.tenure + self.random.below(self.tenure + 1)
        self.list_stretch(shift)
        for event in self.stretch:
            if event != (u if shift.forwards else v):
                (self.ban(u, event) if shift.forwards else self.ban(event, v))[0] = until
            self.tasks[event].before = before
            if before != NONE:
                self.tasks[before].after = event
            before = event
        self.tasks[before].after = after
        if after != NONE:
            self.tasks[after].before = before
        self.mend_order(first, last, shift.forwards)
        return self.retime(first, last)

    cdef void mend_order(self, int first, int last, bint forwards) noexcept nogil:
        """The moved task takes along, past the rest of the window, all that must stay behind it or ahead of it."""
        cdef int step = 1 if forwards else -1, at = first if forwards else last, free = at
        cdef vector[Link]* links
        self.moved.clear()
        self.marked[self.order[at]] = True
        for _ in range(last - first + 1):
            event = self.order[at]
            links = &self.graph.earlier[event] if forwards else &self.graph.later[event]
            neighbour = self.tasks[event].before if forwards else self.tasks[event].after
            if neighbour != NONE and self.marked[neighbour]:
                self.marked[event] = True
            for link in links.data()[:links.size()]:
                if self.marked[link.other]:
                    self.marked[event] = True
            if self.marked[event]:
                self.moved.push_back(event)
            else:
                self.order[free], self.tasks[event].place, free = event, free, free + step
            at += step
        for event in self.moved:
            self.order[free], self.tasks[event].place, free = event, free, free + step
            self.marked[event] = False
        self.spent += 2 * (last - first)
