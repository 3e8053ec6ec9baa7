"""Root bounds: cheap reasoning that also copes with unbounded variables."""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport (
    UNBOUNDED, Interval, Value, Var, Wide, wide_ceil_div, wide_floor_div, magnitude, saturate, wide_max, wide_min
)
from fzn_genet.model.domains cimport runs_contain
from fzn_genet.model.meaning cimport evaluate
from fzn_genet.model.model cimport Kind, entry_count, index_count, is_function, is_linear
from fzn_genet.model.ranges cimport Range, result_range, sum_range, term_range


cdef bint narrow(Model model, Row* row) noexcept nogil:
    cdef Wide result = 0
    if is_linear(row):
        return narrow_linear(model, row)
    if all_fixed(model, row):
        model.infeasible |= not evaluate(model, row, model.low.data(), &result)
        model.restrict(row.result, result, result)
        return True
    if is_function(row):
        narrow_function(model, row)
    elif row.kind == Kind.MEMBER:
        return narrow_member(model, row)
    elif row.kind == Kind.TABLE:
        return narrow_table(model, row)
    elif row.kind == Kind.ALL_DIFFERENT:
        remove_taken_values(model, model.scope(row), row.arity, model.data(row), row.size)
    elif row.kind == Kind.CIRCUIT or row.kind == Kind.SUBCIRCUIT:
        for node in range(row.arity if row.kind == Kind.CIRCUIT else 0):
            model.remove(model.scope(row)[node], row.constant + node, row.constant + node)
        remove_taken_values(model, model.scope(row), row.arity, NULL, 0)
    elif row.kind == Kind.INVERSE:
        mirror(model, model.scope(row), model.scope(row) + row.arity // 2, row.arity // 2,
               model.data(row)[0], model.data(row)[1])
        mirror(model, model.scope(row) + row.arity // 2, model.scope(row), row.arity // 2,
               model.data(row)[1], model.data(row)[0])
    elif row.kind == Kind.LOADS:
        narrow_loads(model, row)
    elif row.kind == Kind.CUMULATIVE and row.width:
        model.restrict(model.scope(row)[3 * row.width], 0, UNBOUNDED)
    return False


cdef bint all_fixed(Model model, Row* row) noexcept nogil:
    for var in model.scope(row)[:row.arity]:
        if not model.is_fixed(var):
            return False
    return True


cdef bint narrow_linear(Model model, Row* row) noexcept nogil:
    cdef Range total = sum_range(model, row)
    cdef bint equality = row.kind == Kind.EQUAL
    cdef bint always = total.high <= row.constant and not (equality and total.low < row.constant)
    cdef bint never = total.low > row.constant or equality and total.high < row.constant
    if equality and row.arity == 1:  # rewriting has made its coefficient 1
        never |= not model.contains(model.scope(row)[0], row.constant)
    if always or never:
        model.restrict(row.result, always, always)
        return True
    if model.is_true(row.result):
        cap_terms(model, row, 1, row.constant - total.low)
        if equality:
            cap_terms(model, row, -1, sum_range(model, row).high - row.constant)
    elif model.is_false(row.result) and equality and row.arity == 1:
        model.remove(model.scope(row)[0], row.constant, row.constant)
        return True
    return False


cdef void cap_terms(Model model, Row* row, Value sign, Wide slack) noexcept nogil:
    """No term may rise above its least by more than the slack."""
    cdef Range term
    for i in range(row.arity):
        coefficient, var = sign * model.data(row)[i], model.scope(row)[i]
        term = term_range(model, coefficient, var)
        if term.high - term.low <= slack:
            continue
        if coefficient > 0:
            model.restrict(var, -UNBOUNDED, wide_floor_div(term.low + slack, coefficient))
        else:
            model.restrict(var, wide_ceil_div(term.low + slack, coefficient), UNBOUNDED)


cdef bint narrow_member(Model model, Row* row) noexcept nogil:
    cdef vector[Interval] runs
    cdef Value* bounds = model.data(row)
    cdef Var x = model.scope(row)[0]
    cdef bint possible = False, certain = False
    for i in range(row.size // 2):
        low, high = bounds[2 * i], bounds[2 * i + 1]
        runs.push_back(Interval(low, high))
        possible |= low <= model.high[x] and model.at_least(x, low) <= high
        certain |= low <= model.low[x] and model.high[x] <= high
    model.restrict(row.result, certain, possible)
    if model.is_true(row.result):
        model.intersect(x, runs)
    elif model.is_false(row.result):
        for run in runs:
            model.remove(x, run.low, run.high)
    return model.is_fixed(row.result)


cdef void narrow_function(Model model, Row* row) noexcept nogil:
    cdef Var* scope = model.scope(row)
    cdef Range reach = result_range(model, row)
    model.restrict(row.result, reach.low, reach.high)
    cdef Wide low = model.low[row.result], high = model.high[row.result]
    if row.kind == Kind.QUOTIENT or row.kind == Kind.REMAINDER:
        model.remove(scope[1], 0, 0)
    if row.kind == Kind.QUOTIENT:
        high = (wide_max(-low, high) + 1) * wide_max(-model.low[scope[1]], model.high[scope[1]])
        model.restrict(scope[0], -high, high)
    elif row.kind == Kind.PRODUCT:
        bound_factor(model, scope[0], scope[1], row.result)
        bound_factor(model, scope[1], scope[0], row.result)
    elif row.kind == Kind.ABSOLUTE:
        model.restrict(scope[0], -high, high)
        if low > 0:
            model.remove(scope[0], <Value>(1 - low), <Value>(low - 1))
    elif row.kind == Kind.MAXIMUM:
        for var in scope[:row.arity]:
            model.restrict(var, -UNBOUNDED, high)
    elif row.kind == Kind.MINIMUM:
        for var in scope[:row.arity]:
            model.restrict(var, low, UNBOUNDED)
    elif (row.kind == Kind.LOOKUP or row.kind == Kind.ELEMENT) and not row.width:
        narrow_index(model, row)


cdef void bound_factor(Model model, Var x, Var other, Var product) noexcept nogil:
    cdef Wide most = wide_max(magnitude(model.low[product]), magnitude(model.high[product]))
    if x == other or not model.contains(other, 0) or not model.contains(product, 0):
        most //= wide_max(1, wide_max(model.low[other], -model.high[other])) if x != other else 1
        model.restrict(x, -most, most)


cdef void narrow_index(Model model, Row* row) noexcept nogil:
    cdef vector[Value] supported
    cdef Var index = model.scope(row)[0]
    cdef bint possible
    for position in range(entry_count(row)):
        if row.kind == Kind.LOOKUP:
            possible = model.contains(row.result, model.data(row)[position])
        else:
            entry = model.scope(row)[index_count(row) + position]
            possible = model.low[entry] <= model.high[row.result] and model.low[row.result] <= model.high[entry]
        if possible:
            supported.push_back(row.constant + position)
    if supported.size() < entry_count(row):
        model.keep_values(index, supported)


cdef bint narrow_table(Model model, Row* row) noexcept nogil:
    cdef Var* scope = model.scope(row)
    cdef Value* tuples = model.data(row)
    cdef vector[int] alive
    cdef vector[Value] column
    cdef int matched
    for index in range(row.size // row.arity):
        matched = 0
        while matched < row.arity and model.contains(scope[matched], tuples[index * row.arity + matched]):
            matched += 1
        if matched == row.arity:
            alive.push_back(index * row.arity)
    matched = 0
    for i in range(row.arity):
        matched += not model.is_fixed(scope[i])
    for i in range(row.arity):
        column.clear()
        for start in alive:
            if column.empty() or column.back() != tuples[start + i]:
                column.push_back(tuples[start + i])
        model.keep_values(scope[i], column)
    return matched == 1


cdef void remove_taken_values(Model model, Var* xs, int count, Value* exceptions, int size) noexcept nogil:
    for i in range(count):
        value = model.low[xs[i]]
        if model.is_fixed(xs[i]) and not runs_contain(exceptions, size, value):
            for j in range(count):
                if j != i:
                    model.remove(xs[j], value, value)


cdef void mirror(Model model, Var* f, Var* g, int count, Value f_first, Value g_first) noexcept nogil:
    """f[i] can be j only while g[j] can be i."""
    cdef vector[Value] supported
    for i in range(count):
        supported.clear()
        for j in range(count):
            if model.contains(g[j], f_first + i):
                supported.push_back(g_first + j)
        model.keep_values(f[i], supported)
        if model.is_fixed(f[i]):
            model.restrict(g[model.low[f[i]] - g_first], f_first + i, f_first + i)


cdef void narrow_loads(Model model, Row* row) noexcept nogil:
    cdef Wide least = 0, most = 0
    for weight in model.data(row)[:row.width]:
        least, most = least + wide_min(weight, 0), most + wide_max(weight, 0)
    for j in range(row.width, row.arity):
        model.restrict(model.scope(row)[j], saturate(least), saturate(most))
