"""For each variable that is not fixed, the rows that have it in their scope, once for each position."""
from cython cimport final

from fzn_genet.core.types cimport NONE
from fzn_genet.model.model cimport Kind


@final
cdef class Occurrences:
    def __init__(self, Model model):
        cdef vector[int] filled
        with nogil:
            self.first.resize(model.low.size() + 1)
            self.computing.resize(model.low.size(), NONE)
            for index in range(model.rows.size()):
                row = &model.rows[index]
                for var in model.scope(row)[:row.arity if row.kind != Kind.DROPPED else 0]:
                    self.first[var + 1] += not model.is_fixed(var)
                if row.kind != Kind.DROPPED and not model.is_fixed(row.result) and self.computing[row.result] == NONE:
                    self.computing[row.result] = index
            for var in range(model.low.size()):
                self.first[var + 1] += self.first[var]
            filled = self.first
            self.rows.resize(self.first.back())
            for index in range(model.rows.size()):
                row = &model.rows[index]
                for var in model.scope(row)[:row.arity if row.kind != Kind.DROPPED else 0]:
                    if not model.is_fixed(var):
                        self.rows[filled[var]] = index
                        filled[var] += 1
