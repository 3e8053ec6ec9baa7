"""The predicates of mzn_lib/genet_natives.mzn as rows."""
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from fzn_genet.core.types cimport NONE, UNBOUNDED, Interval, Value, Var, Wide
from fzn_genet.flatzinc.call cimport Call
from fzn_genet.model.model cimport FALSE, TRUE, Kind, Model


cdef void add_natives(Predicates table):
    table.add("genet_all_different", all_different, 2)
    table.add("genet_circuit", circuit, 2, Kind.CIRCUIT)
    table.add("genet_subcircuit", circuit, 2, Kind.SUBCIRCUIT)
    table.add("genet_inverse", inverse, 4)
    table.add("genet_table", tuples, 2)
    table.add("genet_regular", regular, 6)
    table.add("genet_loads", loads, 4)
    table.add("genet_count", count, 3)
    table.add("genet_nvalue", nvalue, 2)
    table.add("genet_cumulative", cumulative, 4)
    table.add("genet_disjunctive", disjunctive, 3)
    table.add("genet_diffn", diffn, 4)
    table.add("genet_connected", connected, 4)
    table.add("genet_if_then_else", if_then_else, 3)
    table.add("genet_lex", lex, 3, 0, True)
    table.add("genet_increasing", increasing, 2, 0, True)
    table.add("genet_precede", precede, 2, 0, True)
    table.add("genet_symmetry", symmetry, 1)


cdef int restrict_all(Call call, int position, Wide low, Wide high) except -1 nogil:
    call.variables(position, call.xs)
    for x in call.xs:
        call.model.restrict(x, low, high)
    return 0


cdef int require_nonnegative(Call call, int position) except -1 nogil:
    call.variables(position, call.xs)
    for x in call.xs:
        call.model.restrict(x, 0, call.model.high[x])
    return 0


cdef int all_different(Call call) except -1 nogil:
    call.put_variables(0)
    call.put_runs(1)
    call.model.close(Kind.ALL_DIFFERENT, TRUE)
    return 0


cdef int circuit(Call call) except -1 nogil:
    first = call.number(1)
    restrict_all(call, 0, first, <Wide>first + call.length(0) - 1)
    call.put_variables(0)
    call.model.close(<Kind>call.variant, TRUE, first)
    return 0


cdef int inverse(Call call) except -1 nogil:
    size, f_first, g_first = call.length(0), call.number(1), call.number(3)
    if size != call.length(2):
        call.model.infeasible = True
        return 0
    restrict_all(call, 0, g_first, <Wide>g_first + size - 1)
    restrict_all(call, 2, f_first, <Wide>f_first + size - 1)
    call.put_variables(0)
    call.put_variables(2)
    call.model.put_number(f_first)
    call.model.put_number(g_first)
    call.model.close(Kind.INVERSE, TRUE)
    return 0


cdef int tuples(Call call) except -1 nogil:
    if call.length(0) == 0:
        return 0
    if call.length(1) % call.put_variables(0):
        call.reject("the table is not made of whole tuples")
    call.model.close(Kind.TABLE, TRUE)
    return call.share_table(1)


cdef int regular(Call call) except -1 nogil:
    cdef vector[Interval] accepting
    cdef bint accepts
    first, symbols, start = call.number(1), call.number(2), call.number(4)
    call.values.clear()
    if not 0 < symbols <= call.numbers(3, call.values) or call.values.size() % symbols:
        call.reject("the transitions are not made of whole rows")
    cdef Value states = call.values.size() // symbols
    call.values.push_back(start)
    for state in call.values:
        if not 0 <= state <= states:
            call.reject("a state is out of range")
    call.runs(call.arguments[5], accepting)
    restrict_all(call, 0, first, <Wide>first + symbols - 1)
    call.put_variables(0)
    call.model.put_number(start)
    for state in range(1, states + 1):
        accepts = False
        for run in accepting:
            accepts |= run.low <= state <= run.high
        call.model.put_number(accepts)
        for symbol in range(symbols):
            call.model.put_number(call.values[(state - 1) * symbols + symbol])
    call.model.close(Kind.REGULAR, TRUE, first, symbols)
    return 0


cdef int loads(Call call) except -1 nogil:
    cdef unordered_map[Value, Var] load_of
    call.values.clear()
    if call.numbers(2, call.values) != call.variables(3, call.ys):
        call.reject("its arrays differ in length")
    for j in range(call.values.size()):
        if load_of.count(call.values[j]):
            call.model.relate(Kind.EQUAL, 1, call.ys[j], -1, load_of[call.values[j]], 0, TRUE)
            call.ys[j] = NONE
        else:
            load_of[call.values[j]] = call.ys[j]
    items = call.put_variables(0, call.numbers(1, call.model.numbers))
    for j in range(call.values.size()):
        if call.ys[j] != NONE:
            call.model.term(call.values[j], call.ys[j])
    call.model.close(Kind.LOADS, TRUE, 0, items)
    return 0


cdef int count(Call call) except -1 nogil:
    """A sum of equality tests: moving one item wakes one or two of them."""
    value, total = call.variable(1), call.variable(2)
    call.variables(0, call.xs)
    for i in range(call.xs.size()):
        call.model.term(1, call.xs[i])
        call.model.term(-1, value)
        call.xs[i] = call.model.define(Kind.EQUAL)
    for test in call.xs:
        call.model.term(1, test)
    call.model.term(-1, total)
    call.model.close(Kind.EQUAL, TRUE)
    return 0


cdef int nvalue(Call call) except -1 nogil:
    call.put_variables(0)
    call.model.close(Kind.NVALUE, call.variable(1))
    return 0


cdef int put_columns(Call call, int columns) except -1 nogil:
    for position in range(columns):
        call.put_variables(position, call.length(0))
    return call.length(0)


cdef int cumulative(Call call) except -1 nogil:
    require_nonnegative(call, 1)
    require_nonnegative(call, 2)
    tasks = put_columns(call, 3)
    call.model.put(call.variable(3))
    call.model.close(Kind.CUMULATIVE, TRUE, 0, tasks)
    return 0


cdef int disjunctive(Call call) except -1 nogil:
    require_nonnegative(call, 1)
    call.booleans(2, call.xs)
    call.model.close(Kind.DISJUNCTIVE, TRUE, 0, put_columns(call, 3))
    return 0


cdef int connected(Call call) except -1 nogil:
    """That there is a node, and that an edge has its ends, are rows of their own."""
    cdef vector[Var] nodes, edges
    cdef vector[Value] tails, heads
    call.numbers(0, tails)
    call.numbers(1, heads)
    call.booleans(2, nodes)
    call.booleans(3, edges)
    if not tails.size() == heads.size() == edges.size():
        call.reject("the arrays of edges differ in length")
    for end in range(2 * edges.size()):
        node = heads[end // 2] if end % 2 else tails[end // 2]
        if not 1 <= node <= <Value>nodes.size():
            call.reject("an edge ends at no node")
        call.model.relate(Kind.AT_MOST, 1, edges[end // 2], -1, nodes[node - 1], 0, TRUE)
    for var in nodes:
        call.model.term(-1, var)
    call.model.close(Kind.AT_MOST, TRUE, -1)
    call.put_variables(2)
    call.put_variables(3)
    for edge in range(edges.size()):
        call.model.put_number(tails[edge] - 1)
        call.model.put_number(heads[edge] - 1)
    call.model.close(Kind.CONNECTED, TRUE, 0, nodes.size())
    return 0


cdef int diffn(Call call) except -1 nogil:
    call.model.close(Kind.DIFFN, TRUE, 0, put_columns(call, 4))
    return 0


cdef int if_then_else(Call call) except -1 nogil:
    """Nested two-way elements. If no condition holds, the result is free."""
    cdef int branches = call.booleans(0, call.xs)
    if call.variables(1, call.ys) != branches:
        call.reject("its arrays differ in length")
    cdef Var result = call.variable(2), otherwise = result
    if branches and call.model.is_true(call.xs.back()):
        branches, otherwise = branches - 1, call.ys.back()
    for i in range(branches - 1, -1, -1):
        call.model.put(call.xs[i])
        call.model.put(otherwise)
        call.model.put(call.ys[i])
        otherwise = call.model.define(Kind.ELEMENT)
    call.model.relate(Kind.EQUAL, 1, otherwise, -1, result, 0, TRUE)
    return 0


cdef Var at_most(Model model, Var x, Var y, Value offset) noexcept nogil:
    """A Boolean for x <= y + offset."""
    model.term(1, x)
    model.term(-1, y)
    return model.define(Kind.AT_MOST, offset)


cdef int lex(Call call) except -1 nogil:
    """From the back: x comes first if x[i] < y[i], or if x[i] <= y[i] and the rest of it comes first."""
    cdef int x_length = call.variables(0, call.xs), y_length = call.variables(1, call.ys)
    cdef Var rest = TRUE if x_length + call.number(2) <= y_length else FALSE
    for i in range(min(x_length, y_length) - 1, -1, -1):
        below, up_to = at_most(call.model, call.xs[i], call.ys[i], -1), at_most(call.model, call.xs[i], call.ys[i], 0)
        call.model.term(-1, below)
        call.model.term(-1, rest)
        call.model.term(-1, call.model.define(Kind.AT_MOST, -1))
        call.model.term(-1, up_to)
        rest = call.model.define(Kind.AT_MOST, -2)
    call.model.relate(Kind.EQUAL, 1, rest, -1, call.truth, 0, TRUE)
    return 0


cdef int increasing(Call call) except -1 nogil:
    call.ys.clear()
    for i in range(1, call.variables(0, call.xs)):
        call.ys.push_back(at_most(call.model, call.xs[i - 1], call.xs[i], -call.number(1)))
    call.model.conjoin(call.ys, call.truth)
    return 0


cdef int precede(Call call) except -1 nogil:
    """No value's rank in the chain is more than one above the highest rank before it."""
    cdef Var highest = FALSE
    call.values.clear()
    call.ys.clear()
    call.numbers(0, call.values)
    call.variables(1, call.xs)
    for x in call.xs:
        rank = rank_of(call.model, x, call.values)
        call.ys.push_back(at_most(call.model, rank, highest, 1))
        call.model.put(rank)
        call.model.put(highest)
        highest = call.model.define(Kind.MAXIMUM)
    call.model.conjoin(call.ys, call.truth)
    return 0


cdef Var rank_of(Model model, Var x, vector[Value]& chain) noexcept nogil:
    """The position of x in the chain, from 1; at most 0 if it is not there."""
    cdef vector[Var] tests
    cdef bint consecutive = not chain.empty() and model.high[x] <= chain.back()
    for k in range(1, chain.size()):
        consecutive &= <Wide>chain[k] == <Wide>chain[k - 1] + 1
    rank = model.new_variable(-UNBOUNDED if consecutive else 0, chain.size())
    if consecutive:
        model.relate(Kind.EQUAL, 1, x, -1, rank, chain[0] - 1, TRUE).defines = rank
        return rank
    for value in chain:
        tests.push_back(model.equals(x, value))
    for k in range(tests.size()):
        model.term(k + 1, tests[k])
    model.term(-1, rank)
    model.close(Kind.EQUAL, TRUE).defines = rank
    return rank


cdef int symmetry(Call call) except -1 nogil:
    if call.model.symmetry == NONE:
        call.model.symmetry = call.model.new_variable(0, 1)
    call.model.relate(Kind.AT_MOST, 1, call.model.symmetry, -1, call.boolean(0), 0, TRUE)
    return 0
