"""Reads the quantities of routes that are an array q with `q[successor[i]]` or `q[predecessor[i]]` tied to `q[i]`.

The tie may pass through a few linear rows and maxima, as from a departure to an arrival to the end of a wait.
"""
from cython cimport final
from libc.stdint cimport uint64_t
from libcpp.map cimport map

from fzn_genet.core.random cimport scramble
from fzn_genet.core.types cimport NONE, Value, saturate
from fzn_genet.model.model cimport Kind, Model, Row, Setting, is_linear
from fzn_genet.model.ranges cimport term_range
from fzn_genet.presolve.links cimport list_causes
from fzn_genet.presolve.plan cimport coefficient_of
from fzn_genet.presolve.routes cimport LOOSE

cdef int LONGEST_TIE = 3  # rows
cdef int MOST_USES = 10  # of a variable on the way


cdef void read_look_aheads(Survey survey, Routes routes, vector[Var]& predecessors) noexcept with gil:
    cdef Reader reader = Reader(survey, routes)
    with nogil:
        for node in range(routes.count):
            reader.read_node(node, routes.variables[node], False)
        for node in range(predecessors.size()):
            reader.read_node(node, predecessors[node], True)


@final
cdef class Reader:
    cdef Survey survey
    cdef Model model
    cdef Routes routes
    cdef map[uint64_t, int] dimension_of
    cdef Var neighbour, own  # `own` is NONE for a tie to a constant
    # The tie so far: its gap is a constant plus terms, and it holds under the guards. All follow from the neighbour.
    cdef Value constant
    cdef vector[Setting] terms, guards, causes

    def __init__(self, Survey survey, Routes routes):
        self.survey, self.model, self.routes = survey, survey.model, routes

    cdef void read_node(self, int node, Var neighbour, bint backwards) noexcept nogil:
        cdef uint64_t key
        self.neighbour = neighbour
        for index in self.survey.occurrences.of(neighbour)[:self.survey.occurrences.count(neighbour)]:
            row, key = &self.model.rows[index], 0
            if row.kind != Kind.ELEMENT or row.width or row.arity != self.routes.count + 1:
                continue
            if self.model.scope(row)[0] != neighbour or row.constant != self.routes.first:
                continue
            entries = self.model.scope(row) + 1
            for var in entries[:self.routes.count]:
                key = scramble(key + var)
            for sign in range(-1, 2, 2):
                direction = -sign if backwards else sign
                if not self.find_tie(row.result, entries[node], sign) or backwards and self.own == NONE:
                    continue
                if not self.dimension_of.count(key + direction):
                    self.dimension_of[key + direction] = self.routes.add_dimension(self.model, entries, direction)
                self.enter(self.dimension_of[key + direction], node, backwards)

    cdef bint find_tie(self, Var ahead, Var own, Value sign) noexcept nogil:
        """The shortest that gives `sign * (ahead - own) >= gap`; or else one without `own`."""
        self.constant, self.own = 0, NONE if self.model.is_fixed(own) else own
        self.terms.clear()
        self.guards.clear()
        for length in range(LONGEST_TIE + 1):
            if self.reaches(ahead, sign, length):
                self.constant -= sign * self.model.low[own] if self.own == NONE else 0
                self.own = own
                return True
        self.own = NONE
        return self.reaches(ahead, sign, 1)

    cdef bint reaches(self, Var var, Value sign, int length) noexcept nogil:
        cdef int source = self.survey.occurrences.computing[var], uses = self.survey.occurrences.count(var)
        if self.own == NONE and self.model.is_fixed(var):
            self.constant += sign * self.model.low[var]
            return True
        if var == self.own or length == 0 or uses > MOST_USES:
            return var == self.own
        if sign > 0 and source != NONE and self.model.rows[source].kind == Kind.MAXIMUM:
            row = &self.model.rows[source]
            for other in self.model.scope(row)[:row.arity if row.arity <= 3 else 0]:
                if not self.model.is_fixed(other) and self.reaches(other, sign, length - 1):
                    return True
        for index in self.survey.occurrences.of(var)[:uses]:
            row = &self.model.rows[index]
            if sign < 0 and row.kind == Kind.MAXIMUM and self.reaches(row.result, sign, length - 1):
                return True
            if is_linear(row) and row.arity <= 5 and self.passes(row, var, sign, length):
                return True
        return False

    cdef bint passes(self, const Row* row, Var var, Value sign, int length) noexcept nogil:
        """Through a row to its one other quantity. A variable that is in no other row is slack."""
        cdef Value factor = -sign * coefficient_of(self.model, row, var), before = self.constant
        cdef size_t terms = self.terms.size(), guards = self.guards.size()
        cdef Var next = NONE
        cdef bint fits = (factor == 1 or factor == -1 and row.kind == Kind.EQUAL) and self.is_guarded(row.result)
        self.constant -= factor * row.constant
        for i in range(row.arity if fits else 0):
            other, coefficient = self.model.scope(row)[i], factor * self.model.data(row)[i]
            if other == var:
                continue
            if self.survey.source_of(other) == self.neighbour:
                self.terms.push_back(Setting(other, coefficient))
            elif self.survey.occurrences.count(other) == 1 and self.survey.occurrences.computing[other] == NONE:
                self.constant += saturate(term_range(self.model, coefficient, other).low)
            else:
                fits, next = fits and next == NONE and coefficient == sign, other
        if fits and (self.own == NONE if next == NONE else self.reaches(next, sign, length - 1)):
            return True
        self.constant = before
        self.terms.resize(terms)
        self.guards.resize(guards)
        return False

    cdef bint is_guarded(self, Var truth) noexcept nogil:
        """Whether it holds, at least for some neighbours."""
        list_causes(self.survey, truth, True, self.causes)
        for cause in self.causes:
            if self.survey.source_of(cause.var) == self.neighbour:
                self.guards.push_back(cause)
                return True
        return self.model.is_true(truth)

    cdef void enter(self, int dimension, int node, bint backwards) noexcept nogil:
        cdef int count = self.routes.count
        cdef Value gap
        cdef bint holds
        stops = &self.routes.stops[dimension * count]
        if not backwards:
            stops[node].resets = self.own == NONE
            if self.terms.empty() and self.guards.empty() and stops[node].transits == NONE:
                stops[node].step = self.constant
                return
        for other in range(count):
            gap, holds = self.constant, self.model.contains(self.neighbour, self.routes.first + other)
            for guard in self.guards:
                holds = holds and self.value_for(guard.var, other) == guard.value
            for term in self.terms.data()[:self.terms.size() if holds else 0]:
                gap += term.value * self.value_for(term.var, other)
            if holds and not backwards:
                self.routes.set_transit(dimension, node, other, gap)
            elif holds and (not stops[other].resets or self.routes.transit(&stops[other], node) == LOOSE):
                self.routes.set_transit(dimension, other, node, gap)
                stops[other].resets = False

    cdef inline Value value_for(self, Var var, int other) noexcept nogil:
        return self.survey.value_at(var, self.neighbour, self.routes.first + other)
