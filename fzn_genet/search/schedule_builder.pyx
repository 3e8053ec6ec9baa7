"""The serial schedule builder: events go in by priority, each at the earliest time that has room for it."""
from cython cimport final
from libcpp.algorithm cimport pop_heap, push_heap

from fzn_genet.core.types cimport LIMIT, NONE
from fzn_genet.presolve.schedules cimport size_of


@final
cdef class ScheduleBuilder:
    def __init__(self, Schedule schedule, Model model):
        self.schedule, self.model, self.count = schedule, model, schedule.events.size()
        self.later.resize(self.count)
        self.earlier.resize(self.count)
        self.rivals.resize(self.count)
        self.needs.resize(self.count)
        self.priorities.resize(self.count)
        self.starts.resize(self.count)
        self.profiles.resize(schedule.capacities.size())

    cdef void measure(self, const Value* values) noexcept nogil:
        """Takes the durations, demands and gaps that go with these values of the variables."""
        cdef Need need
        for event in range(self.count):
            self.later[event].clear()
            self.earlier[event].clear()
            self.rivals[event].clear()
            self.needs[event].clear()
        self.blocks.clear()
        self.capacities.clear()
        self.lengths.assign(self.count, 0)
        for var in self.schedule.capacities:
            self.capacities.push_back(values[var])
        for arc in self.schedule.precedences:
            self.later[arc.before].push_back(Link(arc.after, size_of(arc.gap, values), 0))
            self.earlier[arc.after].push_back(Link(arc.before, size_of(arc.gap, values), 0))
        for pair in self.schedule.disjunctions:
            if pair.guard.var == NONE or values[pair.guard.var] != pair.guard.value:
                forward, backward = size_of(pair.forward, values), size_of(pair.backward, values)
                self.rivals[pair.a].push_back(Link(pair.b, forward, backward))
                self.rivals[pair.b].push_back(Link(pair.a, backward, forward))
                self.lengths[pair.a], self.lengths[pair.b] = (
                    max(self.lengths[pair.a], forward),
                    max(self.lengths[pair.b], backward),
                )
        for use in self.schedule.uses:
            need = Need(use.resource, use.offset, values[use.duration], values[use.demand])
            if need.duration and need.demand and use.event == NONE:
                self.blocks.push_back(need)
            elif need.duration and need.demand:
                self.needs[use.event].push_back(need)
                self.lengths[use.event] = max(self.lengths[use.event], need.offset + need.duration)
        self.work += 2 * (
            self.count
            + self.schedule.precedences.size()
            + self.schedule.disjunctions.size()
            + self.schedule.uses.size()
        )

    cdef void build(self, bint backwards=False) noexcept nogil:
        self.begin(backwards)
        while not self.ready.empty():
            pop_heap(self.ready.begin(), self.ready.end())
            event = self.ready.back().second
            self.ready.pop_back()
            self.place(event, self.earliest_fit(event, self.starts[event], backwards), backwards)

    cdef void begin(self, bint backwards) noexcept nogil:
        """Backwards, time is negated, and nothing ends later than the last event of the schedule before."""
        cdef vector[vector[Link]]* inward = &self.later if backwards else &self.earlier
        cdef Value horizon = -LIMIT
        for event in range(self.count if backwards else 0):
            horizon = max(horizon, self.starts[event] + self.lengths[event])
        for resource in range(self.profiles.size()):
            self.profiles[resource].assign(1, Step(-3 * LIMIT, 0))
        for block in self.blocks:
            self.occupy(block, -block.offset - block.duration if backwards else block.offset)
        self.placed.assign(self.count, False)
        self.waiting.resize(self.count)
        self.lateness = 0
        for event in range(self.count):
            var = self.schedule.events[event]
            self.starts[event] = (
                -min(self.model.high[var], horizon - self.lengths[event]) if backwards else self.model.low[var]
            )
            self.waiting[event] = inward[0][event].size()
            if not self.waiting[event]:
                enqueue(self, event)

    cdef void place(self, int event, Value start, bint backwards) noexcept nogil:
        cdef vector[vector[Link]]* onward = &self.earlier if backwards else &self.later
        self.starts[event] = start
        self.placed[event] = True
        self.lateness += 0 if backwards else max(0, start - self.model.high[self.schedule.events[event]])
        for need in self.needs[event].data()[:self.needs[event].size()]:
            self.occupy(need, start + (-need.offset - need.duration if backwards else need.offset))
        for link in onward[0][event].data()[:onward[0][event].size()]:
            self.starts[link.other] = max(self.starts[link.other], start + link.gap)
            self.waiting[link.other] -= 1
            if not self.waiting[link.other]:
                enqueue(self, link.other)
        self.work += 8 + onward[0][event].size()

    cdef void measure_tails(self, vector[Value]& tails) noexcept nogil:
        """The longest chain of precedences from each event's start."""
        tails.assign(self.lengths.begin(), self.lengths.end())
        for k in range(self.count - 1, -1, -1):
            event = self.schedule.order[k]
            for link in self.later[event].data()[:self.later[event].size()]:
                tails[event] = max(tails[event], link.gap + tails[link.other])

    cdef double load_of(self, int event) noexcept nogil:
        """Its demands, as shares of their resources."""
        cdef double load = 0
        for need in self.needs[event].data()[:self.needs[event].size()]:
            load += need.demand / (1e-9 + self.capacities[need.resource])
        return load

    cdef void justify(self) noexcept nogil:
        """Packs the schedule to the right in the order of its ends, then back to the left, which closes gaps."""
        for event in range(self.count):
            self.priorities[event] = -(self.starts[event] + self.lengths[event])
        self.build(True)
        for event in range(self.count):
            self.priorities[event] = -self.starts[event]
        self.build()

    cdef Value earliest_fit(self, int event, Value time, bint backwards) noexcept nogil:
        cdef int needs = self.needs[event].size(), checks = needs + self.rivals[event].size(), passed = 0, index = 0
        cdef Value later
        cdef Link* rival
        while passed < checks:
            later = time
            if index < needs:
                need = self.needs[event][index]
                offset = -need.offset - need.duration if backwards else need.offset
                later = first_room(self, need, time + offset) - offset
            else:
                rival = &self.rivals[event][index - needs]
                ahead, behind = (rival.back if backwards else rival.gap), (rival.gap if backwards else rival.back)
                if (
                    self.placed[rival.other]
                    and self.starts[rival.other] - ahead < time < self.starts[rival.other] + behind
                ):
                    later = self.starts[rival.other] + behind
                self.work += 1
            passed, time = (1 if later > time else passed + 1), later
            index = index + 1 if index + 1 < checks else 0
        return time

    cdef Value free_capacity(self, int resource, Value time) noexcept nogil:
        return self.capacities[resource] - self.profiles[resource][step_at(&self.profiles[resource], time)].usage

    cdef void occupy(self, Need need, Value start) noexcept nogil:
        cdef vector[Step]* profile = &self.profiles[need.resource]
        cdef size_t at = step_at(profile, start)
        cdef Value end = start + need.duration
        if profile[0][at].time < start:
            at += 1
            profile.insert(profile.begin() + at, Step(start, profile[0][at - 1].usage))
        while at < profile.size() and profile[0][at].time < end:
            profile[0][at].usage += need.demand
            at += 1
        if at == profile.size() or profile[0][at].time > end:
            profile.insert(profile.begin() + at, Step(end, profile[0][at - 1].usage - need.demand))
        self.work += 6 + (profile.size() - at) // 16


cdef inline void enqueue(ScheduleBuilder self, int event) noexcept nogil:
    self.ready.push_back(pair[double, int](-self.priorities[event], event))
    push_heap(self.ready.begin(), self.ready.end())


cdef inline size_t step_at(vector[Step]* profile, Value time) noexcept nogil:
    cdef Step* steps = profile.data()
    cdef size_t first = 0, count = profile.size()
    while count > 1:
        first += count // 2 * (steps[first + count // 2].time <= time)
        count -= count // 2
    return first


cdef inline Value first_room(ScheduleBuilder self, Need need, Value start) noexcept nogil:
    """A demand above the capacity waits until the resource is idle."""
    cdef vector[Step]* profile = &self.profiles[need.resource]
    cdef Step* steps = profile.data()
    cdef size_t at = step_at(profile, start), first = at, count = profile.size()
    cdef Value room = max(0, self.capacities[need.resource] - need.demand)
    while at < count and steps[at].time < start + need.duration:
        at += 1
        if steps[at - 1].usage > room:
            start = steps[at].time
    self.work += 4 + (at - first) // 2
    return start
