from fzn_genet.complete.literals cimport Literal
from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef void wire_linear(Network net, const Row* row)
cdef void post_linear(Encoder encoder, const Row* row)
cdef double typical_step(Network net) noexcept nogil

# These take the encoder's staged terms.
cdef void post_at_most(Encoder encoder, Value bound, Literal condition)
cdef void post_equal(Encoder encoder, Value total, Literal condition)
cdef void post_unequal(Encoder encoder, Value total, Literal condition)
