from libcpp.vector cimport vector

from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef void wire_extremum(Network net, const Row* row)
cdef void post_extremum(Encoder encoder, const Row* row)
cdef Var add_extremum(Network net, vector[Var] inputs, Value sign, Var output)
