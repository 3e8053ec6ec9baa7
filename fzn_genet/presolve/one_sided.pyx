"""Defines a variable that only its own inequalities keep from its preferred end as the nearest value that they allow.

That removes makespans, tardiness, flags for `this bin is used`, and half-reified Booleans from the search.
"""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport LIMIT, NONE, Value, Var, absolute
from fzn_genet.model.model cimport FALSE, TRUE, Kind, Model, Row, Setting, index_count
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.model.ranges cimport Range
from fzn_genet.presolve.plan cimport Plan, coefficient_of, define_sum, defined_range, is_partial

cdef enum:  # what can go wrong when a variable moves
    RISING_BREAKS = 1
    FALLING_BREAKS = 2
    RISING_COSTS = 4
    FALLING_COSTS = 8
    BREAKS = 3
    RISING = 5
    FALLING = 10


def define_one_sided(Plan plan):
    cdef Occurrences occurrences = Occurrences(plan.model)
    cdef vector[char] locks, direction
    with nogil:
        find_locks(plan, locks)
        find_directions(plan, locks, direction)
        for var in range(direction.size()):
            if direction[var]:
                define(plan, occurrences, var, direction[var])


cdef inline char mirrored(char locks) noexcept nogil:
    return (locks & RISING) << 1 | (locks & FALLING) >> 1


cdef inline bint is_inequality(Model model, const Row* row) noexcept nogil:
    return row.kind == Kind.AT_MOST and model.is_true(row.result)


cdef void find_locks(Plan plan, vector[char]& locks) noexcept nogil:
    """Goes back from the constraints and the cost. A decision's own inequalities are left out."""
    cdef Row* row
    cdef char above, passed
    locks.resize(plan.model.low.size())
    if plan.model.cost != NONE:
        locks[plan.model.cost] = RISING_COSTS
    for k in range(<int>plan.order.size() - 1, -1, -1):
        row = &plan.model.rows[plan.order[k]]
        if row.kind == Kind.DROPPED:
            continue
        above = BREAKS if row.defines == NONE else locks[row.defines] | domain_locks(plan.model, row)
        own = coefficient_of(plan.model, row, row.defines) if row.kind == Kind.EQUAL else 0
        for i in range(row.arity):
            var = plan.model.scope(row)[i]
            if is_inequality(plan.model, row):
                passed = (
                    0 if plan.is_decision(var) else RISING_BREAKS if plan.model.data(row)[i] > 0 else FALLING_BREAKS
                )
            else:
                slope = monotony(plan.model, row, i, own)
                passed = above if slope > 0 else mirrored(above) if slope < 0 else above | mirrored(above)
            if var != row.defines:
                locks[var] |= passed


cdef char domain_locks(Model model, const Row* row) noexcept nogil:
    """A bound that the definition can pass is a constraint."""
    cdef Range reach = defined_range(model, row)
    cdef Var var = row.defines
    if model.has_holes(var) or is_partial(model, row):
        return BREAKS
    return RISING_BREAKS * (reach.high > model.high[var]) | FALLING_BREAKS * (reach.low < model.low[var])


cdef int monotony(Model model, const Row* row, int position, Value own) noexcept nogil:
    """1 if what the row defines rises with the input, -1 if it falls, 0 if it may do either."""
    cdef Var other
    if row.defines == NONE:
        return 0
    if row.kind == Kind.AT_MOST:
        return -1 if model.data(row)[position] > 0 else 1
    if own:  # the coefficient of the variable that an equality defines
        return -1 if (model.data(row)[position] > 0) == (own > 0) else 1
    if row.kind == Kind.PRODUCT or row.kind == Kind.QUOTIENT and position == 0:
        other = model.scope(row)[1 - position]
        return 1 if model.low[other] >= 0 else -1 if model.high[other] <= 0 else 0
    return (
        row.kind == Kind.MAXIMUM
        or row.kind == Kind.MINIMUM
        or row.kind == Kind.ELEMENT
        and position >= index_count(row)
    )


cdef void find_directions(Plan plan, vector[char]& locks, vector[char]& direction) noexcept nogil:
    """1 for a variable that should be as low as it can, -1 for as high. It must be alone in each row that stops it."""
    cdef Value widest, next, span
    cdef vector[char] wish
    for var in range(locks.size()):
        wish.push_back(
            preference(plan, var, locks[var]) if plan.is_decision(var) and not plan.model.has_holes(var) else 0
        )
    direction.assign(wish.begin(), wish.end())
    for index in plan.order:
        row = &plan.model.rows[index]
        widest = next = 0
        for sweep in range(2 if is_inequality(plan.model, row) else 0):
            for i in range(row.arity):
                var, coefficient = plan.model.scope(row)[i], plan.model.data(row)[i]
                if wish[var] * coefficient >= 0:
                    continue
                span = absolute(coefficient) * (plan.model.high[var] - plan.model.low[var])
                if sweep == 0:
                    widest, next = max(widest, span), max(next, min(widest, span))
                elif span < widest or span // 4 < next or absolute(row.constant) + span > LIMIT // 4:
                    direction[var] = 0


cdef char preference(Plan plan, Var var, char locks) noexcept nogil:
    if locks & RISING and locks & FALLING:
        return 0
    if locks & ~BREAKS:
        return 1 if locks & RISING else -1
    if plan.model.is_boolean(var):
        return 0 if not plan.model.introduced[var] else 1 if locks & RISING else -1
    return 0 if plan.model.count(var) <= 16 else -1 if locks & FALLING else 1


cdef void define(Plan plan, Occurrences occurrences, Var var, Value direction) noexcept nogil:
    """The variable lies as far from its preferred end as its most demanding row asks."""
    cdef Value home = plan.model.low[var] if direction > 0 else plan.model.high[var], farthest = 0, size
    cdef vector[Var] demands
    cdef Row row
    for index in occurrences.of(var)[:occurrences.count(var)]:
        row = plan.model.rows[index]
        size = -direction * coefficient_of(plan.model, &row, var) if is_inequality(plan.model, &row) else 0
        if size <= 0:
            continue
        for i in range(row.arity):
            if plan.model.scope(&row)[i] != var:
                plan.model.term(plan.model.data(&row)[i], plan.model.scope(&row)[i])
        demands.push_back(steps_needed(plan.model, var, size, -row.constant - direction * size * home))
        farthest = max(farthest, plan.model.high[demands.back()])
        if size == 1:
            plan.absorbed.push_back(Setting(var, index))
    if demands.empty():
        return
    demands.push_back(FALSE)
    for demand in demands:
        plan.model.put(demand)
    steps = var if home == 0 and direction > 0 else plan.model.new_variable(0, farthest)
    plan.model.close(Kind.MAXIMUM, steps).defines = steps
    if steps != var:
        plan.model.relate(Kind.EQUAL, -direction, steps, 1, var, home, TRUE).defines = var
    plan.tentative.push_back(plan.model.rows.size() - 1)


cdef Var steps_needed(Model model, Var var, Value size, Value constant) noexcept nogil:
    """The staged terms plus a constant, divided by `size` and rounded up; anything up to 0 if that is not positive."""
    cdef Var total, steps
    if size > 1 and model.count(var) == 2:
        for i in range(model.staged_start, model.numbers.size()):
            model.numbers[i] = -model.numbers[i]
        return model.define(Kind.AT_MOST, constant - 1)
    total = define_sum(model, constant + size - 1)
    if size == 1:
        return total
    steps = model.new_variable(model.low[total] // size, model.high[total] // size)
    divisor = model.constant(size)
    model.put(total)
    model.put(divisor)
    model.close(Kind.QUOTIENT, steps).defines = steps
    return steps
