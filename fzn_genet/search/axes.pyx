"""Cuts the model's arrays along the index sets that they share, which tell the things that the model is about."""
from libcpp.algorithm cimport sort
from libcpp.map cimport map
from libcpp.pair cimport pair

from fzn_genet.core.types cimport NONE, Value
from fzn_genet.model.model cimport Grid

cdef size_t MOST_AXES = 6

ctypedef pair[pair[Value, Value], int] Name  # the indices, and how often the same array has had them before

cdef struct Column:
    int group, stride
    const Var* first


cdef void find_axes(Model model, vector[char]& is_wanted, vector[Axis]& axes) noexcept nogil:
    cdef map[Name, vector[Column]] columns
    cdef Name name
    for k in range(model.grids.size()):
        grid = &model.grids[k]
        for dimension in range(grid.indices.size()):
            name = Name(pair[Value, Value](grid.indices[dimension].low, grid.indices[dimension].high), 0)
            for earlier in grid.indices.data()[:dimension]:
                name.second += earlier.low == name.first.first and earlier.high == name.first.second
            if extent(grid, dimension) > 1:
                add_columns(grid, dimension, is_wanted, columns[name])
    for entry in columns:
        if not entry.second.empty():
            axes.push_back(make_axis(entry.first.first.second - entry.first.first.first + 1, entry.second))
    sort(axes.begin(), axes.end(), is_larger)
    axes.resize(min(axes.size(), MOST_AXES))


cdef inline int extent(const Grid* grid, int dimension) noexcept nogil:
    return grid.indices[dimension].high - grid.indices[dimension].low + 1


cdef int stride_of(const Grid* grid, int dimension) noexcept nogil:
    cdef int stride = 1
    for later in range(dimension + 1, grid.indices.size()):
        stride *= extent(grid, later)
    return stride


cdef void add_columns(const Grid* grid, int dimension, vector[char]& is_wanted, vector[Column]& columns) noexcept nogil:
    """They are grouped by the array's longest other index."""
    cdef int count = extent(grid, dimension), stride = stride_of(grid, dimension), across = NONE, group, wanted
    for other in range(grid.indices.size()):
        if other != dimension and (across == NONE or extent(grid, other) > extent(grid, across)):
            across = other
    for first in range(grid.cells.size()):
        wanted = 0
        for index in range(0 if first // stride % count else count):
            wanted += is_wanted[grid.cells[first + index * stride]]
        if wanted:
            group = 0 if across == NONE else first // stride_of(grid, across) % extent(grid, across)
            columns.push_back(Column(group, stride, grid.cells.const_data() + first))


cdef Axis make_axis(int count, vector[Column]& columns) noexcept nogil:
    cdef Axis axis
    axis.count, axis.width = count, columns.size()
    sort(columns.begin(), columns.end(), comes_first)
    for k in range(columns.size() + 1):
        if k == 0 or k == columns.size() or columns[k].group != columns[k - 1].group:
            axis.groups.push_back(k)
    for index in range(count):
        for column in columns:
            axis.cells.push_back(column.first[index * column.stride])
    return axis


cdef bint comes_first(Column a, Column b) noexcept nogil:
    return a.group < b.group


cdef bint is_larger(const Axis& a, const Axis& b) noexcept nogil:
    return a.cells.size() > b.cells.size()
