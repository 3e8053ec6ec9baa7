from fzn_genet.core.random cimport Random


cdef class Search:
    cdef Random random
    cdef readonly bint exhausted, refuted
