"""Recognises covering rows, and items that go into bins of limited capacity: at a cost, or into as few as possible."""
from cython cimport final
from libcpp.map cimport map

from fzn_genet.core.types cimport NONE, UNBOUNDED, Wide, absolute, magnitude
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.model.ranges cimport Connective, connective
from fzn_genet.presolve.plan cimport Plan
from fzn_genet.presolve.routes cimport FORBIDDEN
from fzn_genet.presolve.survey cimport Survey

cdef double MOST_OTHERS = 0.1  # side constraints, as a share of those that are recognised
cdef Value MOST_OPTIONS = 1000
cdef Value MOST_LABELS = 20_000_000  # items times colours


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
        if self.weights.empty():
            return f"a colouring of {self.variables.size()} items with as few colours as possible"
        return f"a packing of {self.weights.size()} items into as few of {self.labels.size()} bins as possible"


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
    for origin in plan.origins:
        if origin.source >= plan.source_count:  # a solution of the model has no place for that item
            return None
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
    cdef Packing packing
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if row.kind != Kind.LOADS or row.width < 5 or row.arity - row.width < 2:
            continue
        scope, data = scope_of(survey.model, row), [number for number in survey.model.data(row)[:row.size]]
        items, loads = scope[:row.width], scope[row.width:]
        counted = counted_items(survey)
        if counted and set(items).issuperset(counted) or counts_loaded_bins(survey, set(loads)):
            packing = Packing()
            packing.variables, packing.weights = items, data[:row.width]
            for label, load in sorted(zip(data[row.width:], loads)):
                packing.labels.push_back(label)
                packing.capacities.push_back(survey.model.high[load])
            find_rivals(survey.model, packing)
            return packing
    return None


def find_colouring(Survey survey):
    """A packing with rivals and no weights."""
    cdef Packing packing = Packing()
    cdef Value low = UNBOUNDED, high = -UNBOUNDED
    packing.variables = list(dict.fromkeys(counted_items(survey)))
    for var in packing.variables:
        low, high = min(low, survey.model.low[var]), max(high, survey.model.high[var])
    if packing.variables.size() < 5 or <Wide>(high - low) * packing.variables.size() > MOST_LABELS:
        return None
    packing.labels = range(low, high + 1)
    return packing if 2 * find_rivals(survey.model, packing) > survey.model.rows.size() else None


cdef list scope_of(Model model, const Row* row):
    return [var for var in model.scope(row)[:row.arity]]


cdef list counted_items(Survey survey):
    """The variables whose highest value, or number of distinct values, is the cost."""
    if survey.cost_terms.size() != 1 or survey.cost_terms[0].value < 0:
        return []
    index = survey.definer[survey.cost_terms[0].var]
    if index == NONE or survey.model.rows[index].kind not in (Kind.MAXIMUM, Kind.NVALUE):
        return []
    return scope_of(survey.model, &survey.model.rows[index])


cdef bint counts_loaded_bins(Survey survey, set loads):
    for term in survey.cost_terms:
        if not survey.model.is_boolean(term.var) or survey.source_of(term.var) not in loads:
            return False
    return True


cdef int find_rivals(Model model, Packing packing) noexcept nogil:
    """Returns how many rows say that items differ."""
    cdef map[Var, int] item_of
    cdef int found = 0
    cdef bint differ
    for item in range(packing.variables.size()):
        item_of[packing.variables[item]] = item
    packing.rivals.resize(packing.variables.size())
    for index in range(model.rows.size()):
        row = &model.rows[index]
        scope = model.scope(row)
        differ = row.kind == Kind.EQUAL and row.arity == 2 and row.constant == 0 and model.is_false(row.result)
        differ = differ and model.data(row)[0] == -model.data(row)[1] or row.kind == Kind.ALL_DIFFERENT and not row.size
        for var in scope[:row.arity if differ else 0]:
            differ &= item_of.count(var) > 0
        found += differ
        for i in range(row.arity if differ else 0):
            for j in range(i):
                packing.rivals[item_of[scope[i]]].push_back(item_of[scope[j]])
                packing.rivals[item_of[scope[j]]].push_back(item_of[scope[i]])
    return found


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
