"""Ways to choose the variables that a round of LNS sets free."""
from cython cimport final
from libc.math cimport INFINITY, fabs, llround, log
from libcpp.algorithm cimport nth_element
from libcpp.pair cimport pair

from fzn_genet.core.types cimport NONE, absolute, clamp
from fzn_genet.model.model cimport Kind
from fzn_genet.search.axes cimport find_axes

cdef int WIDEST_STEP = 30  # neighbours that a ball takes from one variable or row


@final
cdef class Neighbourhoods:
    def __init__(self, TreeSearch search, pool):
        self.search, self.model, self.random = search, search.model, search.random
        self.occurrences, self.pool = search.survey.occurrences, pool
        self.in_pool.resize(self.model.low.size())
        self.is_free.resize(self.model.low.size())
        self.visited.resize(self.model.low.size())
        self.row_visited.resize(self.model.rows.size())
        for var in self.pool:
            self.in_pool[var] = True
        find_axes(self.model, self.in_pool, self.axes)
        for index in range(self.model.rows.size()):
            row = &self.model.rows[index]
            for var in self.model.scope(row)[:row.arity if Kind.CIRCUIT <= row.kind <= Kind.SUBCIRCUIT else 0]:
                if self.in_pool[var] and self.circuit == NULL:
                    self.circuit = row

    cdef void remember(self, Relaxation relaxation) noexcept nogil:
        """A price is a reduced cost, over their mean."""
        cdef double total = 1e-9
        for place in range(relaxation.focused.size()):
            column = relaxation.program.columns[relaxation.focused[place]]
            variable = relaxation.simplex.variables[place]
            if column.var == NONE:
                continue
            owner = column.var if self.in_pool[column.var] else self.search.solver.tested[column.var].var
            if owner != NONE and self.in_pool[owner]:
                self.ideals.push_back(Ideal(owner, column, variable.value, fabs(variable.reduced)))
                total += fabs(variable.reduced)
        for k in range(self.ideals.size()):
            self.ideals[k].price *= self.ideals.size() / total

    cdef bint offers(self, Shape shape) noexcept nogil:
        if shape >= Shape.PROMISING:
            return not self.ideals.empty()
        if shape == Shape.SLICES:
            return not self.axes.empty() and self.axes[0].width > 1
        if shape == Shape.VALUES or shape == Shape.WINDOW:
            for var in self.pool:
                if not self.model.is_boolean(var):
                    return True
            return False
        return shape != Shape.ROUTE or self.circuit != NULL

    cdef Var pick(self) noexcept nogil:
        return self.pool[self.random.below(self.pool.size())]

    cdef void release(self, Var var) noexcept nogil:
        if self.in_pool[var] and not self.is_free[var] and self.wanted > 0:
            self.is_free[var] = True
            self.wanted -= 1

    cdef void choose(self, Shape shape, int count) noexcept nogil:
        cdef int pieces = 1 + self.random.below(3), size = self.pool.size()
        for var in self.pool:
            self.is_free[var] = False
        self.wanted = count
        for attempt in range(8 * count + 8):
            if self.wanted <= 0:
                break
            if shape == Shape.RANDOM or attempt > 2 * count + 4:
                self.release(self.pick())
            elif shape == Shape.STRETCHES:
                first = self.random.below(size)
                for k in range((count + pieces - 1) // pieces):
                    self.release(self.pool[(first + k) % size])
            elif shape == Shape.VALUES:
                release_value(self, self.search.best[self.pick()], max(1, count // (pieces + 1)))
            elif shape == Shape.WINDOW:
                release_window(self, self.search.best[self.pick()])
            elif shape == Shape.ROUTE:
                release_route(self, (count + pieces - 1) // pieces)
            elif shape == Shape.SLICES:
                release_slices(self)
            elif shape >= Shape.PROMISING and attempt == 0:
                release_promising(self, shape == Shape.CORE)
            elif shape == Shape.PROPAGATION:
                self.follow_propagation()
            else:
                self.grow_ball(seed_for(self, shape), (count + pieces - 1) // pieces)

    cdef void grow_ball(self, Var seed, int count) noexcept nogil:
        """Spreads at random through the rows, and through the variables that they define."""
        cdef int goal = max(0, self.wanted - count), degree, first
        self.stamp += 1
        self.frontier.assign(1, seed)
        self.visited[seed] = self.stamp
        while self.wanted > goal and not self.frontier.empty():
            place = self.random.below(min(<int>self.frontier.size(), 8 + <int>self.frontier.size() // 4))
            var = self.frontier[place]
            self.frontier[place] = self.frontier.back()
            self.frontier.pop_back()
            self.release(var)
            if self.occurrences.computing[var] != NONE:
                self.visit_row(self.occurrences.computing[var])
            degree = self.occurrences.count(var)
            first = self.random.below(degree)
            for k in range(min(degree, WIDEST_STEP)):
                self.visit_row(self.occurrences.of(var)[(first + k) % degree])

    cdef void visit_row(self, int index) noexcept nogil:
        """A long row links its variables only loosely, so it passes on just a few."""
        row = &self.model.rows[index]
        if self.row_visited[index] == self.stamp:
            return
        self.row_visited[index] = self.stamp
        self.search.solver.work += 4 + 2 * min(row.arity, WIDEST_STEP)
        for k in range(-1, row.arity if row.arity <= WIDEST_STEP else 4):
            var = (
                row.result
                if k < 0
                else self.model.scope(row)[k if row.arity <= WIDEST_STEP else self.random.below(row.arity)]
            )
            if self.visited[var] != self.stamp and not self.model.is_fixed(var):
                self.visited[var] = self.stamp
                self.frontier.push_back(var)

    cdef void follow_propagation(self) noexcept nogil:
        """Gives a variable another value, and frees those whose best values that rules out; then goes on from them."""
        cdef size_t done = 0
        self.frontier.assign(1, self.pick())
        while done < self.frontier.size() and self.wanted > 0:
            var, done = self.frontier[done], done + 1
            self.release(var)
            if not self.search.solver.is_fixed(var):
                value = self.random.between(self.search.solver.low(var), self.search.solver.high(var))
                self.search.solver.decide(self.search.brancher.head_for(var, value))
                self.search.solver.propagate()
                self.search.solver.overwhelmed = False
                collect_displaced(self)
                self.search.solver.backtrack(0)


cdef void collect_displaced(Neighbourhoods self) noexcept nogil:
    cdef int count = self.search.solver.events.size(), first = self.random.below(count), found = 0
    for k in range(count):
        var = self.search.solver.events[(first + k) % count].side >> 1
        var = (
            var
            if self.search.solver.tested[var].var == NONE or self.in_pool[var]
            else self.search.solver.tested[var].var
        )
        if self.in_pool[var] and not self.is_free[var] and not self.search.solver.allows(var, self.search.best[var]):
            self.release(var)
            self.frontier.push_back(var)
            found += 1
            if found == 4:
                return


cdef Var seed_for(Neighbourhoods self, Shape shape) noexcept nogil:
    """The best of a few random ones."""
    cdef Var best = self.pick(), var
    cdef double best_merit = 0, merit
    for _ in range(0 if shape == Shape.GRAPH else 6):
        if shape == Shape.COSTLY:
            term = self.search.survey.cost_terms[self.random.below(self.search.survey.cost_terms.size())]
            var = term.var
            merit = <double>term.value * (
                self.search.best[var] - (self.model.low[var] if term.value > 0 else self.model.high[var])
            )
        else:
            var = self.random.below(self.search.source_count)
            merit = self.search.activity.score[var]
        if merit > best_merit:
            best, best_merit = var, merit
    return best


cdef void release_value(Neighbourhoods self, Value value, int most) noexcept nogil:
    cdef int size = self.pool.size(), first = self.random.below(size), goal = self.wanted - 2 * most
    self.search.solver.work += size
    for k in range(size):
        var = self.pool[(first + k) % size]
        if self.search.best[var] == value and self.wanted > goal:
            self.release(var)


cdef void release_route(Neighbourhoods self, int length) noexcept nogil:
    cdef Var* successors = self.model.scope(self.circuit)
    cdef int node = self.random.below(self.circuit.arity)
    for _ in range(length):
        self.release(successors[node])
        node = self.search.best[successors[node]] - self.circuit.constant


cdef void release_slices(Neighbourhoods self) noexcept nogil:
    """Neighbouring or scattered indices of one axis, over a stretch of another that is short enough for two of them."""
    cdef Axis* axis = &self.axes[self.random.below(self.axes.size())]
    cdef int groups = axis.groups.size() - 1, index = self.random.below(axis.count)
    cdef int longest = clamp(<Value>self.wanted * groups // (2 * axis.width), 1, groups)
    cdef int length = min(1 + self.random.below(2 * groups), longest)
    cdef int first = self.random.below(groups - length + 1)
    cdef bint scatters = self.random.chance(0.6)
    for _ in range(axis.count):
        for column in range(axis.groups[first], axis.groups[first + length] if self.wanted > 0 else 0):
            self.release(axis.cells[index * axis.width + column])
        index = self.random.below(axis.count) if scatters else (index + 1) % axis.count
    self.search.solver.work += axis.count


cdef void release_window(Neighbourhoods self, Value centre) noexcept nogil:
    self.keys.resize(self.in_pool.size())
    for var in self.pool:
        self.keys[var] = absolute(self.search.best[var] - centre) + self.random.uniform()
    release_least(self)


cdef void release_promising(Neighbourhoods self, bint from_ideal) noexcept nogil:
    """Each is drawn by the cheapest change to it, which is free where the relaxation has already made it."""
    cdef double price
    self.keys.assign(self.in_pool.size(), INFINITY)
    for ideal in self.ideals:
        value = clamp(self.search.best[ideal.column.var] - ideal.column.base, 0, ideal.column.span)
        value = llround(ideal.value) if from_ideal else value
        if fabs(value - ideal.value) > 0.01:
            self.keys[ideal.owner] = 0.02 if from_ideal else 0.05
        elif not value or ideal.owner == ideal.column.var:
            self.keys[ideal.owner] = min(self.keys[ideal.owner], 0.1 + ideal.price)
    for var in self.pool:
        price = min(self.keys[var], 10.0)
        self.keys[var] = -log(self.random.uniform()) * price * price
    self.search.solver.work += 2 * self.ideals.size() + 4 * self.pool.size()
    release_least(self)


cdef void release_least(Neighbourhoods self) noexcept nogil:
    cdef vector[pair[double, Var]] by_key
    cdef int count = min(self.wanted, <int>self.pool.size())
    for var in self.pool:
        by_key.push_back(pair[double, Var](self.keys[var], var))
    nth_element(by_key.begin(), by_key.begin() + count - 1, by_key.end())
    self.search.solver.work += 4 * self.pool.size()
    for k in range(count):
        self.release(by_key[k].second)
