"""Which positions of a scope hold each value. Wide ranges are hashed, so memory follows the number of positions."""
from cython cimport final

from fzn_genet.core.bits cimport bit_length


cdef Tally tally_for(Network net, const Var* scope, int count):
    """An empty one."""
    cdef Tally tally = Tally()
    cdef Value high = net.model.high[scope[0]]
    tally.low = net.model.low[scope[0]]
    for var in scope[:count]:
        tally.low, high = min(tally.low, net.model.low[var]), max(high, net.model.high[var])
    tally.exact = high - tally.low < 16 * count + 1024
    tally.buckets.resize(high - tally.low + 1 if tally.exact else 4 << bit_length(count), Bucket(0, NONE))
    tally.holders.resize(count)
    return tally


@final
cdef class Tally:
    cdef Value count(self, Value value) noexcept nogil:
        cdef Bucket bucket = self.buckets[self.bucket(value)]
        cdef Value found = 0, position = bucket.first
        if self.exact:
            return bucket.count
        while position != NONE:
            found += self.holders[position].value == value
            position = self.holders[position].next
        return found

    cdef int holder(self, Value value) noexcept nogil:
        cdef Value position = self.buckets[self.bucket(value)].first
        while position != NONE and self.holders[position].value != value:
            position = self.holders[position].next
        return position

    cdef int random_holder(self, Network net, int bucket) noexcept nogil:
        cdef Value position = self.buckets[bucket].first
        for _ in range(net.random.below(min(self.buckets[bucket].count, 64))):
            position = self.holders[position].next
        return position

    cdef void enter(self, Network net, int position, Value value) noexcept nogil:
        cdef Bucket* bucket = &self.buckets[self.bucket(value)]
        cdef Holder* holder = &self.holders[position]
        net.store(&holder.value, value)
        net.store(&holder.next, bucket.first)
        net.store(&holder.previous, NONE)
        if bucket.first != NONE:
            net.store(&self.holders[bucket.first].previous, position)
        net.store(&bucket.first, position)
        net.store(&bucket.count, bucket.count + 1)
        net.work += 6

    cdef void leave(self, Network net, int position) noexcept nogil:
        cdef Holder holder = self.holders[position]
        cdef Bucket* bucket = &self.buckets[self.bucket(holder.value)]
        net.store(&bucket.first if holder.previous == NONE else &self.holders[holder.previous].next, holder.next)
        if holder.next != NONE:
            net.store(&self.holders[holder.next].previous, holder.previous)
        net.store(&bucket.count, bucket.count - 1)
