"""The tabu search on critical blocks, with one more move: a critical task goes to its best place on another machine."""
from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport LIMIT, NONE, UNBOUNDED, Value
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.search.machine_choices cimport FlexibleShop, Mode
from fzn_genet.search.machines cimport MachineSearch, Task

cdef struct Transfer:
    int event, mode
    Value after  # the head of the last task that must come before it
    double estimate


@final
cdef class FlexibleSearch(MachineSearch):
    cdef FlexibleShop shop
    cdef vector[int] chosen

    def __init__(self, FlexibleShop shop, Model model, Plan plan, seed):
        events = range(shop.modes.size())
        super().__init__(
            shop.schedule, events, model, plan, seed, [mode.presence for modes in shop.modes for mode in modes]
        )
        self.shop, self.tenure = shop, 6 + shop.modes.size() // shop.schedule.capacities.size() // 2
        self.chosen.resize(shop.modes.size())
        for event in events:
            durations = [mode.duration for mode in shop.modes[event]]
            if durations:
                self.choose(event, durations.index(min(durations)))
        self.estimate, self.best_estimate = self.line_up(), model.high[model.cost] + 1

    cdef Value load(self, const Value* values) noexcept nogil:
        for event in range(self.tasks.size()):
            for mode in range(self.shop.modes[event].size()):
                if values[self.shop.modes[event][mode].presence]:
                    self.choose(event, mode)
        return MachineSearch.load(self, values)

    cdef void describe(self, Value* values) noexcept nogil:
        MachineSearch.describe(self, values)
        for event in range(self.tasks.size()):
            for mode in range(self.shop.modes[event].size()):
                values[self.shop.modes[event][mode].presence] = mode == self.chosen[event]

    cdef void choose(self, int event, int index) noexcept nogil:
        cdef Mode mode = self.shop.modes[event][index]
        self.chosen[event], self.machines[event] = index, self.tasks.size() + mode.machine
        self.graph.lengths[event] = mode.duration
        for k in range(self.graph.later[event].size()):
            self.graph.later[event][k].gap, after = mode.duration, self.graph.later[event][k].other
            for back in range(self.graph.earlier[after].size()):
                if self.graph.earlier[after][back].other == event:
                    self.graph.earlier[after][back].gap = mode.duration

    cdef Value reassign(self, Value rival) noexcept nogil:
        cdef Transfer best = Transfer(NONE, NONE, 0, rival + self.random.uniform())
        for event in self.path:
            for mode in range(self.shop.modes[event].size()):
                if mode != self.chosen[event]:
                    self.weigh_transfer(event, mode, &best)
        if best.event == NONE:
            return UNBOUNDED
        self.ban(best.event, self.machines[best.event])[0] = self.steps + self.tenure + self.random.below(self.tenure)
        self.choose(best.event, best.mode)
        for event in range(self.tasks.size()):
            self.tasks[event].head *= 2
        self.tasks[best.event].head = 2 * best.after + 1
        return self.line_up()

    cdef void weigh_transfer(self, int event, int index, Transfer* best) noexcept nogil:
        """Only places that keep the heads in order are tried, which rules out a cycle."""
        cdef Mode mode = self.shop.modes[event][index]
        cdef Task* task = &self.tasks[event]
        cdef int machine = self.tasks.size() + mode.machine, before = self.members[machine], after = NONE
        cdef Value earliest = -LIMIT // 2, latest = LIMIT, previous
        cdef bint banned = self.ban(event, machine)[0] > self.steps
        for link in self.graph.earlier[event].data()[:self.graph.earlier[event].size()]:
            earliest = max(earliest, self.tasks[link.other].head)
        for link in self.graph.later[event].data()[:self.graph.later[event].size()]:
            latest = min(latest, self.tasks[link.other].head)
        while before != NONE and self.tasks[before].after != NONE:
            before = self.tasks[before].after
        while after == NONE or self.tasks[after].head > earliest:
            previous = earliest if before == NONE else max(earliest, self.tasks[before].head)
            self.spent += 1
            if previous < latest:
                span = max(task.free_head, self.end_of(before)) + mode.duration
                span += max(task.free_tail - task.duration, self.tail_of(after))
                estimate = span + self.random.uniform() if span <= best.estimate else best.estimate
                if estimate < best.estimate and not banned:
                    best[0] = Transfer(event, index, previous, estimate)
                self.spent += 2
            if before == NONE:
                return
            before, after = self.tasks[before].before, before
