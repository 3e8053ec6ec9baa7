"""Schedules by priorities, with start times derived by the builder.

A small population of priority lists is crossed and mutated. Where the model has more than the schedule, such as modes,
side constraints or another objective, the network prices each built schedule, with EGENET's penalties.
"""
from cython cimport final
from libc.math cimport fabs, log
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var, absolute
from fzn_genet.local.network cimport Mark
from fzn_genet.model.model cimport Assignment, Setting
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.schedules cimport Schedule, size_of
from fzn_genet.search.local_search cimport LocalSearch
from fzn_genet.search.schedule_builder cimport ScheduleBuilder

cdef enum Rule:  # for the first schedules
    LONGEST_TAIL
    HIGHEST_DEMAND
    LONGEST_TASK
    LARGEST_AREA
    EARLIEST_DEADLINE
    RULES


cdef class ListSearch(LocalSearch):
    cdef Schedule schedule
    cdef ScheduleBuilder builder
    cdef vector[int] tasks  # the events that take up something
    cdef vector[Value] tails
    cdef Value builds

    def __init__(self, Schedule schedule, Plan plan, seed):
        super().__init__(plan, seed, False)
        self.schedule, self.builder = schedule, ScheduleBuilder(schedule, self.net.model)
        self.builder.measure(self.net.values.data())
        self.tasks = sorted({
            *[use.event for use in schedule.uses if use.event != NONE],
            *[event for pair in schedule.disjunctions for event in (pair.a, pair.b)],
        })

    cdef void follow_rule(self, int rule, double noise) noexcept nogil:
        cdef double key, load
        self.tails.assign(self.builder.count, 0)
        for k in range(self.builder.count - 1, -1, -1):
            event, load = self.schedule.order[k], 0
            self.tails[event] = self.builder.lengths[event]
            for link in self.builder.later[event].data()[:self.builder.later[event].size()]:
                self.tails[event] = max(self.tails[event], link.gap + self.tails[link.other])
            for need in self.builder.needs[event].data()[:self.builder.needs[event].size()]:
                load += need.demand / (1e-9 + self.builder.capacities[need.resource])
            length = self.builder.lengths[event]
            key = self.tails[event] if rule == LONGEST_TAIL else load + 1e-12 * length if rule == HIGHEST_DEMAND else (
                length if rule == LONGEST_TASK else load * length if rule == LARGEST_AREA
                else -self.net.model.high[self.schedule.events[event]]
            )
            self.builder.priorities[event] = -key - noise * fabs(key) * self.random.uniform()

    cdef void follow_starts(self, const Value* starts) noexcept nogil:
        for event in range(self.builder.count):
            self.builder.priorities[event] = starts[event] + 0.5 * self.random.uniform()

    cdef void mutate(self) noexcept nogil:
        """A task takes the priority of another: a near one, more often than not."""
        cdef int task = self.tasks[self.random.below(self.tasks.size())], other = task
        cdef double* priorities = self.builder.priorities.data()
        for _ in range(1 + self.random.below(6)):
            rival = self.tasks[self.random.below(self.tasks.size())]
            if other == task or rival != task and fabs(priorities[rival] - priorities[task]) < fabs(priorities[other] - priorities[task]):
                other = rival
        priorities[task] = priorities[other] + (0.6 if priorities[other] > priorities[task] else -0.6)
        self.pull_along(task, 0)

    cdef void pull_along(self, int event, int depth) noexcept nogil:
        """An event can go no earlier than what precedes it."""
        for link in self.builder.earlier[event].data()[:self.builder.earlier[event].size() if depth < 30 else 0]:
            if self.builder.priorities[link.other] > self.builder.priorities[event]:
                self.builder.priorities[link.other] = self.builder.priorities[event]
                self.pull_along(link.other, depth + 1)

    cdef void build(self, bint justifies) noexcept nogil:
        self.builder.build()
        if justifies:
            self.builder.justify()
        self.builds += 1
        self.net.work += self.builder.work
        self.builder.work = 0

    cdef void enact(self) noexcept nogil:
        """Moves the network to the built schedule, without committing."""
        cdef Value* starts = self.builder.starts.data()
        self.settings.clear()
        for event in range(self.builder.count):
            var = self.schedule.events[event]
            if self.net.is_decision(var):
                self.settings.push_back(Setting(var, self.net.model.nearest(var, starts[event])))
        for pair in self.schedule.disjunctions:
            if pair.order.var != NONE and self.net.is_decision(pair.order.var):
                self.settings.push_back(
                    Setting(pair.order.var, starts[pair.a] + size_of(pair.forward, self.net.values.data()) <= starts[pair.b])
                )
        self.moves.best, self.moves.best_keeper = self.settings, NONE
        self.moves.apply_best()

    cdef void read_starts(self, const Value* values, vector[Value]& starts) noexcept nogil:
        starts.clear()
        for var in self.schedule.events:
            starts.push_back(values[var])


cdef struct Member:
    Value span
    vector[Value] starts


@final
cdef class ListEvolution(ListSearch):
    """For a model that is nothing but the schedule. The population grows each time that it has converged."""
    cdef vector[Member] population
    cdef size_t size
    cdef Value idle, best_span

    def __init__(self, Schedule schedule, Plan plan, seed):
        super().__init__(schedule, plan, seed)
        self.size, self.best_span = 8, self.best_cost

    def adopt(self, Assignment solution):
        self.best_span = solution.values[self.net.model.cost]
        self.has_solution, self.has_news, self.best_cost = True, False, self.best_span

    cdef void step(self) noexcept nogil:
        if self.population.size() < self.size:
            fresh = self.builds - RULES
            self.follow_rule(self.builds if fresh < 0 else self.random.below(RULES) * (self.random.below(3) == 0), 0 if fresh < 0 else self.random.uniform())
        else:
            self.cross(self.pick(), self.pick())
        self.build(self.builds > 0)
        span = self.builder.starts[self.schedule.goal] + 4 * self.builder.lateness
        if span < self.best_span and not self.builder.lateness:
            self.best_span = span
            self.enact()
            self.commit(0)
        self.admit(span)

    cdef Value* pick(self) noexcept nogil:
        cdef Member* a = &self.population[self.random.below(self.population.size())]
        cdef Member* b = &self.population[self.random.below(self.population.size())]
        return (a if a.span <= b.span else b).starts.data()

    cdef void cross(self, const Value* mother, const Value* father) noexcept nogil:
        """What the mother does in a window of time stays together; the rest goes before or after it as the father has it."""
        cdef Value span = mother[self.schedule.goal], first = mother[self.tasks[self.random.below(self.tasks.size())]]
        cdef Value last = first + <Value>(span * (0.15 + 0.5 * self.random.uniform()))
        cdef Value shift = 1 + absolute(span) + absolute(father[self.schedule.goal])
        if self.random.chance(0.3):
            first, last = (first - shift, first) if self.random.bits() & 1 else (first, first + shift)
        for event in range(self.builder.count):
            inside = mother[event] if first <= mother[event] <= last else father[event] + (shift if mother[event] > last else -shift)
            self.builder.priorities[event] = inside + 0.5 * self.random.uniform()
        for _ in range(self.random.below(4)):
            self.mutate()

    cdef void admit(self, Value span) noexcept nogil:
        """In the place of the worst, or of one so like it that the two would only breed copies."""
        cdef size_t worst = 0
        cdef int alike
        if self.population.size() < self.size:
            self.population.resize(self.population.size() + 1)
            worst = self.population.size() - 1
            self.population[worst].span = span + 1
        for index in range(self.population.size() if self.population[worst].starts.size() else 0):
            worst = index if self.population[index].span > self.population[worst].span else worst
        for index in range(self.population.size() if span <= self.population[worst].span else 0):
            alike = 0
            for event in range(self.population[index].starts.size()):
                alike += self.population[index].starts[event] == self.builder.starts[event]
            if 10 * alike > 6 * self.builder.count:
                worst = index
                break
            self.net.work += self.builder.count // 8
        self.idle = 0 if span < self.population[worst].span else self.idle + 1
        if span <= self.population[worst].span:
            self.population[worst].span, self.population[worst].starts = span, self.builder.starts
        if self.idle > 30 * self.size:
            self.restarts += 1
            self.size, self.idle = min(self.size * 3, 1000), 0
            self.population.clear()


@final
cdef class ListAnnealing(ListSearch):
    """Changes a priority or another decision, rebuilds, and lets the network price the result."""
    cdef vector[Var] others
    cdef vector[Value] starts
    cdef double temperature

    def __init__(self, Schedule schedule, Plan plan, seed):
        super().__init__(schedule, plan, seed)
        timed = {*schedule.events, *[pair.order.var for pair in schedule.disjunctions]}
        self.others = [var for var in self.wiring.decisions if var not in timed]
        self.temperature = 0.02

    cdef void on_solution(self) noexcept nogil:
        self.net.pressure = max(self.net.pressure, 0.1 / self.cost_step)

    cdef void step(self) noexcept nogil:
        cdef Mark start = self.net.mark()
        cdef bint worse
        if self.builds < RULES:
            self.follow_rule(self.builds, 0)
        else:
            self.read_starts(self.net.values.data(), self.starts)
            self.follow_starts(self.starts.data())
            if self.others.size() and self.random.chance(0.6):
                self.change_others()
            else:
                self.mutate()
        if not self.schedule.is_rigid:
            self.builder.measure(self.net.values.data())
        self.build(self.schedule.goal != NONE and self.builds % 2)
        self.enact()
        worse = self.net.score() > 0
        if self.net.score() <= -self.temperature * log(self.random.uniform()):
            self.commit(0)
            self.temperature *= 0.9 if worse else 1
        else:
            self.net.undo(start)
            self.moves.taken.clear()
            self.temperature = min(self.temperature * (1.0005 + 0.005 * ((1 - self.builds % 20_000 / 20_000.0) ** 2)), 100.0)
        if self.builds % 16 == 0:
            self.learn()

    cdef void change_others(self) noexcept nogil:
        """One or two, at random."""
        for _ in range(1 + self.random.below(2)):
            var = self.others[self.random.below(self.others.size())]
            self.moves.best.assign(1, Setting(var, self.net.model.sample(var, self.random)))
            self.moves.best_keeper = NONE
            self.moves.apply_best()

    cdef void learn(self) noexcept nogil:
        self.learnings += 1
        for k in range(min(self.net.violated.size(), 32)):
            part = self.net.violated[self.random.below(self.net.violated.size())]
            self.raise_weight(part, 0.5 / self.net.part_info[part].scale)
        if self.learnings % 32 == 0:
            self.fade_weights(0.9, 0)
