"""Every predicate that Genet reads: its plain meaning, and how to draw a call to it.

A drawer takes a `Picker` and returns the arguments. A meaning takes their values.
"""

import operator
from itertools import combinations, compress, pairwise
from math import sumprod

CATALOGUE = {}


def entry(name, draw, meaning, reifiable=False):
    CATALOGUE[name] = (draw, meaning)
    if reifiable:
        CATALOGUE[f"{name}_reif"] = (lambda p: [*draw(p), p.bool()], lambda *args: meaning(*args[:-1]) == args[-1])
        CATALOGUE[f"{name}_imp"] = (lambda p: [*draw(p), p.bool()], lambda *args: meaning(*args[:-1]) or not args[-1])


def div(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def power(base, exponent):
    if exponent >= 0:
        return base**exponent
    return div(1, base**-exponent) if base else None


def at(entries, index, first=1):
    return entries[index - first] if 0 <= index - first < len(entries) else None


def sized(draw, low=0, high=4):
    return lambda p: draw(p, p.number(low, high))


for name, compare in {"eq": operator.eq, "ne": operator.ne, "le": operator.le, "lt": operator.lt}.items():
    entry(f"int_{name}", lambda p: [p.int(), p.int()], compare, True)
    entry(f"bool_{name}", lambda p: [p.bool(), p.bool()], compare, True)
    if name != "lt":
        entry(
            f"int_lin_{name}",
            sized(lambda p, n: [p.numbers(n, -4, 4), p.ints(n), p.number(-6, 9)]),
            lambda a, xs, c, compare=compare: compare(sumprod(a, xs), c),
            True,
        )
entry(
    "bool_lin_eq", sized(lambda p, n: [p.numbers(n, -2, 3), p.bools(n), p.int()]), lambda a, xs, c: sumprod(a, xs) == c
)
entry("bool_lin_le", sized(lambda p, n: [p.numbers(n, -2, 3), p.bools(n), 1]), lambda a, xs, c: sumprod(a, xs) <= c)
entry("bool2int", lambda p: [p.bool(), p.int()], operator.eq)
entry("bool_not", lambda p: [p.bool(), p.bool()], operator.ne)
entry("bool_xor", lambda p: p.bools(3), lambda a, b, r: (a != b) == r)
entry("bool_and", lambda p: p.bools(3), lambda a, b, r: (a and b) == r)
entry("bool_or", lambda p: p.bools(3), lambda a, b, r: (a or b) == r)
entry("array_bool_and", sized(lambda p, n: [p.bools(n), p.bool()]), lambda xs, r: all(xs) == r)
entry("array_bool_or", sized(lambda p, n: [p.bools(n), p.bool()]), lambda xs, r: any(xs) == r)
entry("array_bool_xor", sized(lambda p, n: [p.bools(n)]), lambda xs: sum(xs) % 2 == 1, True)
entry("bool_clause", sized(lambda p, n: [p.bools(n), p.bools(p.number(0, 2))]), lambda a, b: any(a) or not all(b), True)

entry("int_plus", lambda p: p.ints(3), lambda a, b, c: a + b == c)
entry("int_times", lambda p: p.ints(3), lambda a, b, c: a * b == c)
entry("int_div", lambda p: p.ints(3), lambda a, b, c: b != 0 and div(a, b) == c)
entry("int_mod", lambda p: p.ints(3), lambda a, b, c: b != 0 and a - b * div(a, b) == c)
entry("int_pow", lambda p: p.ints(3), lambda a, b, c: power(a, max(-64 - b % 2, min(b, 64 + b % 2))) == c)
entry("int_abs", lambda p: p.ints(2), lambda a, b: abs(a) == b)
entry("int_max", lambda p: p.ints(3), lambda a, b, c: max(a, b) == c)
entry("int_min", lambda p: p.ints(3), lambda a, b, c: min(a, b) == c)
entry("array_int_maximum", sized(lambda p, n: [p.int(), p.ints(n)]), lambda m, xs: max(xs, default=None) == m)
entry("array_int_minimum", sized(lambda p, n: [p.int(), p.ints(n)]), lambda m, xs: min(xs, default=None) == m)
for name, draw in {
    "array_int_element": lambda p, n: [p.int(), p.numbers(3 * n, -2, 5), p.int()],
    "array_var_int_element": lambda p, n: [p.int(), p.ints(n), p.int()],
    "array_var_bool_element": lambda p, n: [p.int(), p.bools(n), p.bool()],
    "array_var_set_element": lambda p, n: [p.int(), [p.set() for _ in range(n)], p.set()],
}.items():
    entry(name, sized(draw), lambda i, entries, result: at(entries, i) == result)

entry("set_in", lambda p: [p.int(), p.set()], lambda x, s: x in s, True)
entry("set_card", lambda p: [p.set(), p.int()], lambda s, n: len(s) == n)
for name, compare in {"eq": operator.eq, "ne": operator.ne, "subset": operator.le, "superset": operator.ge}.items():
    entry(f"set_{name}", lambda p: [p.set(), p.set()], compare, True)
entry("set_le", lambda p: [p.set(), p.set()], lambda a, b: sorted(a) <= sorted(b), True)
entry("set_lt", lambda p: [p.set(), p.set()], lambda a, b: sorted(a) < sorted(b), True)
for name, join in {
    "union": operator.or_,
    "intersect": operator.and_,
    "diff": operator.sub,
    "symdiff": operator.xor,
}.items():
    entry(f"set_{name}", lambda p: [p.set(), p.set(), p.set()], lambda a, b, c, join=join: join(a, b) == c)


def all_different(xs, excepted):
    return all(a != b or a in excepted for a, b in combinations(xs, 2))


def subcircuit(xs, first):
    after = dict(enumerate(xs, first))
    visited = {node for node in after if after[node] != node}
    tour, node = set(), min(visited, default=None)
    while node in visited and node not in tour:
        tour.add(node)
        node = after[node]
    return sorted(xs) == sorted(after) and tour == visited


def circuit(xs, first):
    return subcircuit(xs, first) and all(x != node for node, x in enumerate(xs, first))


def inverse(f, f_first, g, g_first):
    return all(at(g, x, g_first) == i for i, x in enumerate(f, f_first))


def table(xs, tuples):
    return any(tuples[start : start + len(xs)] == xs for start in range(0, len(tuples), len(xs)))


def regular(word, first, symbols, transitions, state, accepting):
    for symbol in word:
        if state == 0 or not first <= symbol < first + symbols:
            return False
        state = transitions[(state - 1) * symbols + symbol - first]
    return state != 0 and state in accepting


def loads(xs, weights, values, totals):
    return totals == [sumprod(weights, [x == value for x in xs]) for value in values]


def usage(starts, durations, demands, time):
    return sumprod(demands, [s <= time < s + d for s, d in zip(starts, durations, strict=True)])


def cumulative(starts, durations, demands, capacity):
    return min(durations + demands + [capacity]) >= 0 and all(
        usage(starts, durations, demands, t) <= capacity for t in starts
    )


def apart(origins, sizes, i, j):
    return origins[i] + sizes[i] <= origins[j] or origins[j] + sizes[j] <= origins[i]


def disjunctive(starts, durations, present):
    pairs = combinations([i for i, here in enumerate(present) if here], 2)
    return min(durations) >= 0 and all(apart(starts, durations, i, j) for i, j in pairs)


def diffn(x, y, dx, dy):
    return all(apart(x, dx, i, j) or apart(y, dy, i, j) for i, j in combinations(range(len(x)), 2))


def connected(tails, heads, nodes, edges):
    chosen, links = (
        {n for n, is_in in enumerate(nodes, 1) if is_in},
        list(compress(zip(tails, heads, strict=True), edges)),
    )
    piece = set(sorted(chosen)[:1])
    for _ in nodes:
        piece |= {end for link in links if piece.intersection(link) for end in link}
    return bool(chosen) and piece == chosen and all(chosen.issuperset(link) for link in links)


def draw_graph(p):
    nodes, edges = p.number(1, 5), p.number(0, 7)
    return [p.numbers(edges, 1, nodes), p.numbers(edges, 1, nodes), p.bools(nodes), p.bools(edges)]


def element_2d(i, first_row, j, first_column, columns, entries, result):
    rows = [entries[start : start + columns] for start in range(0, len(entries), columns)]
    return at(at(rows, i, first_row) or [], j, first_column) == result


def if_then_else(conditions, branches, result):
    return next((branch for holds, branch in zip(conditions, branches, strict=True) if holds), result) == result


def precede(chain, xs):
    return all(t not in xs or s in xs[: xs.index(t)] for s, t in pairwise(chain))


def draw_2d(p):
    entries = p.ints(6) if p.number(0, 1) else p.numbers(6, -1, 4)
    return [p.int(), p.number(0, 1), p.int(), p.number(0, 1), p.number(2, 3), entries, p.int()]


def draw_regular(p, n):
    return [p.ints(n), p.number(0, 1), 3, p.numbers(9, 0, 3), p.number(1, 3), p.constant_set()]


def draw_loads(p, n):
    bins = p.number(0, 3)
    return [p.ints(n), p.numbers(n, 0, 2), p.numbers(bins, 0, 3), p.ints(bins)]


entry(
    "genet_all_different",
    sized(lambda p, n: [p.ints(n), p.constant_set() if p.number(0, 2) == 0 else frozenset()], 0, 5),
    all_different,
)
entry("genet_circuit", sized(lambda p, n: [p.ints(n), p.number(0, 1)], 0, 5), circuit)
entry("genet_subcircuit", sized(lambda p, n: [p.ints(n), p.number(0, 1)], 0, 5), subcircuit)
entry("genet_inverse", sized(lambda p, n: [p.ints(n), p.number(0, 1), p.ints(n), p.number(0, 1)], 0, 3), inverse)
entry("genet_table", sized(lambda p, n: [p.ints(n), p.numbers(n * p.number(0, 12), 0, 3)], 1), table)
entry("genet_regular", sized(draw_regular), regular)
entry("genet_connected", draw_graph, connected)
entry("genet_loads", sized(draw_loads), loads)
entry("genet_count", sized(lambda p, n: [p.ints(n), p.int(), p.int()]), lambda xs, x, n: xs.count(x) == n)
entry("genet_nvalue", sized(lambda p, n: [p.ints(n), p.int()]), lambda xs, n: len(set(xs)) == n)
entry("genet_cumulative", sized(lambda p, n: [p.ints(n), p.sizes(n), p.sizes(n), p.size(4)], 1), cumulative)
entry(
    "genet_disjunctive",
    sized(lambda p, n: [p.ints(n), p.sizes(n), [p.number(0, 2) > 0 or p.bool() for _ in range(n)]], 1),
    disjunctive,
)
entry("genet_diffn", sized(lambda p, n: [p.ints(n), p.ints(n), p.sizes(n), p.sizes(n)], 0, 3), diffn)
entry(
    "genet_element",
    sized(lambda p, n: [p.int(), p.number(-1, 2), p.ints(n), p.int()]),
    lambda i, first, xs, r: at(xs, i, first) == r,
)
entry("genet_element_2d", draw_2d, element_2d)
entry("genet_if_then_else", sized(lambda p, n: [p.bools(n), p.ints(n), p.int()]), if_then_else)
entry(
    "genet_lex",
    sized(lambda p, n: [p.ints(n), p.ints(p.number(0, 3)), p.number(0, 1) == 1, p.bool()]),
    lambda x, y, strict, holds: (x < y if strict else x <= y) == holds,
)
entry(
    "genet_increasing",
    sized(lambda p, n: [p.ints(n), p.number(0, 1) == 1, p.bool()]),
    lambda xs, strict, holds: all(a + strict <= b for a, b in pairwise(xs)) == holds,
)
entry(
    "genet_precede",
    sized(lambda p, n: [[[1, 2, 3, 4, 5], [2, 0], [0, 1, 3], []][p.number(0, 3)], p.ints(n), p.bool()]),
    lambda chain, xs, holds: precede(chain, xs) == holds,
)
