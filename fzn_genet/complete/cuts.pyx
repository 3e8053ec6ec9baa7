"""Gomory's mixed-integer cuts. They hold only within the present bounds and only roughly, which will do for LNS."""
from libc.math cimport fabs, floor
from libcpp.vector cimport vector

from fzn_genet.complete.relaxation cimport Candidate
from fzn_genet.complete.simplex cimport Entry, Simplex
from fzn_genet.core.types cimport NONE

cdef int MOST_CUTS = 200  # at a time
cdef size_t LONGEST = 120
cdef double LEAST_FRACTION = 0.005, NEGLIGIBLE = 1e-7


cdef bint add_cuts(Relaxation relaxation) noexcept nogil:
    """One for each fractional choice in the basis. Returns whether there was any."""
    cdef vector[double] sums
    cdef size_t before = relaxation.waiting.size()
    cdef int first = relaxation.random.below(relaxation.simplex.rows)
    sums.resize(relaxation.simplex.columns)
    for k in range(relaxation.simplex.rows):
        place = (first + k) % relaxation.simplex.rows
        index = relaxation.simplex.basis[place]
        variable = relaxation.simplex.variables[index]
        fraction = variable.value - floor(variable.value)
        if is_whole(relaxation, index) and variable.high - variable.low <= 64:
            if LEAST_FRACTION < fraction < 1 - LEAST_FRACTION and relaxation.waiting.size() < before + MOST_CUTS:
                relaxation.simplex.read_row(place, 1)
                keep_cut(relaxation, sums, derive_cut(relaxation, fraction, sums))
    relaxation.is_solved = relaxation.is_solved and relaxation.waiting.size() == before
    return not relaxation.is_solved


cdef inline bint is_whole(Relaxation relaxation, int index) noexcept nogil:
    return index < relaxation.simplex.columns and relaxation.program.columns[relaxation.focused[index]].var != NONE


cdef double derive_cut(Relaxation relaxation, double fraction, vector[double]& sums) noexcept nogil:
    """From the tableau's row: the weighted distances of the others from their bounds add up to 1 or more.

    Leaves the columns' coefficients in `sums`, and returns the least value of their sum.
    """
    cdef double least = 1, way, entry, weight
    for index in relaxation.simplex.touched:
        variable = &relaxation.simplex.variables[index]
        if variable.place != NONE or variable.low == variable.high:
            continue
        way = 1 if variable.value == variable.low else -1
        entry = way * relaxation.simplex.pivot_row[index]
        if is_whole(relaxation, index):
            entry -= floor(entry)
            entry -= entry > fraction
        weight = way * (entry / fraction if entry > 0 else -entry / (1 - fraction))
        if fabs(weight) > 1e-11:
            least += weight * variable.value
            spread(relaxation.simplex, index, weight, sums)
    return least


cdef void spread(Simplex simplex, int index, double weight, vector[double]& sums) noexcept nogil:
    if index < simplex.columns:
        sums[index] += weight
        return
    row = &simplex.by_row[index - simplex.columns]
    for entry in row.data()[:row.size() - 1]:
        sums[entry.index] -= weight * entry.value
    simplex.work += row.size()


cdef void keep_cut(Relaxation relaxation, vector[double]& sums, double least) noexcept nogil:
    cdef size_t first = relaxation.entries.size()
    cdef double largest = 1e-9, most = 0
    for weight in sums:
        largest = max(largest, fabs(weight))
    for index in range(sums.size()):
        weight, sums[index], variable = sums[index] / largest, 0, &relaxation.simplex.variables[index]
        top = weight * (variable.high if weight > 0 else variable.low)
        if fabs(weight) > NEGLIGIBLE:
            relaxation.entries.push_back(Entry(index, weight))
            most += top
        else:
            least -= top * largest
    relaxation.simplex.work += sums.size()
    count = relaxation.entries.size() - first
    if 0 < count <= LONGEST and least / largest < most:
        relaxation.waiting.push_back(Candidate(NONE, first, count, least / largest - 1e-7, most, 1))
    else:
        relaxation.entries.resize(first)
