from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef void wire_member(Network net, const Row* row)
cdef void post_member(Encoder encoder, const Row* row)
cdef void wire_parity(Network net, const Row* row)
cdef void post_parity(Encoder encoder, const Row* row)
cdef void wire_holes(Network net, Var var)
