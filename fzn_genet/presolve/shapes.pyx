"""Gives flat arrays their rows and columns back, since newer MiniZincs no longer write those into FlatZinc.

A constraint along a column has cells that are a whole number of rows apart. Arrays of one size are taken to be alike.
"""
from libcpp.algorithm cimport sort
from libcpp.map cimport map
from libcpp.numeric cimport gcd
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, Interval, Var, absolute
from fzn_genet.model.model cimport Row

cdef int LONGEST_CHAIN = 3  # of definitions from a cell to the constraint

cdef struct Cell:
    int size, place  # of its array, which is 0 if it has none

ctypedef map[int, int] Votes  # how many cells the constraints have at each stride


cdef void infer_shapes(Model model) noexcept nogil:
    cdef vector[Cell] cells
    cdef map[int, Votes] votes
    cells.resize(0 if model.grids.empty() else model.low.size())
    for k in range(model.grids.size()):
        variables = &model.grids[k].cells
        for place in range(variables.size()):
            if not cells[variables[0][place]].size and not model.is_fixed(variables[0][place]):
                cells[variables[0][place]] = Cell(variables.size(), place)
    for sweep in range(0 if cells.empty() else LONGEST_CHAIN + 1):
        for index in range(model.rows.size()):
            if sweep < LONGEST_CHAIN:
                pass_on(model, &model.rows[index], cells)
            else:
                vote(model, &model.rows[index], cells, votes)
    for k in range(model.grids.size()):
        if model.grids[k].indices.size() == 1 and votes.count(model.grids[k].cells.size()):
            split(model.grids[k].indices, votes[model.grids[k].cells.size()])


cdef void pass_on(Model model, const Row* row, vector[Cell]& cells) noexcept nogil:
    """What is computed from one cell stands for that cell."""
    cdef Var output = row.result if row.defines == NONE else row.defines
    cdef Cell only = Cell(0, 0)
    if cells[output].size or model.is_fixed(output):
        return
    for var in model.scope(row)[:row.arity]:
        if only.size and cells[var].size and (cells[var].size != only.size or cells[var].place != only.place):
            return
        only = cells[var] if cells[var].size else only
    cells[output] = only


cdef void vote(Model model, const Row* row, vector[Cell]& cells, map[int, Votes]& votes) noexcept nogil:
    cdef Cell first = Cell(0, 0)
    cdef int stride = 0, count = 1
    for var in model.scope(row)[:row.arity]:
        first = first if first.size else cells[var]
        if first.size and cells[var].size == first.size and cells[var].place != first.place:
            stride, count = gcd(stride, <int>absolute(cells[var].place - first.place)), count + 1
    if count > 2 and stride > 1 and first.size % stride == 0:
        votes[first.size][stride] += count


cdef void split(vector[Interval]& indices, Votes& votes) noexcept nogil:
    """By the strides with the most votes, as far as each divides the next."""
    cdef int size = indices[0].high - indices[0].low + 1
    cdef vector[pair[int, int]] ranked
    cdef vector[int] strides
    cdef bint fits
    for entry in votes:
        ranked.push_back(pair[int, int](-entry.second, entry.first))
    sort(ranked.begin(), ranked.end())
    for rival in ranked:
        fits = -rival.first >= max(size, -ranked[0].first) // 8 and strides.size() < 2
        for stride in strides:
            fits = fits and max(stride, rival.second) % min(stride, rival.second) == 0
        if fits:
            strides.push_back(rival.second)
    strides.push_back(1)
    sort(strides.begin(), strides.end())
    indices.clear()
    while not strides.empty():
        indices.push_back(Interval(1, size // strides.back()))
        size = strides.back()
        strides.pop_back()
