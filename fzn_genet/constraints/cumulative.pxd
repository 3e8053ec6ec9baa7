from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef void wire_cumulative(Network net, const Row* row)
cdef void post_cumulative(Encoder encoder, const Row* row)
cdef void post_time_table(
    Encoder encoder, const Var* starts, const Var* durations, const Var* demands, int tasks, Var capacity
)
