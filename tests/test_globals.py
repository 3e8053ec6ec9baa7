"""Through the real MiniZinc, each global has the solutions that Gecode finds with the standard decomposition."""

import json

import pytest
from commands import flatten, minizinc

DECLARATIONS = {
    "x": "array[1..4] of var 0..3",
    "p": "array[0..3] of var 0..3",
    "q": "array[0..3] of var 0..3",
    "y": "array[1..3] of var 1..3",
    "d": "array[1..3] of var 0..2",
    "o": "array[1..3] of var opt 1..3",
    "bs": "array[1..4] of var bool",
    "es": "array[1..5] of var bool",
    "ss": "array[1..3] of var set of 1..2",
    "n": "var 0..4",
    "b": "var bool",
}
NATIVE = [
    "all_different(x)",
    "alldifferent_except_0(x)",
    "alldifferent_except(x, {1, 2})",
    "circuit(p)",
    "subcircuit(p)",
    "inverse(p, q)",
    "table(y, [|1, 2, 3|3, 2, 1|2, 2, 2|])",
    "regular(y, 2, 3, [|1, 2, 0|1, 0, 2|], 1, {2})",
    "regular(x, 2, 0..2, array2d(1..2, 0..2, [1, 2, 0, 1, 0, 2]), 1, {1})",
    "global_cardinality(x, [1, 2, 3], d)",
    "global_cardinality(x, [1, 2], [1, 0], [2, 1])",
    "global_cardinality_closed(x, [1, 2, 3], d)",
    "count(x, y[1], n)",
    "nvalue(n, x)",
    "bin_packing(3, y, [2, 1, 2])",
    "bin_packing_capa([3, 2, 2], y, [2, 1, 2])",
    "bin_packing_load(d, y, [1, 1, 2])",
    "cumulative(y, d, [1, 2, 1], 3)",
    "cumulative(o, [2, 1, 2], [1, 2, 1], 2)",
    "disjunctive(y, d)",
    "disjunctive_strict(y, d)",
    "disjunctive(o, [1, 2, 1])",
    "diffn(y, d, [2, 1, 2], [1, 2, 1])",
    "connected([1, 2, 3], [2, 3, 1], bs[1..3], [b, bs[4], false])",
    "reachable([0, 1, 2, 0, 3], [1, 2, 0, 3, 3], n, array1d(0..3, bs), es)",
    "reachable(4, 5, [1, 2, 3, 1, 2], [2, 3, 1, 4, 1], n, bs, es)",
    "dtree([0, 1, 2, 0, 3], [1, 2, 0, 3, 3], n, array1d(0..3, bs), es)",
    "tree(4, 5, [1, 2, 3, 1, 2], [2, 3, 1, 4, 1], n, bs, es)",
    "path(4, 5, [1, 2, 3, 1, 2], [2, 3, 1, 4, 4], n, y[1], bs, es)",
    "steiner(4, 5, [1, 2, 3, 1, 2], [2, 3, 1, 4, 4], [1, 2, 1, 3, 1], bs, es, n)",
    "p[n] = y[1]",
    "array2d(0..1, 2..3, x)[d[1], y[1]] = n",
    "n = if b then y[1] elseif y[2] > 1 then 0 else y[3] endif",
    "lex_less(y, d)",
    "lex_lesseq(bs[1..2], bs[3..4])",
    "increasing(x)",
    "strictly_increasing(y)",
    "value_precede(2, 1, x)",
    "value_precede_chain([3, 0, 1], x)",
    "seq_precede_chain(x)",
]
OTHERS = [
    "n = max(x) - min(y)",
    "b <-> all_different(y)",
    "b <-> lex_less(y, d)",
    "b <-> table(y, [|1, 2, 3|2, 2, 2|])",
    "b <-> cumulative(y, [2, 1, 2], [1, 2, 1], 2)",
    "b <-> nvalue(2, y)",
    "b <-> global_cardinality(y, [1, 2], [1, 1])",
    "among(n, x, {1, 2})",
    "sort(y, d)",
    "all_disjoint(ss)",
    "knapsack([1, 2, 1], [2, 3, 1], d, n, y[1])",
    "alternative(n, x[1], o, d)",
    "alternative(o[1], n, [o[2], o[3]], [1, 2]) /\\ disjunctive([o[2], y[1]], [1, 2])",
    "alternative(y[1], n, o[1..2], [2, 1]) /\\ cumulative([o[1], o[2], o[3]], [2, 1, 2], [1, 2, 2], 2)",
    "forall (i in 0..3) (p[q[i]] = i)",
    "forall (i in 0..3) (p[p[i]] = i)",
    "forall (i in 0..2) (p[q[i]] = i)",
    "forall (i in 0..3) (x[q[i] + 1] = i /\\ q[x[i + 1]] = i) /\\ x[2] = 3",
    "forall (i in 1..3) (d[y[i]] = i - 1)",
    "sliding_sum(1, 3, 2, x)",
    "symmetric_all_different(y)",
    "dreachable([1, 2, 3, 1, 2], [2, 3, 1, 4, 1], n, bs, es)",
    "symmetry_breaking_constraint(value_precede_chain([1, 2, 3], y))",
    "symmetry_breaking_constraint(value_precede_chain([1, 2], ss))",
    "symmetry_breaking_constraint(lex_lesseq(y, d) /\\ y[1] < y[2])",
    "symmetry_breaking_constraint(regular(y, 2, 3, [|1, 2, 0|1, 0, 2|], 1, {2}))",
    "symmetry_breaking_constraint(let { var 1..2: z } in y[1] = z + 1)",
    "redundant_constraint(circuit(p))",
]


def write_model(folder, constraint):
    names = set("".join(c if c.isalpha() or c == "_" else " " for c in constraint).split())
    declarations = "".join(f"{kind}: {name};\n" for name, kind in DECLARATIONS.items() if name in names)
    path = folder / "model.mzn"
    path.write_text(f'include "globals.mzn";\n{declarations}constraint {constraint};\n')
    return path


@pytest.mark.parametrize("constraint", NATIVE + OTHERS)
def test_same_solutions_as_gecode(constraint, tmp_path):
    model = write_model(tmp_path, constraint)
    ours, status = minizinc("genet", "-a", model)
    theirs, _ = minizinc("gecode -G std", "-a", model)
    assert status == "ALL_SOLUTIONS"
    assert sorted(map(json.dumps, ours)) == sorted(set(map(json.dumps, theirs)))


@pytest.mark.parametrize("constraint", NATIVE)
def test_stays_native(constraint, tmp_path):
    assert "constraint genet_" in flatten(tmp_path, write_model(tmp_path, constraint)).read_text()
