"""Sets the schedule builder's priorities: by a rule, after a schedule, or by a small change."""
from cython cimport final
from libc.math cimport fabs

from fzn_genet.core.types cimport NONE
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.schedules cimport Schedule
from fzn_genet.search.dispatching cimport compiled


@final
cdef class Priorities:
    def __init__(self, Schedule schedule, Model model, Plan plan, rule, Random random):
        self.builder, self.random = ScheduleBuilder(schedule, model), random
        self.builder.measure(model.low.data())
        if rule:
            self.dispatcher = Dispatcher(self.builder, plan, random)
            self.dispatcher.follow(compiled(rule))
        users = [use.event for use in schedule.uses if use.event != NONE]
        self.tasks = sorted(set(users + [event for pair in schedule.disjunctions for event in (pair.a, pair.b)]))

    cdef void follow_rule(self, int rule, double noise) noexcept nogil:
        """A learned rule takes the place of the first, and of half the noisy ones."""
        cdef double key, load
        if self.dispatcher is not None and (rule == LONGEST_TAIL or noise and self.random.chance(0.5)):
            self.dispatcher.dispatch(0.3 * noise)
            return
        self.builder.measure_tails(self.tails)
        for event in range(self.builder.count - 1, -1, -1):
            load, length = self.builder.load_of(event), self.builder.lengths[event]
            key = self.tails[event] if rule == LONGEST_TAIL else load + 1e-12 * length if rule == HIGHEST_DEMAND else (
                length if rule == LONGEST_TASK else load * length if rule == LARGEST_AREA
                else -self.builder.model.high[self.builder.schedule.events[event]]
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
            if (
                other == task
                or rival != task
                and fabs(priorities[rival] - priorities[task]) < fabs(priorities[other] - priorities[task])
            ):
                other = rival
        priorities[task] = priorities[other] + (0.6 if priorities[other] > priorities[task] else -0.6)
        self.pull_along(task, 0)

    cdef void pull_along(self, int event, int depth) noexcept nogil:
        """An event can go no earlier than what precedes it."""
        for link in self.builder.earlier[event].data()[:self.builder.earlier[event].size() if depth < 30 else 0]:
            if self.builder.priorities[link.other] > self.builder.priorities[event]:
                self.builder.priorities[link.other] = self.builder.priorities[event]
                self.pull_along(link.other, depth + 1)

    cdef Work build(self, bint justifies) noexcept nogil:
        """Returns the builder's work since the last build."""
        self.builder.build()
        if justifies:
            self.builder.justify()
        work, self.builder.work, self.builds = self.builder.work, 0, self.builds + 1
        return work
