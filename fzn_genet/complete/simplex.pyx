"""The dual simplex method, with steepest edges and bound flipping, for a few thousand rows at most.

Every variable has two bounds, so any basis is dual feasible, and a changed bound or a new row needs only a few more
pivots. The inverse is kept whole, and a pivot touches just its non-zeros. Nothing here has to be exact.
"""
from cython cimport final
from libc.math cimport INFINITY, fabs
from libcpp.algorithm cimport copy, fill

cdef extern from "<algorithm>" namespace "std" nogil:
    void make_heap[Iterator, Compare](Iterator first, Iterator last, Compare comes_later)
    void pop_heap[Iterator, Compare](Iterator first, Iterator last, Compare comes_later)

cdef double ZERO = 1e-11, PRIMAL_TOLERANCE = 1e-7, DUAL_TOLERANCE = 1e-9, SMALLEST_PIVOT = 1e-8
cdef int REFINEMENT_PERIOD = 128


@final
cdef class Simplex:
    cdef void clear(self) noexcept nogil:
        for index in range(self.variables.size()):
            self.by_variable[index].clear()
        self.variables.clear()
        self.by_row.clear()
        self.basis.clear()
        self.norms.clear()
        self.shifts.clear()
        self.columns = self.rows = self.stride = self.objective = 0

    cdef void add_column(self, double low, double high, double cost) noexcept nogil:
        add_variable(self, Variable(low, high, cost, low if cost >= 0 else high, cost, NONE))
        self.objective += cost * self.variables.back().value
        self.columns += 1

    cdef void add_row(self, const Entry* entries, int count, double low, double high) noexcept nogil:
        cdef int row = self.rows, slack = self.variables.size()
        cdef double total = 0, norm = 1, entry
        cdef double* column
        if row == self.stride:
            widen(self)
        self.by_row.resize(row + 1)
        self.by_row[row].assign(entries, entries + count)
        self.by_row[row].push_back(Entry(slack, 1))
        self.pivot_column.clear()
        for each in entries[:count]:
            total += each.value * self.variables[each.index].value
            self.by_variable[each.index].push_back(Entry(row, each.value))
            if self.variables[each.index].place != NONE:
                self.pivot_column.push_back(Entry(self.variables[each.index].place, each.value))
        for i in range(row):
            column, entry = &self.inverse[i * self.stride], 0
            for basic in self.pivot_column:
                entry -= basic.value * column[basic.index]
            column[row], norm = entry, norm + entry * entry
        make_unit_column(self, row, row + 1)
        add_variable(self, Variable(-high, -low, 0, -total, 0, row))
        self.by_variable[slack].push_back(Entry(row, 1))
        self.basis.push_back(slack)
        self.norms.push_back(norm)
        self.shifts.push_back(0)
        self.rows += 1
        self.work += 40 + 4 * count + across(self) * (2 + self.pivot_column.size()) // 2

    cdef void set_bounds(self, int index, double low, double high) noexcept nogil:
        cdef Variable* variable = &self.variables[index]
        variable.low, variable.high = low, high
        if variable.place == NONE:
            move(self, index, low if variable.reduced >= 0 else high)

    cdef Status solve(self, double cutoff, Work until) noexcept nogil:
        cdef int place, entering
        while True:
            settle(self)
            place = choose_leaving(self)
            if self.objective > cutoff:
                return CUT_OFF
            if place == NONE:
                return OPTIMAL
            if self.work >= until:
                return UNFINISHED
            leaving = &self.variables[self.basis[place]]
            self.read_row(place, 1 if leaving.value < leaving.low else -1)
            entering = choose_entering(self, excess(leaving))
            if entering == NONE:
                return INFEASIBLE
            settle(self)
            self.pivots += 1
            if not pivot(self, place, entering) or self.pivots % REFINEMENT_PERIOD == 0 and not refine(self):
                self.start_over()

    cdef void start_over(self) noexcept nogil:
        """From the basis of slacks, which forgets all rounding errors."""
        self.objective = 0
        for row in range(self.rows):
            make_unit_column(self, row, self.rows)
            self.basis[row], self.norms[row], self.shifts[row] = self.columns + row, 1, 0
        for index in range(self.variables.size()):
            variable = &self.variables[index]
            variable.value, variable.reduced = 0, variable.cost
            variable.place = NONE if index < self.columns else index - self.columns
            self.set_bounds(index, variable.low, variable.high)
        self.work += self.rows * self.rows // 4

    cdef void drop_loose_rows(self) noexcept nogil:
        """A basic slack has a row and a column of the inverse to itself, so the rest stays as it is."""
        cdef vector[int] rows, places
        for index in range(self.rows):
            if not self.is_loose(index):
                rows.push_back(index)
            if self.basis[index] < self.columns or not self.is_loose(self.basis[index] - self.columns):
                places.push_back(index)
        self.rows = rows.size()
        for index in range(self.variables.size()):
            self.by_variable[index].clear()
        for row in range(self.rows):
            old, new = &self.inverse[rows[row] * self.stride], &self.inverse[row * self.stride]
            for place in range(self.rows):
                new[place] = old[places[place]]
            self.norms[row], self.shifts[row] = self.norms[places[row]], self.shifts[rows[row]]
            self.variables[self.basis[places[row]]].place = row
        for row in range(self.rows):
            self.variables[self.columns + row] = self.variables[self.columns + rows[row]]
            self.by_row[row].swap(self.by_row[rows[row]])
            self.by_row[row].back().index = self.columns + row
            for entry in self.by_row[row].data()[:self.by_row[row].size()]:
                self.by_variable[entry.index].push_back(Entry(row, entry.value))
            self.work += 3 * self.by_row[row].size() + self.rows // 3
        self.variables.resize(self.columns + self.rows)
        self.basis.resize(self.rows)
        self.norms.resize(self.rows)
        self.shifts.resize(self.rows)
        for index in range(self.variables.size()):
            if self.variables[index].place != NONE:
                self.basis[self.variables[index].place] = index

    cdef void read_row(self, int place, double sign) noexcept nogil:
        for index in self.touched:
            self.pivot_row[index] = 0
        self.touched.clear()
        self.ray.clear()
        for row in range(self.rows):
            weight = sign * self.inverse[row * self.stride + place]
            if fabs(weight) <= ZERO:
                continue
            self.ray.push_back(Entry(row, weight))
            self.work += self.by_row[row].size()
            for entry in self.by_row[row].data()[:self.by_row[row].size()]:
                if self.pivot_row[entry.index] == 0:
                    self.touched.push_back(entry.index)
                self.pivot_row[entry.index] += weight * entry.value
                if self.pivot_row[entry.index] == 0:
                    self.pivot_row[entry.index] = 1e-100  # so that it is listed once
        self.work += across(self) + 2 * self.touched.size()


cdef inline Work across(Simplex self) noexcept nogil:
    """The work of reading a row of the inverse, which misses the cache once that is large."""
    return self.rows * (1 + self.rows // 600)


cdef void add_variable(Simplex self, Variable variable) noexcept nogil:
    self.variables.push_back(variable)
    if self.by_variable.size() < self.variables.size():
        self.by_variable.resize(self.variables.size())
        self.pivot_row.resize(self.variables.size())


cdef void widen(Simplex self) noexcept nogil:
    cdef size_t stride = self.stride + self.stride // 2 + 72
    cdef double* old
    self.inverse.resize(max(self.inverse.size(), stride * stride))
    self.dense.resize(stride)
    for row in range(self.rows - 1, 0, -1):
        old = &self.inverse[row * self.stride]
        copy(old, old + self.rows, self.dense.data())
        copy(self.dense.data(), self.dense.data() + self.rows, &self.inverse[row * stride])
    self.stride = stride
    self.work += self.rows * self.rows // 2


cdef inline void make_unit_column(Simplex self, int row, int length) noexcept nogil:
    cdef double* column = &self.inverse[row * self.stride]
    fill(column, column + length, 0.0)
    column[row] = 1


cdef inline double excess(const Variable* variable) noexcept nogil:
    return max(variable.low - variable.value, variable.value - variable.high)


cdef inline void move(Simplex self, int index, double value) noexcept nogil:
    """A variable that is not basic."""
    cdef double step = value - self.variables[index].value
    if step:
        self.variables[index].value = value
        self.objective += self.variables[index].reduced * step
        for entry in self.by_variable[index].data()[:self.by_variable[index].size()]:
            self.shifts[entry.index] += entry.value * step
        self.work += 2 + self.by_variable[index].size()


cdef inline void add_inverse_column(Simplex self, int row, double factor) noexcept nogil:
    cdef double* column = &self.inverse[row * self.stride]
    cdef double* total = self.dense.data()
    for place in range(self.rows):
        total[place] += factor * column[place]
    self.work += self.rows // 4


cdef void settle(Simplex self) noexcept nogil:
    """Has the basic variables make up for the moves of the others."""
    cdef bint has_shifted = False
    for row in range(self.rows):
        if self.shifts[row]:
            if not has_shifted:
                fill(self.dense.begin(), self.dense.end(), 0.0)
            add_inverse_column(self, row, self.shifts[row])
            self.shifts[row], has_shifted = 0, True
    for place in range(self.rows if has_shifted else 0):
        self.variables[self.basis[place]].value -= self.dense[place]


cdef bint refine(Simplex self) noexcept nogil:
    """Feeds the rows' errors back as shifts. False if they have grown too large for that."""
    cdef double error, size
    for row in range(self.rows):
        error, size = 0, 1
        for entry in self.by_row[row].data()[:self.by_row[row].size()]:
            error += entry.value * self.variables[entry.index].value
            size = max(size, fabs(self.variables[entry.index].value))
        if not fabs(error) < 1e-5 * size:
            return False
        self.shifts[row] = error if fabs(error) > ZERO else 0
        self.work += self.by_row[row].size()
    return True


cdef int choose_leaving(Simplex self) noexcept nogil:
    cdef int chosen = NONE
    cdef double steepest = 0
    for place in range(self.rows):
        distance = excess(&self.variables[self.basis[place]])
        if distance > PRIMAL_TOLERANCE and distance * distance > steepest * self.norms[place]:
            chosen, steepest = place, distance * distance / self.norms[place]
    self.work += 20 + self.rows
    return chosen


cdef bint comes_later(Breakpoint a, Breakpoint b) noexcept nogil:
    return a.ratio > b.ratio


cdef int choose_entering(Simplex self, double distance) noexcept nogil:
    """Passes the variables whose other bound is not enough, and flips them. Of near ties the largest pivot wins."""
    cdef Breakpoint* points
    cdef Variable* variable
    cdef int count, chosen = NONE, first_tie = NONE
    cdef double limit = INFINITY, entry
    self.breakpoints.clear()
    for index in self.touched:
        variable, entry = &self.variables[index], self.pivot_row[index]
        if variable.place == NONE and fabs(entry) > SMALLEST_PIVOT:
            if variable.value < variable.high if entry < 0 else variable.value > variable.low:
                self.breakpoints.push_back(Breakpoint(max(0.0, -variable.reduced / entry), fabs(entry), index))
    points, count = self.breakpoints.data(), self.breakpoints.size()
    make_heap(points, points + count, comes_later)
    self.work += 4 * count
    while count and points[0].ratio <= limit:
        pop_heap(points, points + count, comes_later)
        count -= 1
        variable = &self.variables[points[count].index]
        distance -= points[count].size * (variable.high - variable.low)
        if distance <= PRIMAL_TOLERANCE:
            first_tie = max(first_tie, count)
            limit = min(limit, points[count].ratio + DUAL_TOLERANCE / points[count].size)
            chosen = count if chosen == NONE or points[count].size > points[chosen].size else chosen
    self.work += 12 * (self.breakpoints.size() - count)
    if chosen == NONE:
        return NONE
    for passed in range(first_tie + 1, self.breakpoints.size()):
        if points[passed].size > 1e4 * points[chosen].size:
            chosen = first_tie = passed
    for passed in range(first_tie + 1, self.breakpoints.size()):
        variable = &self.variables[points[passed].index]
        move(self, points[passed].index, variable.high if variable.value < variable.high else variable.low)
    return points[chosen].index


cdef bint pivot(Simplex self, int place, int entering) noexcept nogil:
    """False if the row and the column disagree on the pivot."""
    cdef Variable* leaving = &self.variables[self.basis[place]]
    cdef Variable* newcomer = &self.variables[entering]
    cdef double sign = 1 if self.pivot_row[self.basis[place]] > 0 else -1, element, step
    cdef double bound = leaving.low if sign > 0 else leaving.high
    fill(self.dense.begin(), self.dense.end(), 0.0)
    for entry in self.by_variable[entering].data()[:self.by_variable[entering].size()]:
        add_inverse_column(self, entry.index, entry.value)
    element = self.dense[place]
    if not fabs(sign * element - self.pivot_row[entering]) < 1e-4 * fabs(element):
        return False
    step = (leaving.value - bound) / element
    self.pivot_column.clear()
    for other in range(self.rows):
        if fabs(self.dense[other]) > ZERO and other != place:
            self.variables[self.basis[other]].value -= step * self.dense[other]
            self.pivot_column.push_back(Entry(other, self.dense[other] / element))
    self.objective += step * newcomer.reduced
    leaving.value, newcomer.value, leaving.place = bound, newcomer.value + step, NONE
    step = max(0.0, -newcomer.reduced / self.pivot_row[entering])
    for index in self.touched:
        if self.variables[index].place == NONE:
            self.variables[index].reduced += step * self.pivot_row[index]
    newcomer.reduced, newcomer.place, self.basis[place] = 0, place, entering
    update_inverse(self, place, sign, element)
    return True


cdef void update_inverse(Simplex self, int place, double sign, double element) noexcept nogil:
    cdef Entry* others = self.pivot_column.data()
    cdef int count = self.pivot_column.size()
    cdef double* products = self.dense.data()  # of the other rows of the inverse with the pivot's
    cdef double* column
    cdef double norm = 0, weight
    fill(products, products + count, 0.0)
    for entry in self.ray:
        column, weight = &self.inverse[entry.index * self.stride], sign * entry.value
        for k in range(count):
            products[k] += weight * column[others[k].index]
            column[others[k].index] -= weight * others[k].value
        column[place], norm = weight / element, norm + weight * weight
    for k in range(count):
        ratio = others[k].value
        self.norms[others[k].index] = max(1e-6, self.norms[others[k].index] + ratio * (ratio * norm - 2 * products[k]))
    self.norms[place] = norm / (element * element)
    self.work += self.rows + self.ray.size() * (3 + count // 2)
