from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.constraints.tally cimport Tally
from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Constraint, Network
from fzn_genet.model.model cimport Row


cdef class AllDifferent(Constraint):
    cdef Tally tally
    cdef const Value* exceptions
    cdef int exception_size
    cdef Value surplus

    cdef void attach(self, Network net, const Var* scope, int count)
    cdef void enter(self, Network net, int position, Value value) noexcept nogil


cdef void wire_all_different(Network net, const Row* row)
cdef void wire_inverse(Network net, const Row* row)
cdef void post_all_different(Encoder encoder, const Row* row)
cdef void post_inverse(Encoder encoder, const Row* row)
cdef void post_distinct(Encoder encoder, const Var* scope, int count, const Value* exceptions, int size)
