from fzn_genet.complete.relaxation cimport Relaxation


cdef bint add_cuts(Relaxation relaxation) noexcept nogil
