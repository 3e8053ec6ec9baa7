"""Guarded equalities `g1 -> y = e1`, `g2 -> y = e2` become `y = if g1 then e1 elseif g2 then e2 else y'`.

The clauses stay, and y' is a new decision, so this is right even where the guards overlap or leave gaps.
"""
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Value, Var, absolute
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.model.ranges cimport Connective, connective
from fzn_genet.presolve.plan cimport Origin, Plan, coefficient_of, define_sum

cdef int MOST_CASES = 64
cdef int LONGEST_GUARD = 4

ctypedef pair[int, int] Case  # the clause, and the place in it of the equality's Boolean


def define_by_cases(Plan plan):
    cdef Model model = plan.model
    cdef Occurrences occurrences = Occurrences(model)
    cdef vector[pair[Var, Case]] cases
    cdef size_t first = 0, last
    with nogil:
        find_cases(plan, occurrences, cases)
        sort(cases.begin(), cases.end())
        while first < cases.size():
            last = first
            while last < cases.size() and cases[last].first == cases[first].first:
                last += 1
            if last - first <= MOST_CASES and (last - first > 1 or model.count(cases[first].first) > 16):
                add_cases(plan, occurrences, cases.data() + first, last - first)
            first = last


cdef void find_cases(Plan plan, Occurrences occurrences, vector[pair[Var, Case]]& cases) noexcept nogil:
    cdef vector[char] is_free
    cdef Var target
    is_free.resize(plan.model.low.size())
    for var in range(plan.model.low.size()):
        is_free[var] = plan.is_decision(var) and plan.model.count(var) > 2
    for index in range(plan.model.rows.size()):
        row = &plan.model.rows[index]
        for var in plan.model.scope(row)[:row.arity if Kind.ALL_DIFFERENT <= row.kind <= Kind.LOADS else 0]:
            is_free[var] = False
    for index in range(plan.model.rows.size()):
        row = &plan.model.rows[index]
        if not plan.model.is_true(row.result) or not 2 <= row.arity <= LONGEST_GUARD + 1:
            continue
        found, target = Case(index, NONE), NONE
        for i in range(row.arity if connective(plan.model, row) == Connective.ANY_OF else 0):
            source = occurrences.computing[plan.model.scope(row)[i]]
            if plan.model.data(row)[i] < 0 and source != NONE and plan.model.rows[source].kind == Kind.EQUAL:
                y = widest_free(plan.model, &plan.model.rows[source], is_free)
                if y != NONE:
                    found.second, target = i, y if target == NONE else -2
        if target >= 0:
            cases.push_back(pair[Var, Case](target, found))


cdef Var widest_free(Model model, const Row* row, vector[char]& is_free) noexcept nogil:
    cdef Var widest = NONE, var
    for i in range(row.arity):
        var = model.scope(row)[i]
        if (
            is_free[var]
            and absolute(model.data(row)[i]) == 1
            and (widest == NONE or model.count(var) >= model.count(widest))
        ):
            widest = var
    return widest


cdef void add_cases(Plan plan, Occurrences occurrences, pair[Var, Case]* cases, int count) noexcept nogil:
    cdef Var y = cases[0].first, otherwise = plan.model.new_variable(plan.model.low[y], plan.model.high[y])
    cdef Row clause, equality
    cdef Value low = plan.model.low[y], high = plan.model.high[y], sign, bound
    plan.model.runs[otherwise] = plan.model.runs[y]
    plan.origins.push_back(Origin(otherwise, y, NONE))
    for k in range(count):
        clause, place = plan.model.rows[cases[k].second.first], cases[k].second.second
        equality = plan.model.rows[occurrences.computing[plan.model.scope(&clause)[place]]]
        sign = coefficient_of(plan.model, &equality, y)
        for i in range(equality.arity):
            if plan.model.scope(&equality)[i] != y:
                plan.model.term(-sign * plan.model.data(&equality)[i], plan.model.scope(&equality)[i])
        value, bound = define_sum(plan.model, sign * equality.constant), -1
        for i in range(clause.arity):
            if i != place:
                plan.model.term(1 if plan.model.data(&clause)[i] > 0 else -1, plan.model.scope(&clause)[i])
                bound += plan.model.numbers.back() > 0
        low, high = min(low, plan.model.low[value]), max(high, plan.model.high[value])
        plan.model.put(plan.model.define(Kind.AT_MOST, bound))  # the clause holds without the equality
        plan.model.put(value)
        plan.model.put(otherwise)
        otherwise = y if k == count - 1 else plan.model.new_variable(low, high)
        plan.model.close(Kind.ELEMENT, otherwise).defines = otherwise
    plan.tentative.push_back(plan.model.rows.size() - 1)
