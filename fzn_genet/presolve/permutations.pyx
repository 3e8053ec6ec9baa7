"""Recognises a permutation whose cost looks up pairs of its values, or runs its values through a line of machines."""
from cython cimport final
from libcpp.algorithm cimport lower_bound, sort, unique
from libcpp.map cimport map

from fzn_genet.core.types cimport NONE, Wide, magnitude
from fzn_genet.model.model cimport Kind, Row, entry_at
from fzn_genet.presolve.routes cimport FORBIDDEN, Routes, Spelling
from fzn_genet.presolve.survey cimport Survey

cdef int LARGEST = 4000


cdef class Permutation:
    cdef int rank_of(self, Value label) noexcept nogil:
        return lower_bound(self.labels.begin(), self.labels.end(), label) - self.labels.begin()


@final
cdef class QuadraticCost(Permutation):
    def __str__(self):
        return f"a permutation of {self.count} values with a cost on pairs"


@final
cdef class FlowLine(Permutation):
    def __str__(self):
        return f"a sequence of {self.count} jobs through {self.machines} machines"

    cdef Value makespan(self, const int* order, int count, Value* finishes) noexcept nogil:
        """Fills `finishes` by position, from 1, then by machine. Position 0 must hold zeros."""
        cdef Value finish = 0
        for position in range(count):
            finish, durations = 0, &self.durations[order[position] * self.machines]
            for machine in range(self.machines):
                finish = max(finish, finishes[position * self.machines + machine]) + durations[machine]
                finishes[(position + 1) * self.machines + machine] = finish
        return finish


def find_permutation(Survey survey):
    for index in range(survey.model.rows.size()):
        row = &survey.model.rows[index]
        if row.kind != Kind.ALL_DIFFERENT or row.size or not 5 <= row.arity <= LARGEST:
            continue
        cost, line = QuadraticCost(), FlowLine()
        if read_pairs(survey, row, cost):
            return as_tour(cost) or cost
        if survey.cost_terms.size() <= 2 and read_line(survey, row, line):
            return line
    return None


cdef bint read_labels(Survey survey, const Row* row, Permutation permutation) noexcept nogil:
    cdef vector[Value] values
    cdef vector[Value]* labels = &permutation.labels
    permutation.count = row.arity
    permutation.variables.assign(survey.model.scope(row), survey.model.scope(row) + row.arity)
    for var in permutation.variables:
        if survey.model.count(var) > row.arity:
            return False
        survey.model.list_values(var, values)
        if values.size() != labels.size() or values != labels[0]:
            labels.insert(labels.end(), values.begin(), values.end())
            sort(labels.begin(), labels.end())
            labels.erase(unique(labels.begin(), labels.end()), labels.end())
    return labels.size() == row.arity


cdef bint read_pairs(Survey survey, const Row* row, QuadraticCost cost) noexcept nogil:
    cdef map[Var, int] place
    cdef int count = row.arity, pairs = 0
    cdef Row* lookup
    cdef Row* first = NULL
    cdef Wide size = 0
    for i in range(count):
        place[survey.model.scope(row)[i]] = i
    for term in survey.cost_terms:
        lookup = pair_lookup(survey, term.var, place)
        if lookup != NULL and (first == NULL or lookup.start == first.start and lookup.constant == first.constant):
            first, pairs = lookup, pairs + 1
        size += magnitude(<Wide>term.value * max(survey.model.high[term.var], -survey.model.low[term.var]))
    if 2 * pairs < count or size > FORBIDDEN // 4 or not read_labels(survey, row, cost):
        return False
    cost.flows.resize(count * count)
    for a in cost.labels:
        for b in cost.labels:
            position = entry_at(first, a, b)
            cost.distances.push_back(survey.model.data(first)[position] if 0 <= position < first.size else 0)
    for var in cost.variables:
        for label in cost.labels:
            cost.unary.push_back(0 if survey.model.contains(var, label) else FORBIDDEN)
    for term in survey.cost_terms:
        lookup, source = pair_lookup(survey, term.var, place), survey.source_of(term.var)
        if lookup != NULL and lookup.start == first.start and lookup.constant == first.constant:
            cost.flows[place[survey.model.scope(lookup)[0]] * count + place[survey.model.scope(lookup)[1]]] += (
                term.value
            )
        for rank in range(count if place.count(source) else 0):
            if survey.model.contains(source, cost.labels[rank]):
                cost.unary[place[source] * count + rank] += term.value * survey.value_at(
                    term.var, source, cost.labels[rank]
                )
    return True


cdef Row* pair_lookup(Survey survey, Var var, map[Var, int]& place) noexcept nogil:
    if survey.definer[var] == NONE:
        return NULL
    cdef Row* row = &survey.model.rows[survey.definer[var]]
    if (
        row.kind == Kind.LOOKUP
        and row.width
        and place.count(survey.model.scope(row)[0])
        and place.count(survey.model.scope(row)[1])
    ):
        return row
    return NULL


cdef Routes as_tour(QuadraticCost cost):
    """Look-ups between neighbours only make a tour. An open path gets one more node, which prices its two ends."""
    cdef Routes routes = Routes()
    cdef int count = cost.count
    cdef Value weight = cost.flows[1]
    cdef bint closed = cost.flows[(count - 1) * count] != 0
    for i in range(count):
        for j in range(count):
            if cost.flows[i * count + j] != (weight if j == (i + 1) % count and (j or closed) else 0):
                return None
            if cost.unary[i * count + j] and (closed or 0 < i < count - 1):
                return None
    routes.allocate(count + (not closed), Spelling.POSITIONS)
    routes.variables, routes.labels, routes.start = cost.variables, cost.labels, routes.count - 1
    for a in range(count):
        for b in range(count):
            routes.costs[a * routes.count + b] = weight * cost.distances[a * count + b] if a != b else FORBIDDEN
        if not closed:
            routes.costs[count * routes.count + a] = cost.unary[a]
            routes.costs[a * routes.count + count] = cost.unary[(count - 1) * count + a]
    return routes


cdef bint read_line(Survey survey, const Row* row, FlowLine line) noexcept nogil:
    """Every position looks up the same tables, one for each machine, and the cost is not a sum. The judge has the last
    word on whether it really is their makespan."""
    cdef vector[Value] tables, own
    cdef Row* lookup
    if not read_labels(survey, row, line):
        return False
    for var in line.variables:
        own.clear()
        for index in survey.occurrences.of(var)[:survey.occurrences.count(var)]:
            lookup = &survey.model.rows[index]
            for label in line.labels.data()[:line.count if lookup.kind == Kind.LOOKUP and not lookup.width else 0]:
                position = label - lookup.constant
                own.push_back(survey.model.data(lookup)[position] if 0 <= position < lookup.size else NONE)
        if var == line.variables[line.count // 2]:
            tables = own
        if own.size() < 2 * line.count:
            return False
    line.machines = tables.size() // line.count
    for job in range(line.count):
        for machine in range(line.machines):
            line.durations.push_back(tables[machine * line.count + job])
            if not 0 <= line.durations.back() < FORBIDDEN:
                return False
    return True
