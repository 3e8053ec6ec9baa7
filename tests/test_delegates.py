"""A run through Gecode or Chuffed looks like any other, and nothing that they get wrong is passed on."""

import json
import os
import re
import signal
import sys
from functools import partial

import pytest
from catalogue import CATALOGUE
from commands import DELEGATES, FZN_GENET, HARD, example, flatten, minizinc, run, start, write
from hypothesis import assume, given, note, settings, strategies
from random_models import RandomModel, as_set, parse_solution
from solving import randoms

from fzn_genet.core.options import CHOICES, Settings
from fzn_genet.delegate.backend import Backend
from fzn_genet.delegate.builtins import COMMON
from fzn_genet.delegate.children import Children
from fzn_genet.flatzinc.reader import parse
from fzn_genet.portfolio.delegation import Delegation
from fzn_genet.portfolio.run import Verdict
from fzn_genet.portfolio.solving import Solving

each_delegate = pytest.mark.parametrize("delegate", DELEGATES)
REWRITTEN = sorted(name for name in CATALOGUE if name.startswith(("genet_", "set_")) and "_imp" not in name)
PASSED_ON = sorted(name for name in CATALOGUE if re.fullmatch(f"{COMMON}|array_bool_and", name))


def solve(flatzinc, **options):
    options, source, children, solutions = Settings(**options), flatzinc.encode(), Children(), []
    delegate = partial(Delegation, source=source, backend=Backend(options.delegate, options), children=children)
    try:
        verdict = Solving(parse(source, "test.fzn"), options, solutions.append, print, delegate=delegate).run()
    finally:
        children.close()
    return verdict, [parse_solution(solution.text()) for solution in solutions]


@each_delegate
@pytest.mark.parametrize("name", REWRITTEN)
@settings(max_examples=max(2, settings.default.max_examples // 12))
@given(random=randoms)
def test_each_predicate_keeps_its_meaning(delegate, name, random):
    model = RandomModel(random, [name])
    note(model.flatzinc())
    verdict, solutions = solve(model.flatzinc(), delegate=delegate, all_solutions=True)
    assert as_set(solutions) == as_set(model.assignments)
    assert verdict == (Verdict.ALL_FOUND if solutions else Verdict.UNSATISFIABLE)


@each_delegate
@given(random=randoms)
def test_builtins_and_globals_meet_again(delegate, random):
    """One variable is named as the parameters of predicates are."""
    model = RandomModel(random, random.choices(PASSED_ON, k=3) + random.choices(REWRITTEN, k=random.randint(0, 2)))
    note(model.flatzinc())
    assume(all(0 not in weights for name, (weights, *_) in model.calls if "_lin_" in name))  # Chuffed aborts on those
    verdict, solutions = solve(model.flatzinc().replace("i0", "x"), delegate=delegate, all_solutions=True)
    named = [{name.replace("x", "i0"): value for name, value in solution.items()} for solution in solutions]
    assert as_set(named) == as_set(model.assignments)
    assert verdict == (Verdict.ALL_FOUND if solutions else Verdict.UNSATISFIABLE)


@each_delegate
@settings(max_examples=settings.default.max_examples // 2)
@given(options=strategies.fixed_dictionaries({each.name: strategies.sampled_from(each.values) for each in CHOICES}))
def test_any_settings_prove_the_optimum(delegate, options, tmp_path_factory):
    flags = [word for each in CHOICES for word in (each.flag, options[each.name])]
    solutions, status = minizinc(f"genet --delegate {delegate}", *flags, *example("job_shop"))
    assert (solutions[-1]["_objective"], status) == (35, "OPTIMAL_SOLUTION")


@each_delegate
def test_minizinc_may_fix_more_than_presolve(delegate):
    text = "var bool: a :: output_var; constraint genet_connected([], [], [true, a], []); solve satisfy;"
    assert solve(text, delegate=delegate, all_solutions=True) == (Verdict.ALL_FOUND, [{"a": False}])


@each_delegate
@pytest.mark.parametrize("call", ["set_eq(a, b)", "set_eq_reif(a, b, holds)", "set_union(a, a, b)"])
def test_sets_with_no_member_in_common_are_equal_when_empty(delegate, call):
    text = f"""var set of {{5}}: a :: output_var; var set of {{0, 2}}: b :: output_var; var bool: holds;
               constraint {call}; constraint bool_eq(holds, true); solve satisfy;"""
    empty = {"a": frozenset(), "b": frozenset()}
    assert solve(text, delegate=delegate, all_solutions=True) == (Verdict.ALL_FOUND, [empty])


@each_delegate
def test_annotations_and_awkward_names(delegate, tmp_path):
    text = """annotation mine(int: n); array[0..2] of var 1..3: x; var 1..3: 'a; b :: c' :: mine(1);
              constraint x[0] < x[1] /\\ x[1] < x[2] :: mzn_constraint_name("50%; \\"off\\"") /\\ 'a; b :: c' != x[0];
              solve :: mine(2) :: int_search(x ++ ['a; b :: c'], input_order, indomain_max) satisfy;"""
    model = write(tmp_path, "model.mzn", text)
    assert "c' = 3" in run("minizinc", "--solver", "genet", "--delegate", delegate, "--activity", "off", model).stdout
    assert (
        "c' = 2" in run("minizinc", "--solver", "genet", "--delegate", delegate, "--value-choice", "min", model).stdout
    )


@each_delegate
def test_no_proof_rests_on_a_false_symmetry(delegate, tmp_path):
    text = """array[1..6] of var 1..9: x; constraint forall (i in 2..6) (x[i] != x[i - 1]);
              constraint symmetry_breaking_constraint(x[1] > 5 /\\ x[3] > 5); solve minimize sum(x);"""
    solutions, status = minizinc(f"genet --delegate {delegate}", write(tmp_path, "model.mzn", text))
    assert (solutions[-1]["_objective"], status) == (9, "OPTIMAL_SOLUTION")


@pytest.mark.needs_chuffed
def test_numbers_past_chuffeds_range_get_the_true_optimum(tmp_path):
    text = """array[1..9] of var 0..9: x; constraint sum (i in 1..9) ((4294967296 * i + 1) * x[i]) <= 4294967296 * 30;
              solve maximize sum(x);"""
    solutions, status = minizinc("genet --delegate chuffed", write(tmp_path, "model.mzn", text))
    assert (solutions[-1]["_objective"], status) == (18, "OPTIMAL_SOLUTION")


def test_floats_go_to_gecode(tmp_path):
    text = """array[0..1, 1..2] of var 0.0..4.0: level; var 0..5: crates;
              constraint forall (x in level) (x = 1.5 * crates); solve maximize crates;"""
    model = write(tmp_path, "model.mzn", text)
    solutions, status = minizinc("genet", model)
    assert (solutions[-1]["crates"], status) == (2, "OPTIMAL_SOLUTION")
    assert solutions[-1]["level"] == [[pytest.approx(3.0)] * 2] * 2
    assert "is a float" in run("minizinc", "--solver", "genet", "--delegate", "none", model, check=False).stderr


@each_delegate
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, "time limit"])
def test_nothing_is_left_behind(delegate, ending, tmp_path, monkeypatch):
    model, scratch = flatten(tmp_path, write(tmp_path, "hard.mzn", HARD)), tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    process = start(FZN_GENET, "-v", "--delegate", delegate, "-t", 1000 if ending == "time limit" else 3000, model)
    if ending != "time limit":
        next(line for line in process.stderr if "handed over" in line)
        process.send_signal(ending)
    assert process.communicate(timeout=30)[0].endswith("----------\n")
    assert process.returncode == 0
    assert not list(scratch.iterdir())
    assert str(scratch) not in run("ps", "-eww", "-o", "args").stdout


@pytest.fixture
def impostor(tmp_path, monkeypatch):
    """Installs a solver that runs some Python."""

    def install(code):
        script = write(tmp_path, "impostor.py", code)
        solver = {"id": "org.example.impostor", "name": "impostor", "version": "1"}
        write(tmp_path, "impostor.msc", json.dumps(solver | {"executable": [sys.executable, str(script)]}))
        monkeypatch.setenv("MZN_SOLVER_PATH", os.pathsep.join([os.environ["MZN_SOLVER_PATH"], str(tmp_path)]))

    return install


def test_a_crash_is_named_and_keeps_the_best_solution(impostor):
    impostor("raise SystemExit('out of order')")
    done = run("minizinc", "--solver", "genet", "--delegate", "impostor", *example("job_shop"))
    assert done.stdout.endswith("----------\n")
    assert "impostor failed" in done.stderr
    assert "out of order" in done.stderr


def test_a_wrong_solution_is_not_printed(impostor, tmp_path):
    impostor(
        "import re, sys\n"
        "name = re.search(r'(\\w+) *:: *output_array', open(sys.argv[-1]).read())[1]\n"
        "print(name + ' = array1d(1..2, [1, 1]);\\n----------')"
    )
    model = write(tmp_path, "model.mzn", "array[1..2] of var 1..3: x; constraint x[1] != x[2];")
    done = run("minizinc", "--solver", "genet", "--delegate", "impostor", model, check=False)
    assert "----------" not in done.stdout
    assert "impostor printed a wrong solution" in done.stderr


@pytest.mark.parametrize(("name", "message"), [("nowhere", "no solver 'nowhere'"), ("genet", "to itself")])
def test_a_bad_delegate_is_named(name, message, tmp_path):
    done = run(FZN_GENET, "--delegate", name, flatten(tmp_path, *example("job_shop")), check=False)
    assert done.returncode == 1
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
