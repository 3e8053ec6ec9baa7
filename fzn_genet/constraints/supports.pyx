"""For each value in each column of a table, the tuples that have it, as a sparse bit set."""
from cython cimport final
from libcpp.algorithm cimport lower_bound, sort
from libcpp.pair cimport pair

from fzn_genet.core.bits cimport bit
from fzn_genet.core.types cimport NONE


@final
cdef class Supports:
    cdef int label(self, int column, Value value) noexcept nogil:
        cdef int first = self.first_label[column], last = self.first_label[column + 1], found
        if first < last and 0 <= value - self.values[first] < last - first:
            if self.values[first + value - self.values[first]] == value:
                return first + value - self.values[first]
        found = lower_bound(self.values.begin() + first, self.values.begin() + last, value) - self.values.begin()
        return found if found < last and self.values[found] == value else NONE


cdef Supports supports_of(const Value* tuples, int size, int arity):
    cdef Supports supports = Supports()
    cdef vector[pair[Value, int]] column
    supports.tuples.assign(tuples, tuples + size)
    supports.arity, supports.count, supports.words = arity, size // arity, (size // arity + 63) // 64
    with nogil:
        for position in range(arity):
            supports.first_label.push_back(supports.values.size())
            column.clear()
            for index in range(supports.count):
                column.push_back(pair[Value, int](tuples[index * arity + position], index))
            sort(column.begin(), column.end())
            for k in range(column.size()):
                add_support(
                    supports, column[k].first, column[k].second, k == 0 or column[k].first != column[k - 1].first
                )
        supports.first_label.push_back(supports.values.size())
        supports.first_word.push_back(supports.rows.size())
    return supports


cdef void add_support(Supports supports, Value value, int index, bint is_new) noexcept nogil:
    if is_new:
        supports.values.push_back(value)
        supports.first_word.push_back(supports.rows.size())
    if is_new or supports.rows.back().index != index >> 6:
        supports.rows.push_back(Word(0, index >> 6))
    cdef Word* word = &supports.rows.back()
    word.bits |= bit(index)


cdef Supports shared_supports(dict shared, const Value* tuples, int size, int arity):
    key = (<size_t>tuples, size, arity)
    if key not in shared:
        shared[key] = supports_of(tuples, size, arity)
    return shared[key]
