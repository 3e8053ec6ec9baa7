"""Numbers words in the order that they are added. A node-based map spends most of the reading time on cache misses."""
from cython cimport final

cdef extern from * nogil:
    size_t hash_of "std::hash<std::string_view>{}"(string_view word)


@final
cdef class Names:
    def __init__(self):
        self.slots.resize(1024)

    cdef int find(self, string_view word) noexcept nogil:
        """NONE if it has not been added."""
        cdef uint32_t hash = hash_of(word)
        cdef size_t mask = self.slots.size() - 1, at = hash & mask
        while self.slots[at].number and (self.slots[at].hash != hash or self.words[self.slots[at].number - 1] != word):
            at = (at + 1) & mask
        return self.slots[at].number - 1

    cdef int add(self, string_view word) noexcept nogil:
        cdef vector[Slot] old
        if 2 * self.words.size() >= self.slots.size():
            old.swap(self.slots)
            self.slots.resize(4 * old.size())
            for slot in old:
                if slot.number:
                    place(self.slots, slot)
        self.words.push_back(word)
        place(self.slots, Slot(hash_of(word), self.words.size()))
        return self.words.size() - 1


cdef inline void place(vector[Slot]& slots, Slot slot) noexcept nogil:
    cdef size_t at = slot.hash & (slots.size() - 1)
    while slots[at].number:
        at = (at + 1) & (slots.size() - 1)
    slots[at] = slot
