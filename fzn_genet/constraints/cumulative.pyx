"""cumulative: at no time do the running tasks demand more than the capacity.

Usage peaks where a task starts, so the network charges each task for the overload at its start. Neither machine holds
anything in proportion to the horizon.
"""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport at_least, at_most, minus, plus
from fzn_genet.complete.solver cimport Propagator, Solver
from fzn_genet.constraints.encoder cimport Priority
from fzn_genet.core.types cimport NONE, Value
from fzn_genet.local.network cimport Constraint
from fzn_genet.model.model cimport Setting


@final
cdef class Cumulative(Constraint):
    cdef int tasks
    cdef vector[Value] held  # the scope's values: starts, durations, demands, capacity
    cdef vector[Value] usage  # at each task's start

    cdef inline bint runs_at(self, int task, Value time) noexcept nogil:
        return <size_t>(time - self.held[task]) < <size_t>self.held[self.tasks + task]

    cdef inline void charge(self, Network net, int task) noexcept nogil:
        cdef bint active = self.held[self.tasks + task] and self.held[2 * self.tasks + task]
        net.violate(self.first_part + task, max(0, self.usage[task] - self.held[3 * self.tasks]) if active else 0)

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        cdef int task = position % self.tasks, tasks = self.tasks
        cdef Value* held = self.held.data()
        cdef Value start = held[task], duration = held[tasks + task], demand = held[2 * tasks + task], own = 0, delta
        net.store(&held[position], new)
        net.work += tasks
        for other in range(tasks):
            delta = self.runs_at(task, held[other]) * held[2 * tasks + task]
            delta -= (<size_t>(held[other] - start) < <size_t>duration) * demand
            own += self.runs_at(other, held[task]) * held[2 * tasks + other]
            if delta or position == 3 * tasks:
                net.store(&self.usage[other], self.usage[other] + delta)
                self.charge(net, other)
        net.store(&self.usage[task], own)
        self.charge(net, task)
        return False

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        """One of the tasks at the overload makes way for another, shrinks, or asks for more capacity."""
        cdef Value time = self.held[part - self.first_part], over = net.parts[part].violation
        cdef int task = self.running_task(net, time), other = self.running_task(net, time), choice = net.random.below(6)
        if choice == 0 and not net.model.is_fixed(self.scope.back()):
            return Setting(self.scope.back(), self.held.back() + over)
        if choice == 1 and not net.model.is_fixed(self.scope[self.tasks + task]):
            return Setting(self.scope[self.tasks + task], time - self.held[task])
        if choice <= 3 and not net.model.is_fixed(self.scope[2 * self.tasks + task]):
            return Setting(self.scope[2 * self.tasks + task], self.held[2 * self.tasks + task] - over)
        return Setting(self.scope[task], self.beside(net, task, other))

    cdef int running_task(self, Network net, Value time) noexcept nogil:
        cdef int chosen = 0, seen = 0
        net.work += self.tasks
        for task in range(self.tasks):
            if self.runs_at(task, time) and self.held[2 * self.tasks + task]:
                seen += 1
                chosen = task if net.random.below(seen) == 0 else chosen
        return chosen

    cdef Value beside(self, Network net, int task, int other) noexcept nogil:
        if net.random.chance(0.6):
            return self.held[other] + self.held[self.tasks + other]
        return self.held[other] - self.held[self.tasks + task]

    cdef Value suggest(self, Network net, int position) noexcept nogil:
        return (
            self.beside(net, position, net.random.below(self.tasks)) if position < self.tasks else self.held[position]
        )


cdef void wire_cumulative(Network net, const Row* row):
    cdef Cumulative node = Cumulative()
    cdef double typical = 0
    node.tasks = row.width
    node.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    for var in node.scope:
        node.held.push_back(net.values[var])
    for task in range(row.width):
        typical += net.model.high[node.scope[2 * row.width + task]] / <double>row.width
    node.usage.resize(row.width)
    net.add(node)
    node.first_part = net.new_parts(row.width, max(typical, 1.0))
    with nogil:
        for task in range(row.width):
            for other in range(row.width):
                node.usage[task] += node.runs_at(other, node.held[task]) * node.held[2 * row.width + other]
            node.charge(net, task)


cdef struct Stretch:
    Value start, end, usage

cdef struct Core:  # the time for which a task runs wherever it starts, and its least demand
    Value start, end, demand


@final
cdef class TimeTable(Propagator):
    """Pushes tasks past the stretches that the others' cores fill. Each step is explained at one point in time."""
    cdef vector[Var] starts, durations, demands
    cdef Var capacity
    cdef vector[Core] cores
    cdef vector[int] with_core
    cdef vector[pair[Value, Value]] steps
    cdef vector[Stretch] profile

    cdef bint propagate(self, Solver solver) noexcept nogil:
        cdef Stretch peak = self.build_profile(solver)
        if peak.usage > solver.low(self.capacity):
            height = min(peak.usage, solver.high(self.capacity) + 1)
            self.explain_usage(solver, peak.start + (peak.end - peak.start - 1) // 2, NONE, height)
            if not solver.conclude(at_least(plus(self.capacity), height)):
                return False
        room = solver.high(self.capacity)
        for task in range(self.starts.size()):
            demand, duration = self.cores[task].demand, solver.low(self.durations[task])
            if (
                duration
                and solver.high(self.demands[task]) + peak.usage > room
                and not self.fit_demand(solver, task, room)
            ):
                return False
            if demand > room and not duration:
                solver.because(at_least(plus(self.demands[task]), room + 1))
                solver.because(at_most(plus(self.capacity), room))
                if not solver.conclude(at_most(plus(self.durations[task]), 0)):
                    return False
            if duration and demand and demand + peak.usage > room and not solver.is_fixed(self.starts[task]):
                if not (self.push_later(solver, task, room) and self.push_earlier(solver, task, room)):
                    return False
        return True

    cdef Stretch build_profile(self, Solver solver) noexcept nogil:
        """Returns its highest stretch."""
        cdef Stretch peak = Stretch(0, 0, 0)
        cdef Value usage = 0
        self.steps.clear()
        self.with_core.clear()
        self.profile.clear()
        for task in range(self.starts.size()):
            start = self.starts[task]
            core = self.cores[task] = Core(
                solver.high(start), solver.low(start) + solver.low(self.durations[task]), solver.low(self.demands[task])
            )
            if core.start < core.end and core.demand:
                self.with_core.push_back(task)
                self.steps.push_back(pair[Value, Value](core.start, core.demand))
                self.steps.push_back(pair[Value, Value](core.end, -core.demand))
        sort(self.steps.begin(), self.steps.end())
        solver.work += 3 * self.starts.size() + 6 * self.steps.size()
        for k in range(<int>self.steps.size() - 1):
            usage += self.steps[k].second
            if usage and self.steps[k].first < self.steps[k + 1].first:
                self.profile.push_back(Stretch(self.steps[k].first, self.steps[k + 1].first, usage))
                peak = self.profile.back() if usage > peak.usage else peak
        return peak

    cdef int first_ending_after(self, Value time) noexcept nogil:
        cdef int first = 0, last = self.profile.size(), middle
        while first < last:
            middle = (first + last) // 2
            if self.profile[middle].end <= time:
                first = middle + 1
            else:
                last = middle
        return first

    cdef inline Value others_usage(self, int task, const Stretch* stretch) noexcept nogil:
        cdef Core* core = &self.cores[task]
        return stretch.usage - (core.demand if core.start <= stretch.start and stretch.end <= core.end else 0)

    cdef bint push_later(self, Solver solver, int task, Value room) noexcept nogil:
        cdef Var start = self.starts[task]
        cdef Value duration = solver.low(self.durations[task])
        cdef size_t k = self.first_ending_after(solver.low(start))
        while k < self.profile.size() and self.profile[k].start < solver.low(start) + duration:
            solver.work += 2
            if self.others_usage(task, &self.profile[k]) + self.cores[task].demand <= room or self.profile[
                k
            ].end <= solver.low(start):
                k += 1
                continue
            time = min(self.profile[k].end, solver.low(start) + duration) - 1
            self.explain_clash(solver, task, time, room)
            solver.because(at_least(plus(start), time + 1 - duration))
            if not solver.conclude(at_least(plus(start), time + 1)):
                return False
        return True

    cdef bint push_earlier(self, Solver solver, int task, Value room) noexcept nogil:
        cdef Var start = self.starts[task]
        cdef Value duration = solver.low(self.durations[task])
        cdef int k = min(self.first_ending_after(solver.high(start) + duration - 1), <int>self.profile.size() - 1)
        while k >= 0 and self.profile[k].end > solver.high(start):
            solver.work += 2
            if self.others_usage(task, &self.profile[k]) + self.cores[task].demand <= room or (
                self.profile[k].start >= solver.high(start) + duration
            ):
                k -= 1
                continue
            time = max(self.profile[k].start, solver.high(start))
            self.explain_clash(solver, task, time, room)
            solver.because(at_most(plus(start), time))
            if not solver.conclude(at_most(plus(start), time - duration)):
                return False
        return True

    cdef bint fit_demand(self, Solver solver, int task, Value room) noexcept nogil:
        """A running task can demand only what the others leave during its core."""
        cdef Core core = self.cores[task]
        cdef Value others = 0, time = 0
        cdef size_t k
        if not solver.is_fixed(self.demands[task]) and core.start < core.end:
            k = self.first_ending_after(core.start)
            while k < self.profile.size() and self.profile[k].start < core.end:
                if self.others_usage(task, &self.profile[k]) > others:
                    others, time = self.others_usage(task, &self.profile[k]), max(self.profile[k].start, core.start)
                k += 1
        if solver.high(self.demands[task]) + others <= room:
            return True
        solver.because(at_most(plus(self.capacity), room))
        if others:
            self.explain_usage(solver, time, task, others)
            self.explain_running(solver, task, time)
        else:
            solver.because(at_least(plus(self.durations[task]), 1))
        return solver.conclude(at_most(plus(self.demands[task]), room - others))

    cdef void explain_clash(self, Solver solver, int task, Value time, Value room) noexcept nogil:
        self.explain_usage(solver, time, task, room - self.cores[task].demand + 1)
        solver.because(at_most(plus(self.capacity), room))
        solver.because(solver.current(plus(self.durations[task])))
        solver.because(at_least(plus(self.demands[task]), self.cores[task].demand))

    cdef void explain_usage(self, Solver solver, Value time, int excepted, Value height) noexcept nogil:
        """Enough of the cores at a time to reach a height."""
        solver.work += self.with_core.size()
        for task in self.with_core:
            if height > 0 and task != excepted and self.cores[task].start <= time < self.cores[task].end:
                self.explain_running(solver, task, time)
                solver.because(at_least(plus(self.demands[task]), self.cores[task].demand))
                height -= self.cores[task].demand

    cdef void explain_running(self, Solver solver, int task, Value time) noexcept nogil:
        solver.because(at_most(plus(self.starts[task]), time))
        solver.because(at_least(plus(self.starts[task]), time + 1 - solver.low(self.durations[task])))
        solver.because(solver.current(plus(self.durations[task])))


cdef void post_time_table(
    Encoder encoder, const Var* starts, const Var* durations, const Var* demands, int tasks, Var capacity
):
    cdef TimeTable table = TimeTable()
    cdef vector[pair[Value, int]] by_demand  # large demands first make short explanations
    for task in range(tasks):
        by_demand.push_back(pair[Value, int](-encoder.model.high[demands[task]], task))
    sort(by_demand.begin(), by_demand.end())
    table.capacity = capacity
    table.cores.resize(tasks)
    encoder.solver.add(table, Priority.NORMAL)
    encoder.solver.subscribe(minus(capacity), table.number)
    for entry in by_demand:
        table.starts.push_back(starts[entry.second])
        table.durations.push_back(durations[entry.second])
        table.demands.push_back(demands[entry.second])
        encoder.solver.subscribe_bounds(starts[entry.second], table.number)
        encoder.solver.subscribe(plus(durations[entry.second]), table.number)
        encoder.solver.subscribe(plus(demands[entry.second]), table.number)


cdef void post_cumulative(Encoder encoder, const Row* row):
    cdef Var* scope = encoder.model.scope(row)
    post_time_table(encoder, scope, scope + row.width, scope + 2 * row.width, row.width, scope[3 * row.width])
