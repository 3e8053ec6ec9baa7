"""Recognises covering rows, and items that go into bins of limited capacity: at a cost, or into as few as possible."""
from cython cimport final
from libcpp.map cimport map

from fzn_genet.core.types cimport NONE, Wide, absolute, magnitude
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.model.ranges cimport Connective, connective
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN
from fzn_genet.presolve.survey cimport Survey

cdef double MOST_OTHERS = 0.1  # side constraints, as a share of those that are recognised
cdef Value MOST_OPTIONS = 1000


@final
cdef class Cover:
    def __str__(self):
        return f"a cover of {self.columns_of.size()} rows by {self.costs.size()} columns"


@final
cdef class Bins:
    def __str__(self):
        return f"an assignment of {self.items.size()} items to {self.capacities.size()} bins"


@final
cdef class Packing:
    def __str__(self):
        return f"a packing of {self.items.size()} items into as few of {self.labels.size()} bins as possible"


def find_cover(Survey survey):
    cdef Cover cover = Cover()
    cdef vector[int] column_of, columns
    cdef int others = 0
    column_of.resize(survey.model.low.size(), NONE)
    for term in survey.cost_terms:
        if not survey.model.is_boolean(term.var) or survey.definer[term.var] != NONE or absolute(term.value) > 1 << 40:
            return None
        if column_of[term.var] == NONE:
            column_of[term.var] = cover.costs.size()
            cover.variables.push_back(term.var)
            cover.chosen_value.push_back(term.value > 0)
            cover.costs.push_back(absolute(term.value))
    cover.rows_of.resize(cover.costs.size())
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if not survey.is_constraint(index):
            continue
        columns.clear()
        for i in range(row.arity if connective(survey.model, row) == Connective.ANY_OF else 0):
            column = column_of[survey.model.scope(row)[i]]
            if column != NONE and (survey.model.data(row)[i] < 0) == cover.chosen_value[column]:
                columns.push_back(column)
        if columns.size() < row.arity:
            others += 1
            continue
        for column in columns:
            cover.rows_of[column].push_back(cover.columns_of.size())
        cover.columns_of.push_back(columns)
    return cover if cover.columns_of.size() >= 5 and others <= 1 + MOST_OTHERS * cover.columns_of.size() else None


def find_bins(Plan plan):
    """On the plan, where a 0/1 matrix with exactly-one rows has become a variable for each row."""
    cdef Survey survey = Survey(plan.model)
    cdef Bins bins = Bins()
    cdef map[Var, int] item_of
    cdef int others = 0
    for var in plan.decisions:
        if plan.model.count(var) > MOST_OPTIONS:
            return None
        add_item(plan.model, bins, var, item_of)
    for term in survey.cost_terms:
        if not add_costs(survey, bins, item_of, term.var, term.value):
            return None
    for index in range(plan.model.rows.size()):
        row = &plan.model.rows[index]
        if row.kind == Kind.LOADS:
            others += not add_loads(plan.model, bins, item_of, row)
        elif survey.is_constraint(index):
            others += not add_capacity(survey, bins, item_of, row)
    return (
        bins
        if bins.capacities.size() >= 2 and bins.items.size() >= 5 and others <= 1 + MOST_OTHERS * bins.items.size()
        else None
    )


def find_packing(Survey survey):
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if row.kind == Kind.LOADS and row.width >= 5 and row.arity - row.width >= 2 and counts_bins(survey, row):
            return read_packing(survey.model, row)
    return None


cdef bint counts_bins(Survey survey, const Row* loads):
    """Whether the cost is the highest bin, the number of distinct bins, or a sum of tests on the loads."""
    scope = [var for var in survey.model.scope(loads)[:loads.arity]]
    items, totals = set(scope[:loads.width]), set(scope[loads.width:])
    for term in survey.cost_terms:
        row = &survey.model.rows[survey.definer[term.var]] if survey.definer[term.var] != NONE else NULL
        if row != NULL and (row.kind == Kind.MAXIMUM or row.kind == Kind.NVALUE) and survey.cost_terms.size() == 1:
            return term.value > 0 and items.issuperset([var for var in survey.model.scope(row)[:row.arity]])
        if not survey.model.is_boolean(term.var) or survey.source_of(term.var) not in totals:
            return False
    return True


cdef Packing read_packing(Model model, const Row* loads):
    cdef Packing packing = Packing()
    cdef Var* scope = model.scope(loads)
    cdef map[Var, int] item_of
    for i in range(loads.width):
        item_of[scope[i]] = i
        packing.items.push_back(scope[i])
        packing.weights.push_back(model.data(loads)[i])
    for label, load in sorted([(model.data(loads)[j], scope[j]) for j in range(loads.width, loads.arity)]):
        packing.labels.push_back(label)
        packing.capacities.push_back(model.high[load])
    packing.rivals.resize(loads.width)
    for index in range(model.rows.size()):
        row = &model.rows[index]
        if row.kind == Kind.EQUAL and row.arity == 2 and row.constant == 0 and model.is_false(row.result):
            x, y = model.scope(row)[0], model.scope(row)[1]
            if item_of.count(x) and item_of.count(y) and model.data(row)[0] == -model.data(row)[1]:
                packing.rivals[item_of[x]].push_back(item_of[y])
                packing.rivals[item_of[y]].push_back(item_of[x])
    return packing


cdef void add_item(Model model, Bins bins, Var var, map[Var, int]& item_of) noexcept nogil:
    cdef vector[Value] labels
    model.list_values(var, labels)
    item_of[var] = bins.items.size()
    bins.items.push_back(var)
    bins.options.resize(bins.items.size())
    for label in labels:
        bins.options[bins.items.size() - 1].push_back(Option(label, 0, 0, NONE))


cdef bint add_costs(Survey survey, Bins bins, map[Var, int]& item_of, Var var, Value coefficient) noexcept nogil:
    cdef Var source = survey.source_of(var)
    cdef Wide cost
    if not item_of.count(source):
        return False
    for k in range(bins.options[item_of[source]].size()):
        option = &bins.options[item_of[source]][k]
        cost = option.cost + <Wide>coefficient * survey.value_at(var, source, option.label)
        if magnitude(cost) > FORBIDDEN // 1024:
            return False
        option.cost = <Value>cost
    return True


cdef bint add_capacity(Survey survey, Bins bins, map[Var, int]& item_of, const Row* row) noexcept nogil:
    """Tries the row first, and enters it only if each of its terms is a usage by an option that has none yet."""
    cdef int bin = bins.capacities.size()
    if row.kind != Kind.AT_MOST or row.arity < 3:
        return False
    for entering in range(2):
        for i in range(row.arity):
            var = survey.model.scope(row)[i]
            source = survey.source_of(var)
            if not item_of.count(source):
                return False
            for k in range(bins.options[item_of[source]].size()):
                option = &bins.options[item_of[source]][k]
                usage = survey.model.data(row)[i] * survey.value_at(var, source, option.label)
                if usage < 0 or usage and option.bin != NONE and option.bin != bin:
                    return False
                if entering and usage:
                    option.bin, option.usage = bin, option.usage + usage
    bins.capacities.push_back(row.constant)
    return True


cdef bint add_loads(Model model, Bins bins, map[Var, int]& item_of, const Row* row) noexcept nogil:
    cdef map[Value, int] bin_of
    for var in model.scope(row)[:row.width]:
        if not item_of.count(var) or bins.options[item_of[var]][0].bin != NONE:
            return False
    for j in range(row.width, row.arity):
        bin_of[model.data(row)[j]] = bins.capacities.size()
        bins.capacities.push_back(model.high[model.scope(row)[j]])
    for i in range(row.width):
        for k in range(bins.options[item_of[model.scope(row)[i]]].size()):
            option = &bins.options[item_of[model.scope(row)[i]]][k]
            if bin_of.count(option.label):
                option.bin, option.usage = bin_of[option.label], model.data(row)[i]
    return True
