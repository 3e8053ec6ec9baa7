"""Permutations: annealed swaps for a cost on pairs, and iterated greedy insertion for a line of machines."""
from cython cimport final
from libc.math cimport fabs
from libcpp.vector cimport vector

from fzn_genet.core.neurons cimport add_scaled
from fzn_genet.core.types cimport UNBOUNDED, Value
from fzn_genet.model.model cimport Model
from fzn_genet.presolve.permutations cimport FlowLine, Permutation, QuadraticCost
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN
from fzn_genet.search.specialist cimport Specialist


cdef class PermutationSearch(Specialist):
    cdef Permutation permutation
    cdef vector[int] order
    cdef int count

    def __init__(self, Permutation permutation, Model model, Plan plan, seed):
        super().__init__(model, plan, seed, permutation.variables)
        self.permutation, self.count, self.order = permutation, permutation.count, range(permutation.count)
        self.random.shuffle(self.order.data(), self.count)

    cdef Value evaluate(self) noexcept nogil:
        return UNBOUNDED

    cdef void describe(self, Value* values) noexcept nogil:
        for k in range(self.count):
            values[self.permutation.variables[k]] = self.permutation.labels[self.order[k]]

    cdef Value load(self, const Value* values) noexcept nogil:
        for k in range(self.count):
            self.order[k] = self.permutation.rank_of(values[self.permutation.variables[k]])
        return self.evaluate()


@final
cdef class QuadraticSearch(PermutationSearch):
    """field[i, v] is what position i would cost with value v if all others stayed, so a swap is priced in O(1).
    Keeping it up costs O(n^2) for each swap that is made, and at a useful temperature few are."""
    cdef QuadraticCost problem
    cdef vector[Value] field, out_change, in_change
    cdef Value total
    cdef int a

    def __init__(self, QuadraticCost problem, Model model, Plan plan, seed):
        cdef double typical = 0, samples = 0
        super().__init__(problem, model, plan, seed)
        self.problem = problem
        self.out_change.resize(self.count)
        self.in_change.resize(self.count)
        with nogil:
            self.estimate = self.evaluate()
        for _ in range(500):
            change = fabs(self.swap_cost(self.random.below(self.count), self.random.below(self.count)))
            if 0 < change < FORBIDDEN // 2:
                typical, samples = typical + change, samples + 1
        self.hottest = 0.25 * max(typical / max(samples, 1), 1.0)
        self.coldest = self.hottest / 8

    cdef Value evaluate(self) noexcept nogil:
        cdef int count = self.count
        self.field, self.total = self.problem.unary, 0
        for i in range(count):
            self.total += self.problem.unary[i * count + self.order[i]]
            for j in range(count):
                flow, row = self.problem.flows[i * count + j], &self.problem.distances[self.order[i] * count]
                self.total += flow * row[self.order[j]]
                for value in range(count if flow else 0):
                    self.field[i * count + value] += flow * self.problem.distances[value * count + self.order[j]]
                    self.field[j * count + value] += flow * row[value]
                self.spent += count // 2 if flow else 0
        return self.total

    cdef inline Value swap_cost(self, int a, int b) noexcept nogil:
        cdef int count = self.count, u = self.order[a], v = self.order[b]
        cdef Value* distances = self.problem.distances.data()
        cdef Value flow = self.problem.flows[a * count + b] + self.problem.flows[b * count + a]
        cdef Value between = (
            distances[u * count + v] + distances[v * count + u] - distances[u * count + u] - distances[v * count + v]
        )
        cdef Value a_change = self.field[a * count + v] - self.field[a * count + u]
        return a_change + self.field[b * count + u] - self.field[b * count + v] + flow * between

    cdef void step(self) noexcept nogil:
        """Tries one position against each other, with one threshold for each few."""
        cdef double tolerance = 0
        self.a = self.a + 1 if self.a + 1 < self.count else 0
        self.spent += 2 * self.count
        for b in range(self.count):
            tolerance = self.tolerance() if b % 16 == 0 else tolerance
            change = self.swap_cost(self.a, b)
            if change > tolerance or b == self.a:
                continue
            self.order[self.a], self.order[b] = self.order[b], self.order[self.a]
            if self.total + change >= FORBIDDEN // 2 or self.accepts(self.total + change, tolerance):
                self.total = self.estimate = self.total + change
                self.update_field(self.a, b)
                tolerance = self.tolerance()
            else:
                self.order[self.a], self.order[b] = self.order[b], self.order[self.a]

    cdef void update_field(self, int a, int b) noexcept nogil:
        cdef int count = self.count, u = self.order[a], v = self.order[b]
        cdef Value* distances = self.problem.distances.data()
        cdef Value* flows = self.problem.flows.data()
        for value in range(count):
            self.out_change[value] = distances[value * count + u] - distances[value * count + v]
            self.in_change[value] = distances[u * count + value] - distances[v * count + value]
        for i in range(count):
            outgoing, incoming = (
                flows[i * count + a] - flows[i * count + b],
                flows[a * count + i] - flows[b * count + i],
            )
            if outgoing:
                add_scaled(&self.field[i * count], self.out_change.data(), outgoing, count)
            if incoming:
                add_scaled(&self.field[i * count], self.in_change.data(), incoming, count)
            self.spent += 1 + (count // 10 if outgoing or incoming else 0)


@final
cdef class FlowLineSearch(PermutationSearch):
    """Takes a few jobs out and puts each back in its best place. Heads and tails price all places in one pass, as
    Taillard showed."""
    cdef FlowLine line
    cdef vector[Value] heads, tails
    cdef vector[int] previous, jobs

    def __init__(self, FlowLine line, Model model, Plan plan, seed):
        super().__init__(line, model, plan, seed)
        self.line = line
        self.heads.resize((self.count + 1) * line.machines)
        self.tails.resize((self.count + 1) * line.machines)
        totals = [
            sum([line.durations[job * line.machines + m] for m in range(line.machines)]) for job in range(self.count)
        ]
        self.hottest = max(0.1 * sum(totals) / line.durations.size(), 0.1)
        self.coldest = self.hottest / 5
        self.jobs = sorted(range(self.count), key=totals.__getitem__, reverse=True)
        self.order.clear()
        with nogil:
            for job in self.jobs:
                self.insert(job)
            self.reach(self.evaluate())

    cdef Value evaluate(self) noexcept nogil:
        return self.line.makespan(self.order.data(), self.order.size(), self.heads.data())

    cdef Value insert(self, int job) noexcept nogil:
        cdef int machines = self.line.machines, length = self.order.size(), place = 0, ties = 0
        cdef Value best = UNBOUNDED, finish, span
        cdef Value* durations
        self.evaluate()
        for machine in range(machines):
            self.tails[length * machines + machine] = 0
        for position in range(length - 1, -1, -1):
            finish, durations = 0, &self.line.durations[self.order[position] * machines]
            for machine in range(machines - 1, -1, -1):
                finish = max(finish, self.tails[(position + 1) * machines + machine]) + durations[machine]
                self.tails[position * machines + machine] = finish
        durations = &self.line.durations[job * machines]
        for position in range(length + 1):
            finish = span = 0
            for machine in range(machines):
                finish = max(finish, self.heads[position * machines + machine]) + durations[machine]
                span = max(span, finish + self.tails[position * machines + machine])
            ties = 1 if span < best else ties + (span == best)
            if span <= best and self.random.below(ties) == 0:
                best, place = span, position
        self.order.insert(self.order.begin() + place, job)
        self.spent += 10 + length * machines // 2
        return best

    cdef int extract(self, int position) noexcept nogil:
        cdef int job = self.order[position]
        self.order.erase(self.order.begin() + position)
        return job

    cdef void step(self) noexcept nogil:
        cdef Value span = UNBOUNDED
        cdef int idle = 0, position = self.random.below(self.count)
        self.previous = self.order
        self.jobs.clear()
        for _ in range(1 + self.random.below(2) if self.is_grounded else 2 + self.random.below(3)):
            self.jobs.push_back(self.extract(self.random.below(self.order.size())))
        for job in self.jobs:
            span = self.insert(job)
        while idle < min(self.count, 60) and not self.is_grounded:
            position = (position + 1) % self.count
            shorter = self.insert(self.extract(position))
            span, idle = shorter, 0 if shorter < span else idle + 1
        if not self.accepts(span, self.tolerance()):
            self.order.swap(self.previous)
