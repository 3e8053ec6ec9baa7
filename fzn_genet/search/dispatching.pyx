"""Builds a schedule by a priority rule: of the tasks that can start soonest, the lowest value goes next."""
from cython cimport final
from libc.math cimport INFINITY, exp, fabs, sqrt
from libcpp.algorithm cimport fill

from fzn_genet.core.types cimport NONE, UNBOUNDED
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Assignment, Model, Setting
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.schedules cimport Schedule
from fzn_genet.search.judges cimport Judge
from fzn_genet.search.wiring cimport Wiring

from fzn_genet.search.judges import judge_for

TERMINALS = "duration", "due", "weight", "successors", "tail", "demand", "slack", "free", "time", "mean_duration"
ARITIES = {"+": 2, "-": 2, "*": 2, "/": 2, "min": 2, "max": 2, "exp": 1, "sqrt": 1}
CODES = {name: code for code, name in enumerate([*TERMINALS, *ARITIES])}

cdef int MOST_CANDIDATES = 1000  # for one choice, which keeps a build of a huge schedule linear
cdef int MOST_COUNTED = 4000  # events; in a larger schedule, only direct successors count


cdef vector[Instruction] compiled(program) except *:
    cdef vector[Instruction] instructions
    for step in program:
        instructions.push_back(Instruction(CODES[step], 0) if isinstance(step, str) else Instruction(NUMBER, step))
    return instructions


@final
cdef class Dispatcher:
    def __init__(self, ScheduleBuilder builder, Plan plan, Random random):
        cdef vector[Value] tails
        self.builder, self.random = builder, random
        self.traits.resize(builder.count)
        builder.measure_tails(tails)
        longest = max(<list>tails)
        for event in range(builder.count):
            traits = self.traits[event].of
            traits[<int>DURATION], traits[<int>TAIL] = builder.lengths[event], tails[event]
            traits[<int>DEMAND], traits[<int>WEIGHT], traits[<int>DUE] = builder.load_of(event), 1, longest
        if builder.schedule.goal == NONE and plan.model.cost != NONE:
            read_due_dates(self, Wiring(plan, Random(0), False))
        inherit(self)
        count_successors(self)

    cdef void follow(self, vector[Instruction]& program) noexcept nogil:
        self.program = program
        self.stack.resize((self.program.size() + 1) * min(self.builder.count, MOST_CANDIDATES))

    cdef void dispatch(self, double noise) noexcept nogil:
        cdef double total = 0, tasks = 0
        for length in self.builder.lengths:
            total, tasks = total + length, tasks + (length > 0)
        self.builder.begin(False)
        for rank in range(self.builder.count):
            at = self.choose(total / max(tasks, 1.0), noise)
            event, self.builder.ready[at] = self.builder.ready[at].second, self.builder.ready.back()
            self.builder.ready.pop_back()
            self.builder.place(event, self.builder.starts[event], False)
            self.builder.priorities[event], length = rank, self.builder.lengths[event]
            total, tasks = total - length, tasks - (length > 0)

    cdef int choose(self, double mean_duration, double noise) noexcept nogil:
        """A place in the builder's ready list. Starts only ever rise, so one that is already too late needs no look."""
        cdef Value* starts = self.builder.starts.data()
        cdef Value time = UNBOUNDED
        cdef int count = min(<int>self.builder.ready.size(), MOST_CANDIDATES), chosen = 0
        cdef double* values
        self.places.clear()
        self.events.clear()
        for at in range(count):
            event = self.builder.ready[at].second
            if starts[event] <= time or not self.builder.lengths[event]:
                starts[event] = self.builder.earliest_fit(event, starts[event], False)
            if not self.builder.lengths[event]:
                return at
            if starts[event] < time:
                time = starts[event]
                self.places.clear()
                self.events.clear()
            if starts[event] == time:
                self.places.push_back(at)
                self.events.push_back(event)
        self.builder.work += count * (1 + self.program.size() // 8)
        if self.events.size() == 1 or noise and self.random.chance(noise):
            return self.places[self.random.below(self.places.size())]
        values = self.evaluate(time, mean_duration)
        for k in range(1, self.events.size()):
            if values[k] < values[chosen] or values[k] == values[chosen] and self.events[k] < self.events[chosen]:
                chosen = k
        return self.places[chosen]

    cdef double* evaluate(self, double time, double mean_duration) noexcept nogil:
        """The rule's value for each of `events`. Each step of the program works on a whole column of them."""
        cdef int count = self.events.size()
        cdef double* top = self.stack.data()
        for step in self.program:
            if step.code == NUMBER or step.code == TIME or step.code == MEAN_DURATION:
                top += count
                number = step.number if step.code == NUMBER else time if step.code == TIME else mean_duration
                fill(top, top + count, number)
            elif step.code < ADD:
                top += count
                for k in range(count):
                    top[k] = self.terminal(step.code, self.events[k], time)
            elif step.code >= EXPONENTIAL:
                for k in range(count):
                    top[k] = exp(top[k]) if step.code == EXPONENTIAL else sqrt(fabs(top[k]))
            else:
                top -= count
                combine(step.code, top, top + count, count)
        for k in range(count):
            top[k] = top[k] if top[k] == top[k] else INFINITY  # what is not a number comes last
        return top

    cdef inline double terminal(self, Code code, int event, double time) noexcept nogil:
        cdef double free = 0
        if code == DURATION:
            return self.builder.lengths[event]
        if code == SLACK:
            return self.traits[event].of[<int>DUE] - self.builder.lengths[event] - time
        if code != FREE:
            return self.traits[event].of[<int>code]
        for need in self.builder.needs[event].data()[:self.builder.needs[event].size()]:
            capacity = max(self.builder.capacities[need.resource], 1)
            free += self.builder.free_capacity(need.resource, <Value>time) / <double>capacity
        return free


cdef inline void combine(Code code, double* a, const double* b, int count) noexcept nogil:
    """Division by zero gives 1."""
    if code == ADD or code == SUBTRACT:
        for k in range(count):
            a[k] += b[k] * (1 if code == ADD else -1)
    elif code == MULTIPLY:
        for k in range(count):
            a[k] *= b[k]
    elif code == DIVIDE:
        for k in range(count):
            a[k] = a[k] / b[k] if b[k] else 1
    else:
        for k in range(count):
            a[k] = min(a[k], b[k]) if code == MINIMUM else max(a[k], b[k])


cdef void read_due_dates(Dispatcher self, Wiring wiring):
    """However tardiness is spelled, it shows in how the cost rises when one task alone starts very late."""
    cdef Network net = wiring.net
    for event in range(self.builder.count):
        var, traits = self.builder.schedule.events[event], self.traits[event].of
        low, high = net.model.low[var], net.model.high[var]
        traits[<int>WEIGHT], traits[<int>DUE] = 0, high + traits[<int>DURATION]
        if not net.is_decision(var):
            continue
        latest = cost_with(net, var, high)
        traits[<int>WEIGHT] = latest - cost_with(net, var, high - 1)
        if traits[<int>WEIGHT] > 0:
            traits[<int>DUE] -= (latest - cost_with(net, var, low)) / traits[<int>WEIGHT]


cdef Value cost_with(Network net, int var, Value value) noexcept:
    cdef Setting setting = Setting(var, value)
    mark = net.mark()
    net.apply(&setting, 1)
    cost = net.cost()
    net.undo(mark)
    return cost


cdef void inherit(Dispatcher self):
    """A task is due in time for its successors, and weighs as much as the heaviest of them."""
    cdef ScheduleBuilder builder = self.builder
    for event in reversed(<list>builder.schedule.order):
        traits = self.traits[event].of
        for link in builder.later[event].data()[:builder.later[event].size()]:
            after = self.traits[link.other].of
            latest = after[<int>DUE] - after[<int>DURATION] - link.gap + traits[<int>DURATION]
            traits[<int>DUE] = min(traits[<int>DUE], latest)
            traits[<int>WEIGHT] = max(traits[<int>WEIGHT], after[<int>WEIGHT])


cdef void count_successors(Dispatcher self) noexcept nogil:
    cdef vector[int] reached, seen_from
    cdef size_t done
    seen_from.resize(self.builder.count, NONE)
    for event in range(self.builder.count):
        reached.assign(1, event)
        done = 0
        while done < reached.size():
            task = reached[done]
            self.traits[event].of[<int>SUCCESSORS] += done > 0 and self.builder.lengths[task] > 0
            for link in self.builder.later[task].data()[:self.builder.later[task].size()]:
                if seen_from[link.other] != event and (done == 0 or self.builder.count <= MOST_COUNTED):
                    seen_from[link.other] = event
                    reached.push_back(link.other)
            done += 1


@final
cdef class RuleTrial:
    """Says what the first schedule that a rule builds would cost."""
    cdef Dispatcher dispatcher
    cdef Schedule schedule
    cdef Judge judge
    cdef Assignment draft
    cdef readonly Value penalty  # the cost of a schedule that is no solution

    def __init__(self, Schedule schedule, Model model, Plan plan):
        cdef ScheduleBuilder builder = ScheduleBuilder(schedule, model)
        builder.measure(model.low.data())
        self.penalty = model.high[model.cost] + 1
        self.schedule, self.dispatcher, self.draft = schedule, Dispatcher(builder, plan, Random(0)), Assignment()
        self.judge, self.draft.values = judge_for(model, plan, schedule.variables), model.low

    cdef cost(self, vector[Instruction]& program):
        cdef ScheduleBuilder builder = self.dispatcher.builder
        self.dispatcher.follow(program)
        self.dispatcher.dispatch(0)
        if self.schedule.is_whole:
            return self.penalty if builder.lateness else builder.starts[self.schedule.goal]
        self.schedule.describe(builder.starts.data(), self.draft.values.data())
        return self.judge.cost if self.judge.accepts(self.draft) else self.penalty


def costs_of(program, list trials):
    cdef vector[Instruction] instructions = compiled(program)
    return [(<RuleTrial?>trial).cost(instructions) for trial in trials]
