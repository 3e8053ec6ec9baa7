"""The values that each variable may take."""
from libcpp.algorithm cimport sort

from fzn_genet.core.types cimport UNBOUNDED, saturate, wide_max, wide_min


cdef class Domains:
    def __len__(self):
        return self.low.size()

    def domain(self, Var var):
        """The variable's values, as (low, high) runs."""
        cdef vector[Interval] runs
        self.list_runs(var, runs)
        return [(run.low, run.high) for run in runs]

    cdef Domains copy_domains(self):
        cdef Domains twin = Domains()
        twin.low, twin.high, twin.runs, twin.changed_at = self.low, self.high, self.runs, self.changed_at
        return twin

    cdef Var new_domain(self, Value low, Value high) noexcept nogil:
        self.infeasible |= low > high
        self.low.push_back(low)
        self.high.push_back(max(low, high))
        self.runs.resize(self.low.size())
        self.changed_at.push_back(0)
        return self.low.size() - 1

    cdef int run_from(self, Var var, Value value) noexcept nogil:
        """The first run that ends at or after `value`."""
        cdef int first = 0, last = self.runs[var].size() - 1, middle
        while first < last:
            middle = (first + last) // 2
            if self.runs[var][middle].high < value:
                first = middle + 1
            else:
                last = middle
        return first

    cdef Value count(self, Var var) noexcept nogil:
        cdef Wide total = <Wide>self.high[var] - self.low[var] + 1
        for i in range(1, self.runs[var].size()):
            total -= <Wide>self.runs[var][i].low - self.runs[var][i - 1].high - 1
        return saturate(total)

    cdef void list_values(self, Var var, vector[Value]& values) noexcept nogil:
        values.clear()
        values.push_back(self.low[var])
        while values.back() < self.high[var]:
            values.push_back(self.at_least(var, values.back() + 1))

    cdef void list_runs(self, Var var, vector[Interval]& runs) noexcept nogil:
        runs.assign(self.runs[var].begin(), self.runs[var].end())
        if runs.empty():
            runs.push_back(Interval(self.low[var], self.high[var]))

    cdef bint covers(self, Var var, Value low, Value high) noexcept nogil:
        if low < self.low[var] or high > self.high[var]:
            return False
        if not self.has_holes(var):
            return True
        run = self.runs[var][self.run_from(var, low)]
        return run.low <= low and high <= run.high

    cdef Value nearest(self, Var var, Value value) noexcept nogil:
        if value <= self.low[var] or value >= self.high[var]:
            return self.low[var] if value <= self.low[var] else self.high[var]
        below, above = self.at_most(var, value), self.at_least(var, value)
        return below if value - below <= above - value else above

    cdef Value sample(self, Var var, Random random) noexcept nogil:
        if not self.has_holes(var):
            return random.between(self.low[var], self.high[var])
        run = self.runs[var][random.below(self.runs[var].size())]
        return random.between(run.low, run.high)

    cdef void restrict(self, Var var, Wide low, Wide high) noexcept nogil:
        cdef vector[Interval] allowed
        low, high = wide_max(low, self.low[var]), wide_min(high, self.high[var])
        if low > high:
            self.infeasible = True
        elif low > self.low[var] or high < self.high[var]:
            allowed.push_back(Interval(<Value>low, <Value>high))
            self.intersect(var, allowed)

    cdef void remove(self, Var var, Value low, Value high) noexcept nogil:
        cdef vector[Interval] allowed
        if low > self.high[var] or self.at_least(var, low) > high:
            return
        if low > -UNBOUNDED:
            allowed.push_back(Interval(-UNBOUNDED, low - 1))
        if high < UNBOUNDED:
            allowed.push_back(Interval(high + 1, UNBOUNDED))
        self.intersect(var, allowed)

    cdef void intersect(self, Var var, vector[Interval]& allowed) noexcept nogil:
        """`allowed` is sorted, and its runs do not touch."""
        cdef vector[Interval] old, common
        cdef size_t i = 0, j = 0
        cdef bint changed = False
        self.list_runs(var, old)
        while i < old.size() and j < allowed.size():
            low, high = max(old[i].low, allowed[j].low), min(old[i].high, allowed[j].high)
            if low <= high:
                common.push_back(Interval(low, high))
                changed |= low != old[i].low or high != old[i].high
            if old[i].high <= allowed[j].high:
                i += 1
            else:
                j += 1
        if common.empty():
            self.infeasible = True
        elif changed or common.size() != old.size():
            self.low[var], self.high[var] = common.front().low, common.back().high
            self.runs[var].clear()
            if common.size() > 1:
                self.runs[var].swap(common)
            self.clock += 1
            self.changed_at[var] = self.clock

    cdef void keep_values(self, Var var, vector[Value]& values) noexcept nogil:
        cdef vector[Interval] allowed
        runs_of(values, allowed)
        self.intersect(var, allowed)


cdef void runs_of(vector[Value]& values, vector[Interval]& runs) noexcept nogil:
    """Sorts the values and joins neighbours into runs."""
    sort(values.begin(), values.end())
    runs.clear()
    for value in values:
        if runs.empty() or value - 1 > runs.back().high:
            runs.push_back(Interval(value, value))
        runs[runs.size() - 1].high = value


cdef bint runs_contain(const Value* bounds, int size, Value value) noexcept nogil:
    """Whether a value lies in sorted runs that are stored flat: low, high, low, high..."""
    cdef int first = 0, last = size // 2, middle
    while first < last:
        middle = (first + last) // 2
        if bounds[2 * middle + 1] < value:
            first = middle + 1
        else:
            last = middle
    return 2 * first < size and bounds[2 * first] <= value
