from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.constraints.supports cimport Supports
from fzn_genet.core.types cimport Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef void wire_table(Network net, const Row* row)
cdef void post_table(Encoder encoder, const Row* row)
cdef void post_tuples(Encoder encoder, const Var* scope, Supports supports)
