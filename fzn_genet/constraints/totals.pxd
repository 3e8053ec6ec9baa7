from fzn_genet.constraints.encoder cimport Encoder
from fzn_genet.core.types cimport Value, Var
from fzn_genet.model.model cimport Model

cdef void post_totals(Encoder encoder)


cdef inline Value least_part(Model model, Var item, Value weight, Value values) noexcept nogil:
    """What an item adds at least to sums that count so many of its values, with at least this weight."""
    return weight if values == model.count(item) else min(weight, 0)
