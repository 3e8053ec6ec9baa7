"""Adds up the counts and loads that a model spells as one sum for each value, such as `sum(x[i] = v) >= demand[v]`.

An item takes one value, so the rows' total bounds their other terms, or refutes them. Clause learning needs
exponential time to find that out by itself.
"""
from cython cimport final
from libcpp.map cimport map
from libcpp.set cimport set
from libcpp.vector cimport vector

from fzn_genet.complete.literals cimport always
from fzn_genet.constraints.linear cimport post_at_most
from fzn_genet.core.types cimport LIMIT, NONE, Wide, magnitude
from fzn_genet.model.model cimport Kind, Row, Setting, is_linear

cdef struct Count:  # a row, read as `sum(weight * (item = value)) + sum(others) <= bound`
    Value value, bound
    vector[Setting] items, others

cdef struct Group:  # rows that count different values of much the same items
    vector[int] rows
    set[Value] values


cdef void post_totals(Encoder encoder):
    cdef Counts counts = Counts(encoder.model)
    cdef vector[Group] groups
    for sign in (1, -1):
        counts.sign = sign
        with nogil:
            groups = counts.gather()
        for index in range(groups.size()):
            if groups[index].rows.size() > 1:
                post_total(encoder, counts, groups[index].rows)


@final
cdef class Counts:
    cdef Model model
    cdef int sign  # of the weights: capacities and demands are added up apart, and an equation is one of each
    cdef vector[Setting] tested  # the `item = value` that each Boolean stands for
    cdef vector[int] read_in  # the reading that last met each item
    cdef int readings
    cdef Count count  # the row that was last read

    def __init__(self, Model model):
        self.model = model
        self.tested.resize(model.low.size(), Setting(NONE, 0))
        self.read_in.resize(model.low.size())
        for index in range(model.rows.size()):
            row = &model.rows[index]
            if row.kind == Kind.EQUAL and row.arity == 1 and model.data(row)[0] == 1:
                if model.contains(model.scope(row)[0], row.constant) and not model.is_fixed(row.result):
                    self.tested[row.result] = Setting(model.scope(row)[0], row.constant)

    cdef bint read(self, const Row* row) noexcept nogil:
        """False unless most of the row's terms are tests for one value."""
        cdef int flip = 1
        if not is_linear(row) or not self.model.is_true(row.result):
            return False
        self.readings += 1
        self.count.items.clear()
        self.count.others.clear()
        for i in range(row.arity):
            if self.tested[self.model.scope(row)[i]].var != NONE:
                self.count.value = self.tested[self.model.scope(row)[i]].value
                flip = -1 if row.kind == Kind.EQUAL and self.sign * self.model.data(row)[i] < 0 else 1
                break
        self.count.bound = flip * row.constant
        for i in range(row.arity):
            var, weight = self.model.scope(row)[i], flip * self.model.data(row)[i]
            test = self.tested[var]
            if test.var == NONE or test.value != self.count.value or self.sign * weight <= 0 or (
                self.read_in[test.var] == self.readings
            ):
                self.count.others.push_back(Setting(var, weight))
            else:
                self.count.items.push_back(Setting(test.var, weight))
                self.read_in[test.var] = self.readings
        return self.count.items.size() > self.count.others.size()

    cdef vector[Group] gather(self) noexcept nogil:
        """A row joins the latest group that has any of its items, if that has most of them and lacks its value."""
        cdef vector[Group] groups
        cdef vector[int] group_of
        cdef int latest
        cdef size_t shared
        group_of.resize(self.tested.size(), NONE)
        for index in range(self.model.rows.size()):
            if not self.read(&self.model.rows[index]):
                continue
            latest, shared = NONE, 0
            for item in self.count.items:
                latest = max(latest, group_of[item.var])
            for item in self.count.items:
                shared += group_of[item.var] == latest
            if latest == NONE or 2 * shared <= self.count.items.size() or groups[latest].values.count(self.count.value):
                latest = groups.size()
                groups.resize(latest + 1)
            groups[latest].rows.push_back(index)
            groups[latest].values.insert(self.count.value)
            for item in self.count.items:
                group_of[item.var] = latest
        return groups


cdef void post_total(Encoder encoder, Counts counts, vector[int]& rows):
    cdef map[Var, Value] others, lightest, values
    cdef Wide bound = 0, size = 0
    for index in rows:
        counts.read(&counts.model.rows[index])
        bound += counts.count.bound
        for term in counts.count.others:
            size += magnitude(term.value) * (
                1 + magnitude(counts.model.low[term.var]) + magnitude(counts.model.high[term.var])
            )
            if size >= LIMIT:
                return
            others[term.var] += term.value
        for term in counts.count.items:
            lightest[term.var] = min(lightest[term.var], term.value) if values[term.var] else term.value
            values[term.var] += 1
    for entry in lightest:
        bound -= least_part(counts.model, entry.first, entry.second, values[entry.first])
    if size + magnitude(bound) < LIMIT:
        for entry in others:
            encoder.term(entry.second, entry.first)
        post_at_most(encoder, <Value>bound, always())
