"""Booleans of which exactly one is true become tests on one new variable, so that a move keeps the row."""
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Var
from fzn_genet.model.model cimport Kind, Model, Row
from fzn_genet.model.occurrences cimport Occurrences
from fzn_genet.presolve.plan cimport Origin, Plan


def merge_choices(Plan plan):
    cdef Model model = plan.model
    cdef vector[int] taken = Occurrences(model).computing
    cdef Row row
    with nogil:
        for index in range(model.rows.size()):
            row = model.rows[index]
            if is_choice(model, &row, taken):
                model.rows[index].kind = Kind.DROPPED
                add_choice(plan, row, taken)


cdef bint is_choice(Model model, const Row* row, vector[int]& taken) noexcept nogil:
    if row.kind != Kind.EQUAL or not model.is_true(row.result) or row.arity < 3 or row.constant != 1:
        return False
    for i in range(row.arity):
        var = model.scope(row)[i]
        if not model.is_boolean(var) or taken[var] != NONE or model.data(row)[i] != 1:
            return False
    return True


cdef void add_choice(Plan plan, Row row, vector[int]& taken) noexcept nogil:
    cdef Var choice = plan.model.new_variable(0, row.arity - 1)
    plan.model.introduced[choice] = False
    for i in range(row.arity):
        boolean = plan.model.scope(&row)[i]
        taken[boolean] = plan.model.rows.size()
        plan.origins.push_back(Origin(choice, boolean, i))
        plan.model.term(1, choice)
        plan.model.close(Kind.EQUAL, boolean, i).defines = boolean
