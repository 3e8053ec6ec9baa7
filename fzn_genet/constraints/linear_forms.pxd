from fzn_genet.complete.program cimport LinearProgram
from fzn_genet.complete.solver cimport Solver
from fzn_genet.presolve.survey cimport Survey


cdef LinearProgram linearise(Solver solver, Survey survey)
