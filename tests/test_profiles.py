"""A stored profile opens whole, a bad one is refused and kept, and a wrong one costs no answer."""

import json
import math
from pathlib import Path

import msgspec
import numpy as np
import pytest
from commands import DELEGATES, EXAMPLES, FZN_GENET, GENET, example, flatten, minizinc, run, write
from hypothesis import given, settings
from scipy import stats
from solving import randoms, read

from fzn_genet.core.errors import GenetError
from fzn_genet.flatzinc.reader import parse
from fzn_genet.learning.programs import grow, offspring, prunings, subtree
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.presolve.schedules import find_schedule
from fzn_genet.presolve.survey import Survey
from fzn_genet.profile.features import model_features
from fzn_genet.profile.format import read_profile, write_profile
from fzn_genet.profile.rules import parse_rule, write_rule
from fzn_genet.search.dispatching import RuleTrial, costs_of

VERSION_1 = Path(__file__).parent / "profiles" / "version-1.json"
STORED = json.loads(VERSION_1.read_text())


def test_version_1_opens_whole(tmp_path):
    profile = read_profile(VERSION_1)
    assert json.loads(msgspec.json.encode(profile)) == STORED
    write_profile(tmp_path / "copy.json", profile)
    assert read_profile(tmp_path / "copy.json") == profile
    assert minizinc("genet", "--profile", VERSION_1, *example("tardiness"))[1] == "OPTIMAL_SOLUTION"
    features = model_features(read(flatten(tmp_path, *example("tardiness"))).model)
    assert {name for name in profile.bounds.scaling.features if not name.startswith("probe")} <= set(features)


def test_a_flag_wins_over_the_profile(tmp_path):
    model = flatten(tmp_path, *example("tardiness"))
    tuned = {key: STORED[key] for key in ("format", "version", "family")}
    profile = write(tmp_path, "p.json", json.dumps(tuned | {"tuning": {"settings": {"delegate": "nowhere"}}}))
    assert "no solver 'nowhere'" in run(FZN_GENET, "--profile", profile, model, check=False).stderr
    assert run(FZN_GENET, "--profile", profile, "--delegate", "none", model).stdout.endswith("==========\n")


@pytest.mark.parametrize(("flags", "hedges"), [([], True), (["--engine", "egenet"], False)])
def test_tuned_settings_keep_a_fallback(flags, hedges, tmp_path):
    """EGENET alone cannot prove the optimum."""
    tuned = {key: STORED[key] for key in ("format", "version", "family")}
    profile = write(tmp_path, "p.json", json.dumps(tuned | {"tuning": {"settings": {"engine": "egenet"}}}))
    limit = ["-t", 60_000 if hedges else 500]
    output = run(FZN_GENET, "--profile", profile, *flags, *limit, flatten(tmp_path, *example("tardiness"))).stdout
    assert output.endswith("==========\n") == hedges


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(STORED | {"version": 2, "more": 1}), "from a newer release"),
        (json.dumps(STORED)[:-40], "damaged"),
        ('{"n": 3}', "not a Genet profile"),
        (json.dumps(STORED | {"tuning": {"settings": {"engine": "tabu"}}}), "engine is one of"),
        (json.dumps(STORED | {"rule": {"formula": "due + __import__"}}), "'__import__' at column 7"),
        (json.dumps(STORED), "for another model, tardiness.mzn"),
    ],
    ids=range(6),
)
def test_a_bad_profile_is_refused_and_kept(text, message, tmp_path):
    profile, model = write(tmp_path, "p.json", text), flatten(tmp_path, *example("round_trip"))
    for command in ([FZN_GENET, model], [GENET, "tune", *example("round_trip")]):
        done = run(*command, "--profile", profile, check=False)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
        assert message in done.stderr
        assert profile.read_text() == text


@settings(max_examples=8 * settings.default.max_examples)
@given(randoms)
def test_a_damaged_profile_is_read_or_refused(tmp_path_factory, random):
    source, path = bytearray(VERSION_1.read_bytes()), tmp_path_factory.getbasetemp() / "damaged.json"
    at, other = random.randrange(min(len(source), random.choice([700, 10**6]))), random.randrange(len(source))
    source[at : at + random.randint(0, 4)] = random.choice([b"", b"\xff", b"0", b"-", source[other : other + 9]])
    path.write_bytes(source)
    try:
        bounds = read_profile(path).bounds
        bounds.regressor.predict(bounds.scaling.apply({}))
    except GenetError as error:
        assert str(error).startswith(str(path))


# Too hard for the probe to settle, and easy enough to prove.
RULER = """
include "all_different.mzn";
array[1..9] of var 0..100: mark;
constraint mark[1] = 0 /\\ forall (i in 2..9) (mark[i - 1] < mark[i]);
constraint all_different([mark[j] - mark[i] | i, j in 1..9 where i < j]);
solve :: int_search(mark, input_order, indomain_min) maximize 30 - mark[9];
"""


@pytest.mark.parametrize("delegate", ["none", *DELEGATES])
@pytest.mark.parametrize(("share", "outcome"), [(-5.0, "refuted"), (5.0, "reached")])
def test_a_wrong_estimate_costs_no_answer(delegate, share, outcome, tmp_path):
    bounds = STORED["bounds"] | {"scaling": {"features": [], "centres": [], "spreads": []}}
    bounds["regressor"] = {"type": "trees", "base": share, "trees": []}
    family = {"model": "ruler.mzn", "goal": "maximize", "names": [], "predicates": []}
    model = flatten(tmp_path, write(tmp_path, "ruler.mzn", RULER))
    family |= {"names": read(model).names, "predicates": read(model).predicates}
    profile = {"format": "genet-profile", "version": 1, "family": family, "bounds": bounds}
    flags = ["--profile", write(tmp_path, "p.json", json.dumps(profile)), "--delegate", delegate]
    output = run(FZN_GENET, "-s", *flags, model).stdout
    assert "objective=-14\n" in output
    assert output.endswith("==========\n")
    assert f'estimateOutcome="{outcome}"' in output


@given(randoms)
def test_the_nine_statistics(random):
    numbers = [random.randint(1, 50) for _ in range(random.randint(1, 30))] + [60]
    text = f"var 0..9: x; constraint int_lin_le({numbers}, [{','.join('x' * len(numbers))}], 5); solve satisfy;"
    features = model_features(parse(text.encode(), "test.fzn").model)
    found = [value for name, value in features.items() if name.startswith("coefficients")]
    measures = len, min, max, np.mean, np.median, np.std, stats.iqr, stats.skew, stats.kurtosis
    assert found == pytest.approx([measure(numbers) for measure in measures])


@settings(max_examples=8 * settings.default.max_examples)
@given(randoms)
def test_a_rule_reads_back_as_it_was_written(random):
    child = offspring(grow(3, random), grow(4, random), random)
    for program in [child, *prunings(child)]:
        assert parse_rule(write_rule(program)) == program
    assert parse_rule(write_rule(child).upper().replace(" ", "\t ")) == child


@settings(max_examples=8 * settings.default.max_examples)
@given(randoms)
def test_a_damaged_rule_is_read_or_refused(random):
    text = write_rule(grow(3, random))
    at = random.randrange(len(text))
    damage = random.choice(["", "(", ")", ",", "-", "1e999", "é", "\0", "min", "(" * 2000, "-" * 4000])
    try:
        program = parse_rule(text[:at] + damage + text[at + random.randint(0, 3) :])
    except ValueError as error:
        assert "the rule" in str(error)
    else:
        assert subtree(program, len(program) - 1) == slice(0, len(program))


RULES = {
    "due": lambda duration, due, time: due,
    "-duration": lambda duration, due, time: -duration,
    "max(duration + time, due)": lambda duration, due, time: max(duration + time, due),
    "sqrt(slack) / exp(duration / 50)": lambda duration, due, time: (
        abs(due - duration - time) ** 0.5 / math.exp(duration / 50)
    ),
}


@pytest.mark.parametrize("formula", RULES)
@settings(max_examples=settings.default.max_examples // 8)
@given(random=randoms)
def test_the_builder_follows_a_rule(formula, random, tmp_path_factory):
    folder, durations = tmp_path_factory.mktemp("rule"), random.sample(range(20, 100), 8)
    dues = [duration + random.randint(1, 200) for duration in durations]
    data = write(folder, "d.dzn", f"duration = {durations}; due = {dues}; begins = [0, 50]; capacity = [2, 2];")
    model = presolve(read(flatten(folder, EXAMPLES / "tardiness.mzn", data)).model, "rule").model
    waiting, free, total = list(zip(durations, dues, strict=True)), [0, 0], 0
    while waiting:
        time = min(free)
        duration, due = job = min(waiting, key=lambda job: RULES[formula](*job, time))
        waiting.remove(job)
        free[free.index(time)] += duration
        total += max(0, time + duration - due)
    trial = RuleTrial(find_schedule(Survey(model)), model, make_plan(model))
    assert costs_of(parse_rule(formula), [trial]) == [total]
