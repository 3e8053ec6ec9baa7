from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef void wire_connected(Network net, const Row* row)
cdef void post_connected(Encoder encoder, const Row* row)
