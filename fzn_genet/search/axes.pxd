from libcpp.vector cimport vector

from fzn_genet.core.types cimport Var
from fzn_genet.model.model cimport Model

cdef struct Axis:  # an index set, such as the staff, with what all the arrays over it hold for each index
    int count, width
    vector[Var] cells  # a row for each index
    vector[int] groups  # where the columns for each value of another index, such as the day, begin; then the width

# Columns that have none of the wanted variables are left out.
cdef void find_axes(Model model, vector[char]& is_wanted, vector[Axis]& axes) noexcept nogil
