"""Aliases and views: variables that are a*y + b of another one."""
from cython cimport final

from fzn_genet.core.types cimport Interval, Wide, absolute, wide_ceil_div, wide_floor_div, saturate
from fzn_genet.model.model cimport Kind, is_function, is_relation
from fzn_genet.model.ranges cimport Range, term_range

cdef Value MODEST = 1 << 30  # views are made within these bounds, so that a view of a view cannot overflow


@final
cdef class Views:
    def __init__(self, Model model):
        self.model = model
        self.grow()
        for i in range(model.rows.size()):
            row = &model.rows[i]
            if is_function(row) or is_relation(row):
                self.computed[row.result] = True
            elif row.kind == Kind.LOADS:
                for j in range(row.width, row.arity):
                    self.computed[model.scope(row)[j]] = True

    cdef void grow(self) noexcept nogil:
        for var in range(self.links.size(), self.model.low.size()):
            self.links.push_back(View(var, 1, 0))
        self.computed.resize(self.links.size())

    cdef View resolve(self, Var var) noexcept nogil:
        cdef View view = self.links[var], step
        while self.links[view.base].base != view.base:
            step = self.links[view.base]
            view = View(step.base, view.scale * step.scale, view.scale * step.offset + view.offset)
        self.links[var] = view
        return view

    cdef Var alias(self, Var var) noexcept nogil:
        view = self.resolve(var)
        return view.base if view.scale == 1 and view.offset == 0 else var

    cdef bint absorb(self, const Row* equality) noexcept nogil:
        """Replaces a*x + b*y = c by making one of the two a view, if that can be done."""
        cdef const Var* scope = self.model.scope(equality)
        cdef const Value* data = self.model.data(equality)
        cdef int[2] merit
        cdef bint modest = True
        for i in range(2):
            var = scope[i]
            modest &= -MODEST <= self.model.low[var] and self.model.high[var] <= MODEST
            merit[i] = 8 * (absolute(data[i]) == 1) + 4 * (not self.computed[var]) + 2 * (var == equality.defines)
            merit[i] += self.model.introduced[var]
        cdef int own = merit[1] >= merit[0]
        cdef View view = View(scope[1 - own], -data[own] * data[1 - own], data[own] * equality.constant)
        if absolute(data[own]) != 1 or not modest and (absolute(view.scale) != 1 or view.offset):
            return False
        self.link(scope[own], view)
        return True

    cdef void link(self, Var var, View view) noexcept nogil:
        self.links[var] = view
        self.share_domain(var)
        if self.model.is_fixed(var):
            self.links[var] = View(var, 1, 0)
        elif view.scale == 1 and view.offset == 0:
            self.computed[view.base] |= self.computed[var]
            if not self.model.introduced[var]:
                self.model.introduced[view.base] = False
        self.model.clock += 1
        self.model.changed_at[var] = self.model.clock

    cdef void share_domain(self, Var var) noexcept nogil:
        """Narrows a view and its base to match each other."""
        cdef vector[Interval] runs, preimage
        cdef View view = self.resolve(var)
        cdef Range image
        cdef Wide near, far
        self.model.list_runs(var, runs)
        for i in range(runs.size()):
            run = runs[i if view.scale > 0 else runs.size() - 1 - i]
            near = <Wide>(run.low if view.scale > 0 else run.high) - view.offset
            far = <Wide>(run.high if view.scale > 0 else run.low) - view.offset
            low, high = saturate(wide_ceil_div(near, view.scale)), saturate(wide_floor_div(far, view.scale))
            if low <= high and not preimage.empty() and preimage.back().high == low - 1:
                preimage[preimage.size() - 1].high = high
            elif low <= high:
                preimage.push_back(Interval(low, high))
        self.model.intersect(view.base, preimage)
        image = term_range(self.model, view.scale, view.base)
        self.model.restrict(var, image.low + view.offset, image.high + view.offset)
