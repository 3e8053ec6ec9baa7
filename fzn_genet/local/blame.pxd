from fzn_genet.core.types cimport Value, Var
from fzn_genet.local.network cimport Network
from fzn_genet.model.model cimport Setting

# Each returns a decision and a value for it, as `Constraint.blame` describes.
cdef Setting blame(Network net, int part, int* cursor) noexcept nogil
cdef Setting trace(Network net, Setting wish) noexcept nogil
cdef Value suggest(Network net, Var var) noexcept nogil
