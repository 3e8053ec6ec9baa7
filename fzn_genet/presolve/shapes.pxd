from fzn_genet.model.model cimport Model

cdef void infer_shapes(Model model) noexcept nogil
