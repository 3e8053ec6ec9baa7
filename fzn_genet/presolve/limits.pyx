"""Keeps all arithmetic within 64 bits, by giving unbounded variables bounds or by finding the row to refuse."""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport (
    LIMIT, NONE, UNBOUNDED, Value, Var, Wide, wide_ceil_div, clamp, wide_floor_div, magnitude, wide_max, wide_min
)
from fzn_genet.model.model cimport Kind, Model, Row, is_linear
from fzn_genet.model.ranges cimport Range, sum_range, term_range
from fzn_genet.presolve.simplifier cimport Simplifier

cdef Value WILD = <Value>1 << 52  # a bound past this one was inferred from 64 bits and says little


cdef inline Wide size_of(Model model, Var var) noexcept nogil:
    return wide_max(magnitude(model.low[var]), magnitude(model.high[var]))


cdef Wide weight_of(Model model, const Row* row) noexcept nogil:
    """The most that the row's variables can add up to. It stops counting at the limit."""
    cdef const Var* scope = model.scope(row)
    cdef Wide total = 0
    for i in range(row.arity):
        if total > LIMIT or size_of(model, scope[i]) > LIMIT:
            return UNBOUNDED
        if is_linear(row):
            total += magnitude(model.data(row)[i]) * size_of(model, scope[i])
        elif row.kind == Kind.LOADS and i < row.width:
            total += magnitude(model.data(row)[i])
        elif row.kind == Kind.CUMULATIVE and 2 * row.width <= i:
            total += size_of(model, scope[i])
    return total


cdef bint fits(Model model, const Row* row) noexcept nogil:
    return weight_of(model, row) <= LIMIT and size_of(model, row.result) <= LIMIT and magnitude(row.constant) <= LIMIT


def first_overflow(Simplifier simplifier):
    """The line of a row whose arithmetic could pass the limit; 0 if only a variable could, and None if nothing."""
    cdef Model model = simplifier.model
    for i in range(model.rows.size()):
        if model.rows[i].kind != Kind.DROPPED and not fits(model, &model.rows[i]):
            return model.rows[i].line
    for var in range(model.low.size()):
        if size_of(model, var) > LIMIT and not model.is_fixed(var):
            return 0
    return None


def largest_constant(Model model):
    cdef Wide largest = 1
    for i in range(model.rows.size()):
        largest = wide_max(largest, magnitude(model.rows[i].constant))
    for var in range(model.low.size()):
        largest = wide_max(largest, magnitude(model.low[var]) if model.low[var] > -WILD else 0)
        largest = wide_max(largest, magnitude(model.high[var]) if model.high[var] < WILD else 0)
    return <Value>wide_min(largest, LIMIT)


def largest_number(Model model):
    """Among its constants and coefficients, leaving out the bounds of variables."""
    cdef Wide largest = 0
    for number in model.numbers:
        largest = wide_max(largest, magnitude(number))
    for i in range(model.rows.size()):
        largest = wide_max(largest, magnitude(model.rows[i].constant))
    for var in range(model.low.size()):
        largest = wide_max(largest, size_of(model, var) if model.is_fixed(var) else 0)
    return <Value>wide_min(largest, LIMIT)


def largest_sum(Model model):
    """That a linear row, or the load on a resource, could reach."""
    cdef Wide largest = 0
    for i in range(model.rows.size()):
        largest = wide_max(largest, weight_of(model, &model.rows[i]))
    return <Value>wide_min(largest, LIMIT)


def assume_bounds(Simplifier simplifier, Model declared, Value reach, bint computed_too):
    """Confines variables that were declared without a bound to within `reach` of their value nearest to zero.
    Returns whether there were any."""
    cdef Model model = simplifier.model
    cdef vector[char] computed = simplifier.views.computed
    cdef bint assumed = False
    for i in range(model.rows.size()):
        if model.rows[i].kind == Kind.EQUAL and model.rows[i].defines != NONE:
            computed[model.rows[i].defines] = True
    for var in range(declared.low.size()):
        if not computed_too and (computed[var] or simplifier.views.resolve(var).base != var):
            continue
        centre = clamp(0, model.low[var], model.high[var])
        if declared.low[var] == -UNBOUNDED and model.low[var] < -WILD:
            model.restrict(var, <Wide>centre - reach, UNBOUNDED)
            assumed = True
        if declared.high[var] == UNBOUNDED and model.high[var] > WILD:
            model.restrict(var, -UNBOUNDED, <Wide>centre + reach)
            assumed = True
    return assumed


def cap_slack_variables(Simplifier simplifier):
    """Bounds each unbounded variable that occurs only in inequalities at the value that satisfies all that push it
    outwards. That loses solutions, but none that is better than all that remain."""
    cdef Model model = simplifier.model
    cdef vector[Range] needed
    cdef Range total, term
    cdef Wide room
    for var in range(model.low.size()):
        centre = clamp(0, model.low[var], model.high[var])
        needed.push_back(Range(centre, centre))
    for var in range(model.low.size()):
        view = simplifier.views.resolve(var)
        if view.base != var and (view.scale != 1 or view.offset) or var == model.cost:
            needed[view.base] = Range(-UNBOUNDED, UNBOUNDED)
    for index in range(model.rows.size()):
        row = &model.rows[index]
        if row.kind == Kind.AT_MOST and model.is_true(row.result):
            total = sum_range(model, row)
            for i in range(row.arity):
                coefficient, x = model.data(row)[i], model.scope(row)[i]
                term = term_range(model, coefficient, x)
                room = row.constant - (total.high - term.high)
                if coefficient < 0:
                    needed[x].high = wide_max(needed[x].high, wide_ceil_div(room, coefficient))
                else:
                    needed[x].low = wide_min(needed[x].low, wide_floor_div(room, coefficient))
        elif row.kind != Kind.DROPPED:
            needed[row.result] = Range(-UNBOUNDED, UNBOUNDED)
            for x in model.scope(row)[:row.arity]:
                needed[x] = Range(-UNBOUNDED, UNBOUNDED)
    for var in range(model.low.size()):
        if simplifier.views.resolve(var).base == var and size_of(model, var) > WILD:
            model.restrict(var, model.at_most(var, <Value>wide_max(needed[var].low, model.low[var])),
                           model.at_least(var, <Value>wide_min(needed[var].high, model.high[var])))
