"""Sweeps over the rows, rewriting and narrowing, until little changes. No solution is gained or lost."""
from cython cimport final
from libc.stdint cimport uint64_t
from libc.string cimport memcmp
from libcpp.unordered_map cimport unordered_map

from fzn_genet.core.random cimport scramble
from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport TRUE, Kind, is_linear
from fzn_genet.presolve.narrowing cimport narrow

cdef int SWEEPS = 12  # bounds can creep round a cycle for ever


@final
cdef class Simplifier:
    def __init__(self, Model model):
        self.model = model
        self.views = Views(model)
        self.rewriter = Rewriter(model, self.views)
        self.views_seen_at = -1

    @property
    def overflow_line(self):
        return self.rewriter.overflow_line

    def simplify(self, int sweeps=SWEEPS):
        cdef Work before = -1
        cdef int count = 0
        with nogil:
            while before < self.model.clock and count < sweeps and not self.model.infeasible:
                before = self.model.clock
                self.sweep(count % 2)
                if count < 4:
                    self.merge_duplicates()
                count += 1

    def finish(self):
        """Leaves no alias in any row and no view in a linear one, whatever the sweeps had got to."""
        cdef Work before = -1
        cdef size_t index
        with nogil:
            while before < self.model.clock and not self.model.infeasible:
                before, index = self.model.clock, 0
                self.share_view_domains()
                while index < self.model.rows.size() and not self.model.infeasible:
                    if self.is_stale(index):
                        self.seen_at[index] = self.model.clock
                        self.rewriter.rewrite(index)
                        if self.model.rows[index].kind != Kind.DROPPED and is_settled(self.model, index):
                            self.visit(index)
                    index += 1

    cdef void sweep(self, bint backwards) noexcept nogil:
        cdef int count = self.model.rows.size()
        for step in range(count):
            index = count - 1 - step if backwards else step
            if self.model.infeasible:
                return
            if self.is_stale(index):
                self.visit(index)
        self.share_view_domains()

    cdef bint is_stale(self, int index) noexcept nogil:
        cdef Row* row = &self.model.rows[index]
        if row.kind == Kind.DROPPED:
            return False
        self.seen_at.resize(self.model.rows.size(), -1)
        for var in self.model.scope(row)[:row.arity]:
            if self.model.changed_at[var] > self.seen_at[index]:
                return True
        return self.model.changed_at[row.result] > self.seen_at[index]

    cdef void visit(self, int index) noexcept nogil:
        cdef size_t row_count = self.model.rows.size()
        self.seen_at.resize(row_count, -1)
        self.seen_at[index] = self.model.clock
        self.rewriter.rewrite(index)
        if self.model.infeasible:
            return
        if self.model.rows.size() > row_count:
            self.visit(row_count)
        elif self.model.rows[index].kind != Kind.DROPPED and narrow(self.model, &self.model.rows[index]):
            self.model.rows[index].kind = Kind.DROPPED

    cdef void share_view_domains(self) noexcept nogil:
        cdef Work since = self.views_seen_at
        self.views_seen_at = self.model.clock
        for var in range(self.views.links.size()):
            base = self.views.resolve(var).base
            if base != var and max(self.model.changed_at[var], self.model.changed_at[base]) > since:
                self.views.share_domain(var)

    cdef void merge_duplicates(self) noexcept nogil:
        """Rows that compute the same thing have the same result."""
        cdef unordered_map[uint64_t, int] first_with
        cdef Row row, twin
        first_with.reserve(self.model.rows.size())
        for index in range(self.model.rows.size()):
            row = self.model.rows[index]
            if row.kind == Kind.DROPPED or self.model.infeasible:
                continue
            key = fingerprint(self.model, &row)
            if not first_with.count(key):
                first_with[key] = index
                continue
            twin = self.model.rows[first_with[key]]
            if same_inputs(self.model, &row, &twin):
                self.model.rows[index].kind = Kind.DROPPED
                if row.result != twin.result:
                    self.model.line = row.line
                    self.model.relate(Kind.EQUAL, 1, twin.result, -1, row.result, 0, TRUE).defines = row.result
                    self.visit(self.model.rows.size() - 1)


cdef bint is_settled(Model model, int index) noexcept nogil:
    """Whether a row is so small that narrowing disposes of it, or cannot start a new round of changes."""
    cdef Row* row = &model.rows[index]
    if is_linear(row) or row.kind == Kind.MEMBER:
        return row.arity == 0 or row.arity == 1 and model.is_fixed(row.result)
    return row.arity == 0


cdef uint64_t fingerprint(Model model, const Row* row) noexcept nogil:
    cdef uint64_t hashed = scramble(<uint64_t>row.constant * 32 + <int>row.kind)
    for var in model.scope(row)[:row.arity]:
        hashed = scramble(hashed + var)
    for number in model.data(row)[:min(row.size, 16)]:
        hashed = scramble(hashed + number)
    return hashed


cdef bint same_inputs(Model model, const Row* a, const Row* b) noexcept nogil:
    return (
        a.kind == b.kind and a.arity == b.arity and a.size == b.size and a.width == b.width and a.constant == b.constant
        and not memcmp(model.scope(a), model.scope(b), a.arity * sizeof(Var))
        and (a.start == b.start or not memcmp(model.data(a), model.data(b), a.size * sizeof(Value)))
    )
