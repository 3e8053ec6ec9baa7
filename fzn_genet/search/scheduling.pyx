"""Schedules by priorities, with start times derived by the builder.

A small population of priority lists is crossed and mutated. Where the model has more than the schedule, such as modes,
side constraints or another objective, the network prices each built schedule, with EGENET's penalties.
"""
from cython cimport final
from libc.math cimport log
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Value, Var, Work, absolute
from fzn_genet.local.network cimport Mark
from fzn_genet.model.model cimport Model, Setting
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.schedules cimport Schedule
from fzn_genet.search.local_search cimport LocalSearch
from fzn_genet.search.priorities cimport RULES, Priorities
from fzn_genet.search.schedule_builder cimport ScheduleBuilder
from fzn_genet.search.specialist cimport Specialist

cdef struct Member:
    Value span
    vector[Value] starts


@final
cdef class ListEvolution(Specialist):
    """For a model that is nothing but the schedule. The population grows each time that it has converged."""
    cdef Schedule schedule
    cdef Priorities lists
    cdef ScheduleBuilder builder
    cdef vector[Member] population
    cdef size_t size
    cdef Work idle

    def __init__(self, Schedule schedule, Model model, Plan plan, rule, seed):
        super().__init__(model, plan, seed, schedule.variables)
        self.schedule, self.lists = schedule, Priorities(schedule, model, plan, rule, self.random)
        self.builder, self.size, self.cycle_length = self.lists.builder, 8, UNBOUNDED // 4

    cdef void describe(self, Value* values) noexcept nogil:
        self.schedule.describe(self.builder.starts.data(), values)

    cdef Value load(self, const Value* values) noexcept nogil:
        return values[self.model.cost]

    cdef void step(self) noexcept nogil:
        if self.lists.builds < RULES:
            self.lists.follow_rule(self.lists.builds, 0)
        elif self.population.size() < self.size:
            self.lists.follow_rule(self.random.below(RULES) if self.random.chance(0.3) else 0, self.random.uniform())
        else:
            self.cross(self.pick(), self.pick())
        self.spent += self.lists.build(self.lists.builds > 0)
        if not self.builder.lateness:
            self.reach(self.builder.starts[self.schedule.goal])
        self.admit(self.builder.starts[self.schedule.goal] + min(self.builder.lateness, <Value>1 << 50))

    cdef Value* pick(self) noexcept nogil:
        cdef Member* a = &self.population[self.random.below(self.population.size())]
        cdef Member* b = &self.population[self.random.below(self.population.size())]
        return (a if a.span <= b.span else b).starts.data()

    cdef void cross(self, const Value* mother, const Value* father) noexcept nogil:
        """What the mother does in a window of time stays together; the rest is ordered as the father has it."""
        cdef Value span = mother[self.schedule.goal], first = mother[
            self.lists.tasks[self.random.below(self.lists.tasks.size())]
        ]
        cdef Value last = first + <Value>(span * (0.15 + 0.5 * self.random.uniform()))
        cdef Value shift = 1 + absolute(span) + absolute(father[self.schedule.goal])
        if self.random.chance(0.3):
            first, last = (first - shift, first) if self.random.bits() & 1 else (first, first + shift)
        for event in range(self.builder.count):
            inside = (
                mother[event]
                if first <= mother[event] <= last
                else father[event] + (shift if mother[event] > last else -shift)
            )
            self.builder.priorities[event] = inside + 0.5 * self.random.uniform()
        for _ in range(self.random.below(4)):
            self.lists.mutate()

    cdef void admit(self, Value span) noexcept nogil:
        """In the place of the worst, or of one so like it that the two would only breed copies."""
        cdef size_t worst = 0
        cdef int alike
        if self.population.size() < self.size:
            self.population.push_back(Member(span, self.builder.starts))
            return
        for index in range(self.size):
            worst = index if self.population[index].span > self.population[worst].span else worst
        for index in range(self.size if span <= self.population[worst].span else 0):
            alike = 0
            for event in range(self.builder.count):
                alike += self.population[index].starts[event] == self.builder.starts[event]
            if 10 * alike > 6 * self.builder.count:
                worst = index
                break
            self.spent += self.builder.count // 8
        self.idle = 0 if span < self.population[worst].span else self.idle + 1
        if span <= self.population[worst].span:
            self.population[worst].span, self.population[worst].starts = span, self.builder.starts
        if self.idle > 30 * self.size:
            self.size, self.idle = min(self.size * 3, 1000), 0
            self.population.clear()


@final
cdef class ListAnnealing(LocalSearch):
    """Changes a priority or another decision, rebuilds, and lets the network price the result."""
    cdef Schedule schedule
    cdef Priorities lists
    cdef vector[Var] timed, others
    cdef vector[Value] values
    cdef double temperature

    def __init__(self, Schedule schedule, Plan plan, rule, seed):
        super().__init__(plan, seed, False)
        self.schedule, self.temperature = schedule, 0.02
        self.lists = Priorities(schedule, self.net.model, plan, rule, self.random)
        self.timed = [var for var in schedule.variables if self.net.is_decision(var)]
        self.others = sorted(set(<list>self.wiring.decisions) - set(schedule.variables))
        self.values = self.net.values

    cdef void on_solution(self) noexcept nogil:
        self.net.pressure = max(self.net.pressure, 0.1 / self.cost_step)

    cdef void step(self) noexcept nogil:
        cdef Mark start = self.net.mark()
        cdef Work builds = self.lists.builds
        cdef bint exchanged = self.random.chance(0.25) and self.exchange()
        for event in range(self.schedule.events.size()):
            self.lists.builder.starts[event] = self.net.values[self.schedule.events[event]]
        self.lists.follow_starts(self.lists.builder.starts.data())
        if not exchanged and self.others.size() and self.random.chance(0.5):
            self.change_others()
        elif not exchanged:
            self.lists.mutate()
        if not self.schedule.is_rigid:
            self.lists.builder.measure(self.net.values.data())
        if builds < RULES:
            self.lists.follow_rule(builds, 0)
        elif builds % 500 == 0 and self.lists.dispatcher is not None:
            self.lists.follow_rule(0, self.random.uniform())
        self.net.work += self.lists.build(self.schedule.goal != NONE and builds % 2)
        self.enact()
        if self.net.score() <= -self.temperature * log(self.random.uniform()):
            self.temperature *= 0.9 if self.net.score() > 0 else 1
            self.commit(0)
        else:  # the share of worse schedules that are taken falls from 5% to 0.5%, again and again
            self.net.undo(start)
            self.moves.taken.clear()
            self.temperature = min(self.temperature * (1.0005 + 0.005 * (1 - builds % 20_000 / 20_000.0) ** 2), 100.0)
        if builds % 16 == 0:
            self.learn()

    cdef void enact(self) noexcept nogil:
        """Moves the network to the built schedule, without committing."""
        self.schedule.describe(self.lists.builder.starts.data(), self.values.data())
        self.moves.best.clear()
        self.moves.best_keeper = NONE
        for var in self.timed:
            self.moves.best.push_back(Setting(var, self.net.model.nearest(var, self.values[var])))
        self.moves.apply_best()

    cdef bint exchange(self) noexcept nogil:
        """Two tasks or jobs trade their times and choices, if the model's arrays tell which those are."""
        cdef int axes = self.moves.exchanges.axes.size()
        cdef Var var = self.wiring.decisions[self.random.below(self.wiring.decisions.size())]
        self.moves.best.clear()
        self.moves.best_keeper = NONE
        if axes and self.moves.exchanges.begin(var, self.random.below(axes)):
            self.moves.exchanges.propose(self.random.below(self.moves.exchanges.axis.count), self.moves.best)
        self.moves.apply_best()
        return not self.moves.best.empty()

    cdef void change_others(self) noexcept nogil:
        """One or two, at random."""
        for _ in range(1 + self.random.below(2)):
            var = self.others[self.random.below(self.others.size())]
            self.moves.best.assign(1, Setting(var, self.net.model.sample(var, self.random)))
            self.moves.best_keeper = NONE
            self.moves.apply_best()

    cdef void learn(self) noexcept nogil:
        self.learnings += 1
        for _ in range(min(self.net.violated.size(), 32)):
            part = self.net.violated[self.random.below(self.net.violated.size())]
            self.raise_weight(part, 0.5 / self.net.part_info[part].scale)
        if self.learnings % 32 == 0:
            self.fade_weights(0.9, 0)
