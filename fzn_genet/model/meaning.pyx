"""What each kind of row means, computed from scratch, and the solution checker built on that."""
from libcpp.algorithm cimport sort, unique
from libcpp.pair cimport pair
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport UNBOUNDED, Var, magnitude, saturate
from fzn_genet.model.domains cimport runs_contain
from fzn_genet.model.model cimport Assignment, entry_count, index_count, is_linear


def find_fault(Model model, Assignment assignment):
    """None for a solution; otherwise the first thing that is wrong with it."""
    cdef const Value* values = assignment.values.data()
    cdef size_t var = 0, index = 0
    with nogil:
        while var < model.low.size() and model.contains(var, values[var]):
            var += 1
        while var == model.low.size() and index < model.rows.size() and holds(model, &model.rows[index], values):
            index += 1
    if var < model.low.size():
        return f"variable {var} is outside its domain"
    if index < model.rows.size():
        return f"the constraint on line {model.rows[index].line} does not hold"
    return None


cdef bint holds(Model model, const Row* row, const Value* values) noexcept nogil:
    cdef Wide result
    return row.kind == Kind.DROPPED or evaluate(model, row, values, &result) and result == values[row.result]


cdef bint evaluate(Model model, const Row* row, const Value* values, Wide* result) noexcept nogil:
    """Computes the row's result. False where it is undefined."""
    cdef const Var* scope = model.scope(row)
    cdef const Value* data = model.data(row)
    cdef Wide total = 0
    cdef vector[Value] xs
    if is_linear(row):
        for i in range(row.arity):
            total += <Wide>data[i] * values[scope[i]]
        result[0] = total <= row.constant if row.kind == Kind.AT_MOST else total == row.constant
    elif row.kind == Kind.MEMBER:
        result[0] = runs_contain(data, row.size, values[scope[0]])
    elif Kind.PRODUCT <= row.kind <= Kind.ABSOLUTE:
        return calculate(row.kind, values[scope[0]], values[scope[row.arity - 1]], result)
    elif row.kind == Kind.LOOKUP or row.kind == Kind.ELEMENT:
        total = <Wide>row.width * values[scope[0]] + values[scope[1]] if row.width else values[scope[0]]
        total -= row.constant
        if not 0 <= total < entry_count(row):
            return False
        result[0] = data[<int>total] if row.kind == Kind.LOOKUP else values[scope[index_count(row) + <int>total]]
    elif row.kind == Kind.MAXIMUM or row.kind == Kind.MINIMUM:
        for i in range(row.arity):
            if i == 0 or (values[scope[i]] > total) == (row.kind == Kind.MAXIMUM):
                total = values[scope[i]]
        result[0] = total
        return row.arity > 0
    else:
        for i in range(row.arity):
            xs.push_back(values[scope[i]])
        result[0] = aggregate(row, xs, data)
    return True


cdef bint calculate(Kind kind, Value x, Value y, Wide* result) noexcept nogil:
    """Division truncates, and a remainder has the sign of its dividend, as in C."""
    if kind == Kind.PRODUCT:
        result[0] = <Wide>x * y
    elif kind == Kind.ABSOLUTE:
        result[0] = magnitude(x)
    elif kind == Kind.POWER:
        if x == 0 and y < 0:
            return False
        result[0] = power(x, y)
    elif y == 0:
        return False
    else:
        result[0] = x // y if kind == Kind.QUOTIENT else x % y
    return True


cdef Wide power(Value base, Value exponent) noexcept nogil:
    """A result past 64 bits keeps its sign and stays past them. A negative exponent gives 1 div the power."""
    cdef Wide size = 1
    if magnitude(base) > 1 and exponent < 0 or base == 0 and exponent > 0:
        return 0
    for _ in range(min(exponent, 64)):
        if size <= UNBOUNDED:
            size *= magnitude(base)
    return -size if base < 0 and exponent % 2 else size


cdef Value aggregate(const Row* row, vector[Value]& xs, const Value* data) noexcept nogil:
    cdef Value odd = 0
    if row.kind == Kind.PARITY:
        for x in xs:
            odd ^= x
        return odd
    if row.kind == Kind.NVALUE:
        sort(xs.begin(), xs.end())
        return unique(xs.begin(), xs.end()) - xs.begin()
    if row.kind == Kind.ALL_DIFFERENT:
        return all_different(xs, data, row.size)
    if row.kind == Kind.CIRCUIT or row.kind == Kind.SUBCIRCUIT:
        return one_cycle(xs, row.constant, row.kind == Kind.SUBCIRCUIT)
    if row.kind == Kind.INVERSE:
        return inverse(xs.data(), xs.data() + row.arity // 2, row.arity // 2, data[0], data[1])
    if row.kind == Kind.TABLE:
        return in_table(xs, data, row.size)
    if row.kind == Kind.REGULAR:
        return accepted(xs, data, row.constant, row.width)
    if row.kind == Kind.LOADS:
        return loads_match(xs, data, row.width)
    if row.kind == Kind.CUMULATIVE:
        return within_capacity(xs.data(), row.width)
    if row.kind == Kind.DISJUNCTIVE:
        return in_sequence(xs.data(), row.width)
    if row.kind == Kind.CONNECTED:
        return in_one_piece(xs, data, row.width)
    return apart(xs.data(), row.width)


cdef bint all_different(vector[Value]& xs, const Value* exceptions, int size) noexcept nogil:
    sort(xs.begin(), xs.end())
    for i in range(1, xs.size()):
        if xs[i] == xs[i - 1] and not runs_contain(exceptions, size, xs[i]):
            return False
    return True


cdef bint one_cycle(vector[Value]& successors, Value first, bint may_skip) noexcept nogil:
    cdef Value visited = 0, start = 0, node
    for i in range(successors.size()):
        if not first <= successors[i] < first + <Value>successors.size():
            return False
        if successors[i] - first != i:
            visited, start = visited + 1, i
        elif not may_skip:
            return False
    node = start
    for step in range(1, visited + 1):
        node = successors[node] - first
        if (node == start) != (step == visited):
            return False
    return True


cdef bint inverse(const Value* f, const Value* g, int count, Value f_first, Value g_first) noexcept nogil:
    for i in range(count):
        if not g_first <= f[i] < g_first + count or g[f[i] - g_first] != f_first + i:
            return False
    return True


cdef bint in_table(vector[Value]& xs, const Value* tuples, int size) noexcept nogil:
    cdef size_t matched
    for index in range(size // xs.size()):
        matched = 0
        while matched < xs.size() and tuples[index * xs.size() + matched] == xs[matched]:
            matched += 1
        if matched == xs.size():
            return True
    return False


cdef bint accepted(vector[Value]& word, const Value* data, Value first, int symbols) noexcept nogil:
    cdef Value state = data[0]
    for symbol in word:
        if state == 0 or not first <= symbol < first + symbols:
            return False
        state = data[1 + (state - 1) * (symbols + 1) + 1 + symbol - first]
    return state != 0 and data[1 + (state - 1) * (symbols + 1)]


cdef bint loads_match(vector[Value]& xs, const Value* data, int items) noexcept nogil:
    cdef unordered_map[Value, Wide] loads
    for i in range(items):
        loads[xs[i]] += data[i]
    for j in range(items, xs.size()):
        if loads[data[j]] != xs[j]:
            return False
    return True


cdef bint within_capacity(const Value* xs, int count) noexcept nogil:
    cdef const Value* durations = xs + count
    cdef const Value* demands = xs + 2 * count
    cdef vector[pair[Value, Value]] events  # at one time, ends sort before starts
    cdef Wide usage = 0
    for i in range(count):
        if durations[i] > 0:
            events.push_back(pair[Value, Value](xs[i], demands[i]))
            events.push_back(pair[Value, Value](saturate(<Wide>xs[i] + durations[i]), -demands[i]))
    sort(events.begin(), events.end())
    for event in events:
        usage += event.second
        if usage > xs[3 * count]:
            return False
    return count == 0 or xs[3 * count] >= 0


cdef bint in_sequence(const Value* xs, int count) noexcept nogil:
    cdef vector[pair[Value, Value]] tasks
    for i in range(count):
        if xs[2 * count + i]:
            tasks.push_back(pair[Value, Value](xs[i], xs[count + i]))
    sort(tasks.begin(), tasks.end())
    for k in range(1, tasks.size()):
        if <Wide>tasks[k - 1].first + tasks[k - 1].second > tasks[k].first:
            return False
    return True


cdef bint apart(const Value* xs, int count) noexcept nogil:
    for i in range(count):
        for j in range(i):
            if overlap(xs, xs + 2 * count, i, j) and overlap(xs + count, xs + 3 * count, i, j):
                return False
    return True


cdef inline bint overlap(const Value* origins, const Value* sizes, int i, int j) noexcept nogil:
    return <Wide>origins[i] + sizes[i] > origins[j] and <Wide>origins[j] + sizes[j] > origins[i]


cdef bint in_one_piece(vector[Value]& xs, const Value* ends, int count) noexcept nogil:
    cdef vector[vector[int]] neighbours
    cdef vector[int] reached
    cdef int pieces = 0
    neighbours.resize(count)
    for end in range(2 * (xs.size() - count)):
        if xs[count + end // 2]:
            neighbours[ends[end]].push_back(ends[end ^ 1])
    for start in range(count):
        pieces += xs[start]
        reached.assign(1, start)
        while not reached.empty():
            node = reached.back()
            reached.pop_back()
            if xs[node]:
                xs[node] = 0
                reached.insert(reached.end(), neighbours[node].begin(), neighbours[node].end())
    return pieces <= 1
