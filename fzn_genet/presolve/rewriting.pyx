"""Puts each row into a normal form, or replaces it by a row of a simpler kind."""
from cython cimport final
from libcpp.algorithm cimport sort

from fzn_genet.core.types cimport LIMIT, NONE, UNBOUNDED, wide_floor_div, magnitude
from fzn_genet.model.domains cimport runs_contain
from fzn_genet.model.model cimport FALSE, TRUE, Kind, entry_at, entry_count, index_count, is_linear
from fzn_genet.presolve.views cimport View


@final
cdef class Rewriter:
    def __init__(self, Model model, Views views):
        self.model, self.views = model, views

    cdef void rewrite(self, int index) noexcept nogil:
        """A replacement is added at the end, and the row itself is dropped."""
        cdef Row* row = &self.model.rows[index]
        cdef Var* scope = self.model.scope(row)
        cdef size_t row_count = self.model.rows.size()
        row.result = self.views.alias(row.result)
        if row.defines != NONE:
            row.defines = self.views.alias(row.defines)
        self.model.line = row.line
        if is_linear(row):
            self.rewrite_linear(row)
        else:
            for i in range(row.arity):
                scope[i] = self.views.alias(scope[i])
            rewrite_other(self.model, row)
        if self.model.rows.size() > row_count:
            self.model.rows[index].kind = Kind.DROPPED
            self.model.rows[row_count].defines = self.model.rows[index].result

    cdef void rewrite_linear(self, Row* row) noexcept nogil:
        """Sorted base variables, each once, with coprime coefficients; an equality's first one is positive."""
        cdef Var* scope = self.model.scope(row)
        cdef Value* data = self.model.data(row)
        cdef Wide constant = row.constant, divisor = 0, weight = 0
        cdef View view
        cdef size_t kept = 0
        self.terms.clear()
        for i in range(row.arity):
            view = self.views.resolve(scope[i])
            weight += magnitude(data[i])
            if weight > LIMIT:
                break
            constant -= <Wide>data[i] * view.offset
            if self.model.is_fixed(view.base):
                constant -= data[i] * (<Wide>view.scale * self.model.low[view.base])
            else:
                self.terms.push_back(pair[Var, Wide](view.base, <Wide>data[i] * view.scale))
        sort(self.terms.begin(), self.terms.end())
        for i in range(self.terms.size()):
            if i + 1 < self.terms.size() and self.terms[i + 1].first == self.terms[i].first:
                self.terms[i + 1].second += self.terms[i].second
            elif self.terms[i].second:
                self.terms[kept] = self.terms[i]
                divisor = gcd(divisor, magnitude(self.terms[i].second))
                weight += magnitude(self.terms[i].second)
                kept += 1
        if weight > LIMIT or magnitude(constant) > UNBOUNDED:
            self.overflow_line, row.kind = row.line, Kind.DROPPED
            return
        divisor = divisor if kept else 1
        if row.kind == Kind.EQUAL and constant % divisor:
            kept, constant = 0, divisor
        elif row.kind == Kind.EQUAL and kept and self.terms[0].second < 0:
            divisor = -divisor
        row.arity = row.size = kept
        row.constant = <Value>wide_floor_div(constant, divisor)
        for i in range(kept):
            scope[i], data[i] = self.terms[i].first, <Value>self.terms[i].second // <Value>divisor
        view = self.views.resolve(row.result)
        if row.kind == Kind.AT_MOST and view.scale == -1 and view.offset == 1:
            negate(self.model, row, view.base)
        if row.kind == Kind.AT_MOST and self.model.is_false(row.result):
            negate(self.model, row, TRUE)
        if kept == 2 and row.kind == Kind.EQUAL and self.model.is_true(row.result):
            if self.views.absorb(row):
                row.kind = Kind.DROPPED
        elif kept == 1 and not self.model.is_fixed(row.result):
            test_to_view(self.model, row[0])


cdef Wide gcd(Wide a, Wide b) noexcept nogil:
    while a != 1 and b:
        a, b = b, a % b
    return a


cdef void negate(Model model, Row* row, Var result) noexcept nogil:
    for i in range(row.arity):
        model.data(row)[i] *= -1
    row.constant, row.result = -1 - row.constant, result


cdef void test_to_view(Model model, Row row) noexcept nogil:
    """A test that tells two neighbouring values apart is a view."""
    x, coefficient = model.scope(&row)[0], model.data(&row)[0]
    low, high = model.low[x], model.high[x]
    if <Wide>high - low != 1 or magnitude(low) > LIMIT:
        return
    cdef bint at_low = coefficient * low <= row.constant if row.kind == Kind.AT_MOST else low == row.constant
    cdef bint at_high = coefficient * high <= row.constant if row.kind == Kind.AT_MOST else high == row.constant
    if at_low != at_high:
        model.relate(Kind.EQUAL, 1, x, 1 if at_low else -1, row.result, high if at_low else low, TRUE)


cdef void rewrite_other(Model model, Row* row) noexcept nogil:
    cdef Var* scope = model.scope(row)
    if row.kind == Kind.PRODUCT:
        rewrite_product(model, scope[0], scope[1], row.result)
    elif row.kind == Kind.ABSOLUTE and (model.low[scope[0]] >= 0 or model.high[scope[0]] <= 0):
        model.relate(Kind.EQUAL, 1 if model.low[scope[0]] >= 0 else -1, scope[0], -1, row.result, 0, TRUE)
    elif row.kind == Kind.POWER and model.low[scope[1]] == model.high[scope[1]] == 2:
        row.kind, scope[1] = Kind.PRODUCT, scope[0]
    elif (row.kind == Kind.MAXIMUM or row.kind == Kind.MINIMUM) and row.arity:
        drop_dominated(model, row)
        rewrite_extremum(model, row[0])
    elif row.kind == Kind.LOOKUP or row.kind == Kind.ELEMENT:
        rewrite_entries(model, row[0])
    elif row.kind == Kind.ALL_DIFFERENT:
        drop_fixed(model, row)
    elif row.kind == Kind.CUMULATIVE or row.kind == Kind.DISJUNCTIVE:
        drop_idle_tasks(model, row)


cdef void rewrite_product(Model model, Var x, Var y, Var result) noexcept nogil:
    if model.is_fixed(y):
        x, y = y, x
    if model.is_fixed(x):
        model.relate(Kind.EQUAL, model.low[x], y, -1, result, 0, TRUE)
    elif model.is_boolean(x) and model.is_boolean(y):
        model.restrict(result, 0, 1)
        model.relate(Kind.AT_MOST, -1, x, -1, y, -2, result)
    elif model.is_boolean(x) or model.is_boolean(y):
        model.put(x if model.is_boolean(x) else y)
        model.put(FALSE)
        model.put(y if model.is_boolean(x) else x)
        model.close(Kind.ELEMENT, result)


cdef void drop_dominated(Model model, Row* row) noexcept nogil:
    cdef Var* scope = model.scope(row)
    cdef bint largest = row.kind == Kind.MAXIMUM, rival
    cdef int kept = 1
    for i in range(1, row.arity):
        if model.low[scope[i]] > model.low[scope[0]] if largest else model.high[scope[i]] < model.high[scope[0]]:
            scope[0], scope[i] = scope[i], scope[0]
    for i in range(1, row.arity):
        rival = model.high[scope[i]] > model.low[scope[0]] if largest else model.low[scope[i]] < model.high[scope[0]]
        if rival and scope[i] != scope[0]:
            scope[kept] = scope[i]
            kept += 1
    row.arity = kept


cdef void rewrite_extremum(Model model, Row row) noexcept nogil:
    if row.arity == 1:
        model.relate(Kind.EQUAL, 1, model.scope(&row)[0], -1, row.result, 0, TRUE)
        return
    for i in range(row.arity):
        if not model.is_boolean(model.scope(&row)[i]):
            return
    model.restrict(row.result, 0, 1)
    for i in range(row.arity):
        model.term(-1, model.scope(&row)[i])
    model.close(Kind.AT_MOST, row.result, -1 if row.kind == Kind.MAXIMUM else -row.arity)


cdef void rewrite_entries(Model model, Row row) noexcept nogil:
    cdef Var i = model.scope(&row)[0], j = model.scope(&row)[index_count(&row) - 1]
    cdef bint constant = True
    for position in range(entry_count(&row) if row.kind == Kind.ELEMENT else 0):
        constant &= model.is_fixed(model.scope(&row)[index_count(&row) + position])
    if row.width and (model.is_fixed(i) or model.is_fixed(j) or i == j):
        take_slice(model, row, j if model.is_fixed(i) else i)
    elif row.kind == Kind.ELEMENT and model.is_fixed(i) and not row.width:
        model.relate(Kind.EQUAL, 1, model.scope(&row)[1 + model.low[i] - row.constant], -1, row.result, 0, TRUE)
    elif row.kind == Kind.ELEMENT and constant:
        for position in range(index_count(&row)):
            model.put(model.scope(&row)[position])
        for position in range(entry_count(&row)):
            model.put_number(model.low[model.scope(&row)[index_count(&row) + position]])
        model.close(Kind.LOOKUP, row.result, row.constant, row.width)
    elif row.kind == Kind.LOOKUP and not row.width and not model.is_fixed(i):
        lookup_to_line(model, row, i)


cdef void take_slice(Model model, Row row, Var index) noexcept nogil:
    """The one-dimensional array along the index that still varies."""
    cdef Var i = model.scope(&row)[0], j = model.scope(&row)[1]
    model.put(index)
    for value in range(model.low[index], model.high[index] + 1):
        position = entry_at(&row, value if i == index else model.low[i], value if j == index else model.low[j])
        if row.kind == Kind.LOOKUP:
            model.put_number(model.data(&row)[position])
        else:
            model.put(model.scope(&row)[2 + position])
    model.close(row.kind, row.result, model.low[index])


cdef void lookup_to_line(Model model, Row row, Var index) noexcept nogil:
    """A table whose entries lie on a line is a linear equality."""
    cdef Value* table = model.data(&row) - row.constant
    cdef Value first = model.low[index], second = model.at_least(index, first + 1)
    cdef Wide slope = (<Wide>table[second] - table[first]) // (second - first)
    for value in range(second, model.high[index] + 1):
        if table[value] != table[first] + slope * (value - first) and model.contains(index, value):
            return
    if magnitude(slope) * (1 + magnitude(first)) + magnitude(table[first]) < LIMIT // 4:
        model.relate(Kind.EQUAL, <Value>slope, index, -1, row.result, <Value>slope * first - table[first], TRUE)


cdef void drop_fixed(Model model, Row* row) noexcept nogil:
    """Takes a fixed variable out of an all_different, and its value out of the others' domains."""
    cdef Var* scope = model.scope(row)
    cdef int i = 0
    while i < row.arity:
        if not model.is_fixed(scope[i]):
            i += 1
            continue
        value = model.low[scope[i]]
        row.arity -= 1
        for j in range(i, row.arity):
            scope[j] = scope[j + 1]
        if not runs_contain(model.data(row), row.size, value):
            for var in scope[:row.arity]:
                model.remove(var, value, value)


cdef void drop_idle_tasks(Model model, Row* row) noexcept nogil:
    cdef Var* scope = model.scope(row)
    cdef vector[Var] kept
    cdef int tasks = row.width
    cdef bint cumulative = row.kind == Kind.CUMULATIVE
    for column in range(3):
        for task in range(tasks):
            if model.high[scope[2 * tasks + task]] > 0 and (model.high[scope[tasks + task]] > 0 or not cumulative):
                kept.push_back(scope[column * tasks + task])
    row.width = kept.size() // 3
    if cumulative:
        model.restrict(scope[3 * tasks], 0 if tasks else -UNBOUNDED, UNBOUNDED)
        kept.push_back(scope[3 * tasks])
    row.arity = kept.size()
    for i in range(row.arity):
        scope[i] = kept[i]
    if row.width == 0:
        row.kind = Kind.DROPPED
