"""Copies what presolve has left into a compact model, and maps its solutions back."""
from cython cimport final
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Var
from fzn_genet.model.model cimport TRUE, Assignment, Branching, Kind, Model, Row, Setting
from fzn_genet.presolve.shapes cimport infer_shapes
from fzn_genet.presolve.simplifier cimport Simplifier
from fzn_genet.presolve.views cimport View, Views


@final
cdef class Reduction:
    cdef readonly Model model
    cdef readonly bint assumes_bounds  # it may lack solutions, so exhausting it proves nothing
    cdef Model source
    cdef Views views
    cdef vector[Var] renamed
    cdef vector[View] images  # each original variable in terms of the compact model

    def __init__(self, Simplifier simplifier, int original_count, bint assumes_bounds):
        self.model, self.source, self.views = Model(), simplifier.model, simplifier.views
        self.assumes_bounds = assumes_bounds
        self.model.infeasible = self.source.infeasible
        if not self.model.infeasible:
            with nogil:
                self.compact(original_count)
        self.source = self.views = None

    def restore(self, Assignment solution):
        cdef Assignment original = Assignment()
        with nogil:
            for image in self.images:
                original.values.push_back(image.scale * solution.values[image.base] + image.offset)
        return original

    def image(self, size_t var):
        """An original variable as (base, scale, offset), where the base is a variable of the compact model."""
        view = self.images.at(var)
        return view.base, view.scale, view.offset

    cdef void compact(self, int original_count) noexcept nogil:
        self.renamed.assign(self.source.low.size(), NONE)
        for var in range(self.source.low.size()):
            if self.views.resolve(var).base == var and not self.source.is_fixed(var):
                self.rename(var)
        self.copy_rows()
        self.copy_goal()
        self.copy_grids()
        for var in range(original_count):
            view = self.views.resolve(var)
            if self.source.is_fixed(var):
                self.images.push_back(View(TRUE, 0, self.source.low[var]))
            elif self.renamed[var] != NONE:
                self.images.push_back(View(self.renamed[var], 1, 0))
            else:
                self.images.push_back(View(self.renamed[view.base], view.scale, view.offset))

    cdef Var rename(self, Var var) noexcept nogil:
        """A view that is still needed as a variable comes back, with the row that defines it."""
        var = self.views.alias(var)
        if self.source.is_fixed(var):
            return self.model.constant(self.source.low[var])
        if self.renamed[var] == NONE:
            own = self.renamed[var] = self.model.new_variable(self.source.low[var], self.source.high[var])
            self.model.runs[own] = self.source.runs[var]
            self.model.introduced[own] = self.source.introduced[var]
            view = self.views.resolve(var)
            if view.base != var:
                self.model.relate(Kind.EQUAL, -view.scale, self.renamed[view.base], 1, own, view.offset, TRUE)
                self.model.rows[self.model.rows.size() - 1].defines = own
        return self.renamed[var]

    cdef void copy_rows(self) noexcept nogil:
        cdef unordered_map[int, int] table_starts
        cdef vector[Var] scope
        cdef Row* row
        cdef Row* twin
        cdef bint shared
        for index in range(self.source.rows.size()):
            row = &self.source.rows[index]
            if row.kind == Kind.DROPPED:
                continue
            self.model.line, result = row.line, self.rename(row.result)
            scope.clear()
            for var in self.source.scope(row)[:row.arity]:
                scope.push_back(self.rename(var))
            self.model.variables.insert(self.model.variables.end(), scope.begin(), scope.end())
            shared = row.size > 0 and (row.kind == Kind.LOOKUP or row.kind == Kind.TABLE)
            if not (shared and table_starts.count(row.start)):
                if shared:
                    table_starts[row.start] = self.model.numbers.size()
                for number in self.source.data(row)[:row.size]:
                    self.model.put_number(number)
            twin = self.model.close(row.kind, result, row.constant, row.width)
            if shared:
                twin.start, twin.size = table_starts[row.start], row.size
            if row.defines != NONE:
                twin.defines = self.renamed[self.views.alias(row.defines)]

    cdef void copy_goal(self) noexcept nogil:
        cdef Branching twin
        if self.source.cost != NONE:
            self.model.cost = self.rename(self.source.cost)
        if self.source.symmetry != NONE:
            self.model.symmetry = self.rename(self.source.symmetry)
        for branching in self.source.branchings:
            twin = branching
            twin.first = self.model.branched.size()
            for i in range(branching.count):
                if not self.source.is_fixed(self.source.branched[branching.first + i]):
                    self.model.branched.push_back(self.rename(self.source.branched[branching.first + i]))
            twin.count = self.model.branched.size() - twin.first
            self.model.branchings.push_back(twin)
        for hint in self.source.hints:
            view = self.views.resolve(hint.var)
            if not self.source.is_fixed(hint.var) and self.source.contains(hint.var, hint.value):
                self.model.hints.push_back(Setting(self.rename(view.base), (hint.value - view.offset) // view.scale))
        for var in self.source.shown:
            if not self.source.is_fixed(var):
                self.model.shown.push_back(self.rename(self.views.resolve(var).base))

    cdef void copy_grids(self) noexcept nogil:
        self.model.grids = self.source.grids
        for k in range(self.model.grids.size()):
            cells = &self.model.grids[k].cells
            for i in range(cells.size()):
                cells[0][i] = self.rename(self.views.resolve(cells[0][i]).base)
        infer_shapes(self.model)
