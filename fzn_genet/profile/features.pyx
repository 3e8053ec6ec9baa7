"""Describes an instance by numbers: nine statistics over each group of constants, as Spieker and Gotlieb do, and
counts of its variables, domains, constraints, globals and objective."""
from libc.math cimport log2, sqrt
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport Kind, Model, Row, is_linear, is_relation

cdef size_t SAMPLE = 512  # of a larger group, evenly spaced, for all statistics but its count, minimum and maximum
cdef size_t MOST_ROWS = 20_000  # that are looked into, evenly spaced; all are counted

cdef enum:
    COEFFICIENTS
    RIGHT_SIDES
    ENTRIES
    TUPLES
    WEIGHTS
    DURATIONS
    DEMANDS
    CAPACITIES
    COST_COEFFICIENTS
    DOMAINS
    UPPER_BOUNDS
    DEGREES
    ARITIES
    GROUP_COUNT

GROUPS = (
    "coefficients", "right sides", "entries", "tuples", "weights", "durations", "demands", "capacities",
    "cost coefficients", "domains", "upper bounds", "degrees", "arities",
)
STATISTICS = "count", "minimum", "maximum", "mean", "median", "deviation", "quartile range", "skewness", "kurtosis"
# A profile stores features by name, so these must not follow a renaming of the kinds.
KINDS = (
    "dropped", "inequalities", "equalities", "memberships", "parities", "products", "quotients", "remainders", "powers",
    "absolutes", "maxima", "minima", "lookups", "elements", "nvalues", "all_differents", "circuits", "subcircuits",
    "inverses", "tables", "regulars", "loads", "cumulatives", "disjunctives", "diffns", "connections",
)

cdef struct Group:
    Value count, stride
    double least, most
    vector[double] sample


def model_features(Model model):
    cdef vector[Group] groups
    cdef vector[Value] kinds, degrees
    cdef size_t row_step = model.rows.size() // MOST_ROWS + 1, step = model.low.size() // MOST_ROWS + 1
    cdef double reified = 0, booleans = 0, fixed = 0, holed = 0, introduced = 0, space = 0
    groups.resize(GROUP_COUNT)
    kinds.resize(len(KINDS))
    degrees.resize(model.low.size())
    for index in range(model.rows.size()):
        row = &model.rows[index]
        kinds[row.kind] += 1
        if index % row_step == 0 or row.arity > 100:
            reified += is_relation(row) and not model.is_fixed(row.result)
            describe_row(model, row, groups.data(), degrees.data())
    for var in range(0, model.low.size(), step):
        fixed += model.is_fixed(var)
        if not model.is_fixed(var):
            booleans, holed = booleans + model.is_boolean(var), holed + model.has_holes(var)
            introduced, space = introduced + model.introduced[var], space + log2(model.count(var))
            note(&groups[DOMAINS], model.count(var))
            note(&groups[UPPER_BOUNDS], model.high[var])
            note(&groups[DEGREES], degrees[var] * row_step)
    variables, rows = max(groups[DOMAINS].count * step, 1), max(model.rows.size(), 1)
    counts = {"booleans": booleans, "constants": fixed, "domains with holes": holed, "introduced": introduced}
    counts["search space"] = space
    features = {"variables": variables, "constraints": rows, "constraints per variable": rows / <double>variables}
    for name, count in counts.items():
        features[name], features[f"{name} percent"] = count * step, 100.0 * count * step / variables
    counts = dict(zip(KINDS[1:], (<list>kinds)[1:]), reified=reified * row_step)
    counts["globals"] = sum((<list>kinds)[Kind.NVALUE:])
    for name, count in counts.items():
        features[name], features[f"{name} percent"] = count, 100.0 * count / rows
    features["searches"], features["searched variables"] = model.branchings.size(), model.branched.size()
    if model.cost != NONE:
        features["cost low"], features["cost high"] = model.low[model.cost], model.high[model.cost]
        features["cost domain"], features["cost degree"] = model.count(model.cost), degrees[model.cost] * row_step
    for index in range(GROUP_COUNT):
        features.update(zip([f"{GROUPS[index]} {name}" for name in STATISTICS], statistics(&groups[index])))
    return features


cdef void describe_row(Model model, const Row* row, Group* groups, Value* degrees) noexcept nogil:
    cdef Var* scope = model.scope(row)
    cdef int group = NONE, count = row.size
    note(&groups[ARITIES], row.arity)
    degrees[row.result] += 1
    for var in scope[:row.arity]:
        degrees[var] += 1
    if is_linear(row):
        group = COST_COEFFICIENTS if row.defines == model.cost != NONE else COEFFICIENTS
        note(&groups[RIGHT_SIDES], row.constant)
    elif row.kind == Kind.LOADS:
        group, count = WEIGHTS, row.width
        note_fixed(model, &groups[CAPACITIES], scope + row.width, row.arity - row.width)
    elif row.kind == Kind.LOOKUP or row.kind == Kind.TABLE:
        group = ENTRIES if row.kind == Kind.LOOKUP else TUPLES
    elif Kind.CUMULATIVE <= row.kind <= Kind.DIFFN:
        sizes = scope + row.width * (2 if row.kind == Kind.DIFFN else 1)
        note_fixed(model, &groups[DURATIONS], sizes, row.width)
        note_fixed(model, &groups[DEMANDS], sizes + row.width, row.width)
        note_fixed(model, &groups[CAPACITIES], sizes + 2 * row.width, row.kind == Kind.CUMULATIVE)
    cdef int i = 0
    while group != NONE and i < count:
        note(&groups[group], model.data(row)[i])
        i += 1 if group != ENTRIES and group != TUPLES else count // 64 + 1  # rows may share one long table


cdef void note_fixed(Model model, Group* group, const Var* variables, int count) noexcept nogil:
    """A variable counts as its upper bound."""
    for i in range(count):
        note(group, model.high[variables[i]])


cdef inline void note(Group* group, double value) noexcept nogil:
    if group.count == 0:
        group.least, group.most, group.stride = value, value, 1
    group.least, group.most = min(group.least, value), max(group.most, value)
    if group.count & (group.stride - 1) == 0:
        group.sample.push_back(value)
    group.count += 1
    if group.sample.size() == 2 * SAMPLE:
        for i in range(SAMPLE):
            group.sample[i] = group.sample[2 * i]
        group.sample.resize(SAMPLE)
        group.stride *= 2


cdef tuple statistics(Group* group):
    cdef double mean = 0, second = 0, third = 0, fourth = 0, size = group.sample.size()
    if group.count == 0:
        return (0.0,) * len(STATISTICS)
    sort(group.sample.begin(), group.sample.end())
    for value in group.sample:
        mean += value
    mean /= size
    for value in group.sample:
        value -= mean
        second, third, fourth = second + value * value, third + value * value * value, fourth + (value * value) ** 2
    second, third, fourth = second / size, third / size, fourth / size
    return (
        group.count, group.least, group.most, mean, quantile(group, 0.5), sqrt(second),
        quantile(group, 0.75) - quantile(group, 0.25),
        third / (second * sqrt(second)) if second else 0.0, fourth / (second * second) - 3 if second else 0.0,
    )


cdef double quantile(Group* group, double share) noexcept:
    cdef double place = share * (group.sample.size() - 1)
    cdef size_t below = <size_t>place, above = min(below + 1, group.sample.size() - 1)
    return group.sample[below] + (place - below) * (group.sample[above] - group.sample[below])
