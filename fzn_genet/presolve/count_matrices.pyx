"""Recognises a packing that is written as a matrix of counts, or of 0/1 choices.

Each term of the cost says that a bin is used, and switches on the capacity of a row. Across those rows run others,
which ask for so many items of each kind.
"""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var
from fzn_genet.model.model cimport FALSE, Kind, Model, Row, is_linear
from fzn_genet.presolve.packings cimport Packing
from fzn_genet.presolve.survey cimport Survey

cdef Value MOST_CELLS = 50_000_000  # items times bins

cdef struct Cell:
    int bin
    Value weight


def find_count_matrix(Survey survey):
    cdef Packing packing = Packing()
    cdef vector[Cell] cells
    cdef size_t unplaced = 0
    for term in survey.cost_terms:
        if not survey.model.is_boolean(term.var) or term.value <= 0:
            return None
    cells.resize(survey.model.low.size(), Cell(NONE, 0))
    for _, used in sorted([(term.value, term.var) for term in survey.cost_terms]):
        unplaced += add_bin(survey, packing, cells, used)
    if packing.labels.size() < max(2, survey.cost_terms.size()):
        return None
    for index in range(survey.model.rows.size()):
        unplaced -= add_kind(survey.model, packing, cells, &survey.model.rows[index])
    packing.rivals.resize(packing.weights.size())
    return packing if unplaced == 0 and packing.weights.size() >= 5 else None


cdef int add_bin(Survey survey, Packing packing, vector[Cell]& cells, Var used):
    """From the longest row `sum(weight * count) <= capacity * used`. Returns how many counts that has."""
    cdef Row* longest = NULL
    cdef Model model = survey.model
    for index in survey.occurrences.of(used)[:survey.occurrences.count(used)]:
        row = &model.rows[index]
        fits = row.kind == Kind.AT_MOST and model.is_true(row.result) and row.constant == 0 and row.arity > 2
        for i in range(row.arity if fits else 0):
            var = model.scope(row)[i]
            fits &= (model.data(row)[i] < 0) == (var == used) and model.low[var] == 0 and cells[var].bin == NONE
        if fits and (longest == NULL or row.arity > longest.arity):
            longest = row
    if longest == NULL:
        return 0
    for i in range(longest.arity):
        if model.scope(longest)[i] == used:
            packing.capacities.push_back(-model.data(longest)[i])
        else:
            cells[model.scope(longest)[i]] = Cell(packing.labels.size(), model.data(longest)[i])
    packing.labels.push_back(packing.labels.size())
    return longest.arity - 1


cdef int add_kind(Model model, Packing packing, vector[Cell]& cells, const Row* row):
    """From a row `sum(count) >= demand` or `= demand` over counts of one weight. Returns how many it has placed."""
    cdef size_t first = packing.variables.size(), bins = packing.labels.size()
    cdef Var* scope = model.scope(row)
    if not is_linear(row) or not model.is_true(row.result) or row.arity < 2 or cells[scope[0]].bin == NONE:
        return 0
    sign, weight = model.data(row)[0], cells[scope[0]].weight
    if sign != -1 and (sign != 1 or row.kind != Kind.EQUAL):
        return 0
    if not 0 <= sign * row.constant <= MOST_CELLS // <Value>bins - <Value>packing.weights.size():
        return 0
    for i in range(row.arity):
        if model.data(row)[i] != sign or cells[scope[i]].bin == NONE or cells[scope[i]].weight != weight:
            return 0
    packing.variables.resize(first + bins, FALSE)
    for var in scope[:row.arity]:
        packing.variables[first + cells[var].bin] = var
        cells[var].bin = NONE
    packing.kinds.resize(packing.kinds.size() + sign * row.constant, first // bins)
    packing.weights.resize(packing.kinds.size(), weight)
    return row.arity
