from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Var

cdef void post_hall_sets(Encoder encoder, const Var* scope, int count, bint spelt_out)
