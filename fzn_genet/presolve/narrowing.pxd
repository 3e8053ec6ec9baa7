from fzn_genet.model.model cimport Model, Row

# Removes values that the row rules out. True if the row then holds whatever the variables take.
cdef bint narrow(Model model, Row* row) noexcept nogil
