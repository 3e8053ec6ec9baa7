from libcpp.vector cimport vector

from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Row

cdef bint is_binary_conflict(Network net, const Row* row) noexcept nogil
cdef void wire_conflicts(Network net, vector[Row]& rows)
