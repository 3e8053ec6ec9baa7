from fzn_genet.flatzinc.call cimport Predicates

cdef void add_sets(Predicates table)
