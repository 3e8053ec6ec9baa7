"""Interval arithmetic: what a row can come to, given the bounds of its inputs."""
from fzn_genet.core.types cimport UNBOUNDED, clamp, magnitude, saturate, wide_max, wide_min
from fzn_genet.model.meaning cimport calculate
from fzn_genet.model.model cimport entry_count, index_count


cdef Range sum_range(Model model, const Row* row) noexcept nogil:
    cdef Range total = Range(0, 0), term
    for i in range(row.arity):
        term = term_range(model, model.data(row)[i], model.scope(row)[i])
        total.low += term.low
        total.high += term.high
    return total


cdef Connective connective(Model model, const Row* row) noexcept nogil:
    """Whether an AT_MOST row says that any, or all, of its Booleans take the value that lowers its sum."""
    cdef Wide step = UNBOUNDED
    if row.kind != Kind.AT_MOST:
        return NEITHER
    for i in range(row.arity):
        if not model.is_boolean(model.scope(row)[i]) or model.is_fixed(model.scope(row)[i]):
            return NEITHER
        step = wide_min(step, magnitude(model.data(row)[i]))
    total = sum_range(model, row)
    if total.high - step <= row.constant < total.high:
        return ANY_OF
    return ALL_OF if total.low <= row.constant < total.low + step else NEITHER


cdef inline void widen(Range* hull, Wide low, Wide high) noexcept nogil:
    hull.low, hull.high = wide_min(hull.low, low), wide_max(hull.high, high)


cdef inline Range empty_range() noexcept nogil:
    return Range(<Wide>UNBOUNDED * UNBOUNDED + 1, -<Wide>UNBOUNDED * UNBOUNDED - 1)


cdef Range calculation_range(Kind kind, Value x_low, Value x_high, Value y_low, Value y_high) noexcept nogil:
    """Bounds on `calculate` over a box, exact for a single point, and empty if it is nowhere defined."""
    cdef Range hull = empty_range()
    cdef Wide result
    if kind == Kind.PRODUCT and x_low >= 0 and y_low >= 0:
        return Range(<Wide>x_low * y_low, <Wide>x_high * y_high)
    if kind == Kind.POWER and y_low == 2 == y_high:
        nearest, farthest = clamp(0, x_low, x_high), max(-x_low, x_high)
        return Range(<Wide>nearest * nearest, <Wide>farthest * farthest)
    cdef Value[5] xs = [x_low, x_high, clamp(0, x_low, x_high), clamp(-1, x_low, x_high), clamp(1, x_low, x_high)]
    cdef Value[6] ys = [
        y_low, y_high, clamp(-1, y_low, y_high), clamp(1, y_low, y_high), clamp(0, y_low, y_high),
        y_high - (y_high > y_low)
    ]
    if kind == Kind.REMAINDER and (x_low < x_high or y_low < y_high):
        result = wide_max(magnitude(y_low), magnitude(y_high)) - 1
        return Range(wide_max(-result, min(x_low, 0)), wide_min(result, max(x_high, 0)))
    # The other operations are monotone between these points; a power's sign also follows its exponent's parity.
    for i in range(2 if kind == Kind.PRODUCT or kind == Kind.QUOTIENT else 5):
        for j in range(6 if kind == Kind.POWER else 4 if kind == Kind.QUOTIENT else 2):
            if calculate(kind, xs[i], ys[j], &result):
                widen(&hull, result, result)
    return hull


cdef Range result_range(Model model, const Row* row) noexcept nogil:
    cdef const Var* scope = model.scope(row)
    if Kind.PRODUCT <= row.kind <= Kind.ABSOLUTE:
        x, y = scope[0], scope[row.arity - 1]
        if row.kind == Kind.PRODUCT and x == y:
            return calculation_range(Kind.POWER, model.low[x], model.high[x], 2, 2)
        return calculation_range(row.kind, model.low[x], model.high[x], model.low[y], model.high[y])
    if row.kind == Kind.MAXIMUM or row.kind == Kind.MINIMUM:
        return extremum_range(model, row)
    if row.kind == Kind.LOOKUP or row.kind == Kind.ELEMENT:
        return entry_range(model, row)
    if row.kind == Kind.NVALUE:
        return Range(row.arity > 0, row.arity)
    return Range(0, 1)


cdef Range extremum_range(Model model, const Row* row) noexcept nogil:
    cdef Range lows = empty_range(), highs = empty_range()
    if row.arity == 0:
        return lows
    for var in model.scope(row)[:row.arity]:
        widen(&lows, model.low[var], model.low[var])
        widen(&highs, model.high[var], model.high[var])
    return Range(lows.high, highs.high) if row.kind == Kind.MAXIMUM else Range(lows.low, highs.low)


cdef Range entry_range(Model model, const Row* row) noexcept nogil:
    cdef const Var* scope = model.scope(row)
    cdef Range hull = empty_range()
    cdef Var last = scope[index_count(row) - 1]
    cdef Value base, j
    for i in range(model.low[scope[0]] if row.width else 0, model.high[scope[0]] + 1 if row.width else 1):
        base = row.width * i - row.constant
        for position in range(max(saturate(<Wide>base + model.low[last]), 0),
                              min(saturate(<Wide>base + model.high[last] + 1), entry_count(row))):
            j = position - base
            if not model.contains(last, j):
                continue
            if row.kind == Kind.LOOKUP:
                widen(&hull, model.data(row)[position], model.data(row)[position])
            else:
                entry = scope[index_count(row) + position]
                widen(&hull, model.low[entry], model.high[entry])
    return hull
