"""disjunctive and diffn: no two boxes overlap, in one dimension or in two.

Each box has a part, which holds the sum of the distances that would take it clear of each box that it overlaps.
"""
from cython cimport final
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport Literal, at_least, negated, plus, truth_of
from fzn_genet.complete.solver cimport Solver
from fzn_genet.constraints.cumulative cimport post_time_table
from fzn_genet.constraints.encoder cimport Priority, Throttled
from fzn_genet.constraints.linear cimport post_at_most
from fzn_genet.core.types cimport LIMIT, NONE, UNBOUNDED, Value, Var, Wide, clamp
from fzn_genet.local.network cimport Constraint
from fzn_genet.model.model cimport Kind, Setting

cdef Value DEEPEST = <Value>1 << 40  # keeps a sum of overlaps within 64 bits
cdef int MOST_ORDERED = 120  # tasks of one machine, for a Boolean on each pair


@final
cdef class NoOverlap(Constraint):
    cdef int count, dimensions
    cdef vector[Value] held  # the scope's values: origins, sizes and, on a machine, presence

    cdef inline Value depth_along(self, int a, int b, int axis) noexcept nogil:
        cdef Value* origins = self.held.data() + axis * self.count
        cdef Value* sizes = origins + self.dimensions * self.count
        return clamp(min(origins[a] + sizes[a] - origins[b], origins[b] + sizes[b] - origins[a]), 0, DEEPEST)

    cdef inline Value depth(self, int a, int b) noexcept nogil:
        cdef Value depth = self.depth_along(a, b, 0)
        if not depth or a == b:
            return 0
        if self.dimensions == 2:
            return min(depth, self.depth_along(a, b, 1))
        return depth * self.held[2 * self.count + a] * self.held[2 * self.count + b]

    cdef Value charge_others(self, Network net, int box, Value sign) noexcept nogil:
        cdef Value total = 0
        for other in range(self.count):
            depth = self.depth(box, other)
            if depth:
                net.violate(self.first_part + other, net.parts[self.first_part + other].violation + sign * depth)
                total += depth
        net.work += self.count
        return total

    cdef bint change(self, Network net, int position, Value old, Value new) noexcept nogil:
        cdef int box = position % self.count
        if net.parts[self.first_part + box].violation:
            self.charge_others(net, box, -1)
        net.store(&self.held[position], new)
        net.violate(self.first_part + box, self.charge_others(net, box, 1))
        return False

    cdef Setting blame(self, Network net, int part) noexcept nogil:
        cdef int box = part - self.first_part, other = net.random.below(self.count), choice = net.random.below(4)
        cdef int axis = net.random.below(self.dimensions)
        while not self.depth(box, other):
            other = other + 1 if other + 1 < self.count else 0
        net.work += self.count // 2
        if net.model.is_fixed(self.scope[axis * self.count + box]):
            box, other = other, box
        size = (self.dimensions + axis) * self.count + box
        if choice == 0 and not net.model.is_fixed(self.scope[size]):
            return Setting(self.scope[size], self.held[size] - self.depth_along(box, other, axis))
        if choice == 1 and self.dimensions == 1 and not net.model.is_fixed(self.scope[2 * self.count + box]):
            return Setting(self.scope[2 * self.count + box], 0)
        return Setting(
            self.scope[axis * self.count + box], self.beside(net, axis * self.count + box, axis * self.count + other)
        )

    cdef Value beside(self, Network net, int origin, int other) noexcept nogil:
        if net.random.chance(0.6):
            return self.held[other] + self.held[other + self.dimensions * self.count]
        return self.held[other] - self.held[origin + self.dimensions * self.count]

    cdef Value suggest(self, Network net, int position) noexcept nogil:
        if position >= self.dimensions * self.count:
            return self.held[position]
        return self.beside(net, position, position - position % self.count + net.random.below(self.count))


cdef void wire_no_overlap(Network net, const Row* row):
    cdef NoOverlap node = NoOverlap()
    cdef double typical = 0
    cdef Value total
    node.count, node.dimensions = row.width, 2 if row.kind == Kind.DIFFN else 1
    node.scope.assign(net.model.scope(row), net.model.scope(row) + row.arity)
    for var in node.scope:
        node.held.push_back(net.values[var])
    for box in range(row.width):
        size = node.scope[node.dimensions * row.width + box]
        typical += (net.model.low[size] + net.model.high[size]) / (2.0 * row.width)
    net.add(node)
    node.first_part = net.new_parts(row.width, max(typical, 1.0))
    with nogil:
        for box in range(row.width):
            total = 0
            for other in range(row.width):
                total += node.depth(box, other)
            net.violate(node.first_part + box, total)


cdef struct Task:  # in one direction of time
    Value release, deadline, duration
    int number


cdef bint released_later(Task a, Task b) noexcept nogil:
    return a.release > b.release


@final
cdef class EdgeFinding(Throttled):
    """A task that cannot fit into a window together with the tasks that fill it must come after them all."""
    cdef vector[Var] starts, present
    cdef vector[Value] durations
    cdef vector[Task] tasks

    cdef bint prune(self, Solver solver) noexcept nogil:
        return self.prune_direction(solver, 0) and self.prune_direction(solver, 1)

    cdef inline Literal released(self, int number, int flip, Value time) noexcept nogil:
        """Backwards, a task is released at minus its end."""
        return at_least(plus(self.starts[number]) ^ flip, time + flip * self.durations[number])

    cdef inline Literal due(self, int number, int flip, Value time) noexcept nogil:
        return negated(self.released(number, flip, time - self.durations[number] + 1))

    cdef bint prune_direction(self, Solver solver, int flip) noexcept nogil:
        cdef Value load, finish
        cdef int critical
        self.tasks.clear()
        for number in range(self.starts.size()):
            if solver.low(self.present[number]):
                side, duration = plus(self.starts[number]) ^ flip, self.durations[number]
                release, deadline = solver.least(side) - flip * duration, solver.most(side) + (1 - flip) * duration
                self.tasks.push_back(Task(release, deadline, duration, number))
        sort(self.tasks.begin(), self.tasks.end(), released_later)
        solver.work += self.tasks.size() * (8 + 2 * self.tasks.size())
        for last in self.tasks:
            load, finish, critical = 0, -2 * LIMIT, NONE
            for k in range(self.tasks.size()):
                if self.tasks[k].deadline <= last.deadline:
                    load += self.tasks[k].duration
                    if self.tasks[k].release + load > finish:
                        finish, critical = self.tasks[k].release + load, k
            if finish > last.deadline:
                self.explain_window(solver, flip, critical, last.deadline, self.tasks[critical].release, finish - 1)
                return solver.fail()
            if not self.push_after(solver, flip, last.deadline, load, finish, critical):
                return False
        return True

    cdef bint push_after(
        self, Solver solver, int flip, Value deadline, Value load, Value finish, int critical
    ) noexcept nogil:
        """Goes from the earliest release up, keeping the window that would finish last with the task in it."""
        cdef Value tightest = -2 * LIMIT, reach
        cdef int window = NONE, opening
        for k in range(<int>self.tasks.size() - 1, -1, -1):
            task = self.tasks[k]
            if task.deadline <= deadline:
                if task.release + load > tightest:
                    tightest, window = task.release + load, k
                load -= task.duration
                continue
            opening, reach = (window if tightest >= task.release + load else k), max(tightest, task.release + load)
            if reach + task.duration > deadline and task.release < finish:
                self.explain_window(
                    solver, flip, opening, deadline, self.tasks[opening].release, reach + task.duration - 1
                )
                self.explain_window(
                    solver, flip, critical, deadline, self.tasks[critical].release, reach + task.duration - 1
                )
                solver.because(self.released(task.number, flip, self.tasks[opening].release))
                solver.because(truth_of(self.present[task.number]))
                if not solver.conclude(self.released(task.number, flip, finish)):
                    return False
        return True

    cdef void explain_window(
        self, Solver solver, int flip, int last, Value deadline, Value start, Value end
    ) noexcept nogil:
        for task in self.tasks.data()[:last + 1]:
            if task.deadline <= deadline:
                solver.because(self.released(task.number, flip, start))
                solver.because(self.due(task.number, flip, end))
                solver.because(truth_of(self.present[task.number]))


cdef Literal post_before(Encoder encoder, Var origin, Var size, Var other, Literal condition):
    """Under the condition, origin + size <= other."""
    encoder.term(1, origin)
    encoder.term(1, size)
    encoder.term(-1, other)
    post_at_most(encoder, 0, condition)
    return condition


cdef Literal fresh(Encoder encoder):
    return truth_of(encoder.solver.new_variable(0, 1))


cdef void post_no_overlap(Encoder encoder, const Row* row):
    if row.kind == Kind.DIFFN:
        post_diffn(encoder, encoder.model.scope(row), row.width)
    else:
        post_disjunctive(encoder, encoder.model.scope(row), row.width)


cdef void post_disjunctive(Encoder encoder, const Var* starts, int count):
    cdef const Var* durations = starts + count
    cdef const Var* present = starts + 2 * count
    cdef bint ordered = count <= MOST_ORDERED and encoder.affords(4 * count * count)
    cdef Literal first, second
    for a in range(count):
        for b in range(a):
            if not ordered and encoder.model.low[durations[a]] and encoder.model.low[durations[b]]:
                continue
            first = post_before(encoder, starts[a], durations[a], starts[b], fresh(encoder))
            if encoder.model.is_true(present[a]) and encoder.model.is_true(present[b]):
                post_before(encoder, starts[b], durations[b], starts[a], negated(first))
            else:
                second = post_before(encoder, starts[b], durations[b], starts[a], fresh(encoder))
                encoder.literals.push_back(negated(truth_of(present[a])))
                encoder.clause(negated(truth_of(present[b])), first, second)
    if not ordered:
        post_time_table(encoder, starts, durations, present, count, 1)
    if 2 < count <= 4 * MOST_ORDERED:
        post_edge_finding(encoder, starts, count)


cdef void post_edge_finding(Encoder encoder, const Var* starts, int count):
    cdef EdgeFinding finder = EdgeFinding()
    cdef Wide total = 0
    for task in range(count):
        total += encoder.model.low[starts[count + task]]
    if total > LIMIT // 2:
        return
    encoder.solver.add(finder, Priority.COSTLY)
    for task in range(count):
        if encoder.model.low[starts[count + task]]:
            finder.starts.push_back(starts[task])
            finder.durations.push_back(encoder.model.low[starts[count + task]])
            finder.present.push_back(starts[2 * count + task])
            encoder.solver.subscribe_bounds(starts[task], finder.number)
            encoder.solver.subscribe(plus(starts[2 * count + task]), finder.number)


cdef void post_diffn(Encoder encoder, const Var* origins, int count):
    cdef const Var* sizes = origins + 2 * count
    cdef Literal[4] apart
    for a in range(count):
        for b in range(a):
            for axis in range(2):
                i, j = axis * count + a, axis * count + b
                apart[2 * axis] = post_before(encoder, origins[i], sizes[i], origins[j], fresh(encoder))
                apart[2 * axis + 1] = post_before(encoder, origins[j], sizes[j], origins[i], fresh(encoder))
            encoder.literals.push_back(apart[0])
            encoder.clause(apart[1], apart[2], apart[3])
    for axis in range(2):
        post_projection(encoder, origins + axis * count, origins + (1 - axis) * count, sizes + axis * count,
                        sizes + (1 - axis) * count, count)


cdef void post_projection(
    Encoder encoder, const Var* xs, const Var* ys, const Var* widths, const Var* heights, int count
):
    """Seen along one axis, the boxes are tasks that share the extent of the other."""
    cdef Value bottom = UNBOUNDED, top = -UNBOUNDED
    cdef Wide total = 0
    for box in range(count):
        if encoder.model.low[widths[box]] < 0 or encoder.model.low[heights[box]] < 0:
            return
        bottom = min(bottom, encoder.model.low[ys[box]])
        top = max(top, encoder.model.high[ys[box]] + encoder.model.high[heights[box]])
        total += encoder.model.high[heights[box]]
    if count > 2 and top - bottom < total < LIMIT:
        post_time_table(encoder, xs, widths, heights, count, encoder.solver.new_variable(top - bottom, top - bottom))
