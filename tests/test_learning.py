"""The three learning commands, end to end, and the parts that they share."""

import itertools
import json
import os
import signal
import sys
import time
from collections import namedtuple
from random import Random

import numpy as np
import pytest
from commands import EXAMPLES, GENET, example, minizinc, run, start, write
from hypothesis import given
from solving import randoms
lazy from distributed import LocalCluster

from fzn_genet.core.errors import GenetError
from fzn_genet.core.options import OPTIONS
from fzn_genet.learning.arena import Arena
from fzn_genet.learning.calibration import Calibration
from fzn_genet.learning.estimators import ESTIMATORS
from fzn_genet.learning.filters import agreement, choose_filter
from fzn_genet.learning.labels import read_labels
from fzn_genet.learning.runs import Outcome, primal_integral
from fzn_genet.learning.slga import Slga, Space
from fzn_genet.learning.study import Effort, Study
from fzn_genet.learning.tuning import Tuner, tune
from fzn_genet.profile.bounds import Sighting
from fzn_genet.profile.format import read_profile

sys.path.append(str(EXAMPLES))
import tardiness_data

# The model's own search begins by trying n pigeons in n - 1 holes.
MISGUIDED = """
int: n;
var 0..1: spare;
array[1..n] of var 1..n: x;
constraint forall (i, j in 1..n where i < j) (x[i] != x[j]) /\\ forall (hole in x) (hole < n + spare);
solve :: int_search([spare] ++ x, input_order, indomain_min) satisfy;
"""
# No setting finishes this within a trial.
RULER = """
include "all_different.mzn";
int: n;
array[1..n] of var 0..170: mark;
constraint all_different([mark[j] - mark[i] | i, j in 1..n where i < j]);
constraint forall (i in 2..n) (mark[i - 1] < mark[i]);
"""
KNAPSACK = """
array[int] of int: weight;
array[index_set(weight)] of var 0..1: take;
constraint sum (i in index_set(weight)) (weight[i] * take[i]) <= sum(weight) div 2;
solve maximize sum (i in index_set(weight)) ((weight[i] + 7) * take[i]) - 900;
"""


def misguided(folder):
    return write(folder, "model.mzn", MISGUIDED), *(write(folder, f"{n}.dzn", f"n = {n};") for n in (14, 15))


def ruler(folder):
    return write(folder, "ruler.mzn", RULER), write(folder, "ruler.dzn", "n = 16;")


def await_trials(process, journal):
    while not journal.exists() or journal.read_bytes().count(b"\n") < 4:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)


def test_tuning_mends_a_bad_search(tmp_path):
    model, *data = misguided(tmp_path)
    profile, bad = tmp_path / "my profile é.json", write(tmp_path, "bad.dzn", "m = 3;")
    as_json = write(tmp_path, "8.json", '{"n": 8}')
    flags = ["--delegate", "gecode", "--gene", "value-choice", "--budget", 10, "--trial-time", 1]
    done = run(GENET, "tune", model, *data, as_json, bad, "--profile", profile, *flags)
    assert f"skipped {bad}" in done.stderr
    assert read_profile(profile).tuning.settings["value-choice"] in ("max", "random")
    assert sorted(path.suffix for path in tmp_path.glob("my*")) == [".json", ".png"]
    solutions, _ = minizinc("genet", "--profile", profile, "--time-limit", 60_000, model, "-D", "n=40")
    assert solutions[0]["spare"] == 1


def test_the_defaults_stay_when_nothing_is_better(tmp_path):
    model, data = ruler(tmp_path)
    profile = tune(model, [data], tmp_path / "p.json", Effort(3, 1), trial_time=0.3, genes=["lcc"])
    assert (profile.tuning.settings, profile.tuning.speedup) == ({}, 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(number, tmp_path):
    profile, journal = tmp_path / "p.json", tmp_path / "p.json.tune.trials"
    flags = ["--profile", profile, "--delegate", "none", "--trial-time", 0.2, "--gene", "preprocess", "--budget"]
    command = [GENET, "tune", *ruler(tmp_path), *flags]
    process = start(*command, 100)
    await_trials(process, journal)
    process.send_signal(number)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert not profile.exists()
    kept = journal.read_bytes().count(b"\n")
    journal.write_bytes(journal.read_bytes() + b'\n["cut sho')
    assert f"resuming after {kept} finished trials" in run(*command, 2).stderr
    assert not journal.exists()


def test_finished_trials_are_not_run_again(tmp_path):
    calls = []

    def double(number):
        calls.append(number)
        return 2 * number

    for numbers in ([1, 2], [2, 3, 1]):
        with Study("test", tmp_path, tmp_path / "p.json", Effort(jobs=1, quiet=True)) as study:
            assert study.map(double, [(n,) for n in numbers], int, "threads") == [2 * n for n in numbers]
    assert calls == [1, 2, 3]


def test_an_instance_is_known_again_by_its_content(tmp_path):
    model, data = example("job_shop")
    with Study("test", model, tmp_path / "p.json", Effort(jobs=1, quiet=True)) as study:
        assert repr(study.load([data])) == repr(study.load([data, write(tmp_path, "copy.dzn", data.read_text())]))


def test_a_cluster_survives_a_lost_worker(tmp_path):
    model, data = ruler(tmp_path)
    profile, journal = tmp_path / "p.json", tmp_path / "p.json.tune.trials"
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "workers"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        flags = ["--profile", profile, "--delegate", "none", "--gene", "preprocess", "--trial-time", 0.3]
        process = start(GENET, "tune", model, data, *flags, "--cluster", cluster.scheduler_address)
        await_trials(process, journal)
        model.unlink()  # the workers have no need of the files
        data.unlink()
        os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)
        assert process.wait(100) == 0, process.stderr.read()
        process.communicate()
        assert cluster.scheduler.n_tasks >= 4
    assert read_profile(profile).tuning.instances == 1


def test_the_search_tries_each_setting_once_and_finds_the_best():
    space = Space([OPTIONS["engine"], OPTIONS["ordering"], OPTIONS["linkage"]], {})
    slga, everything = Slga(space, Random(1)), list(space.everything())
    assert len(everything) == 9 + 9 + 1 + 4
    tried = slga.search(slga.random_start(), lambda genomes: [1 + abs(sum(g) - 5.2) + g[0] for g in genomes], bool)
    assert sorted(tried) == sorted(everything)
    assert space.options(tried[0]) == {"ordering": "meio"}


def test_neighbours_differ_in_one_gene_that_matters():
    space = Space([OPTIONS["engine"], OPTIONS["ordering"], OPTIONS["linkage"]], {})
    assert sorted(space.neighbours(space.default)) == [each for each in space.everything() if each.count(0) == 2]


Size = namedtuple("Size", "size")  # stands for an instance


class Timetable:
    """A study whose trials are looked up, so that no choice depends on the clock."""

    jobs, seconds, effort = 1, 0, Effort(quiet=True)

    def __init__(self, times, loading):
        self.times, self.loading, self.asked = times, loading, []

    @property
    def progress(self):
        return len(self.asked) / 1000

    def map(self, trial, calls, shape, prefer):
        runs = [(options.get("engine", "auto"), case.size, limit) for case, options, limit, _ in calls]
        self.asked += [(engine, size) for engine, size, _ in runs]
        times = [(self.times[engine][size], limit) for engine, size, limit in runs]
        return [Outcome(min(seconds, limit), seconds <= limit, [(0.001, 7)], self.loading) for seconds, limit in times]

    def show(self, status):
        pass

    say = show


def timetabled(times, limit, loading=0):
    study = Timetable(times, loading)
    return Tuner(study, Arena(study, Space([OPTIONS["engine"]], {}), limit), list(map(Size, range(len(times["auto"])))))


@pytest.mark.parametrize(
    ("egenet", "complete", "winner"),
    [
        ([0.5, 1, 1.5, 2, 2.5, 3], [1, 2, 3, 4, 5, 6], "egenet"),
        ([0.1, 9, 0.3, 0.4, 9, 0.6], [1, 2, 3, 4, 5, 6], "auto"),  # it is slower on just those that are held back
        ([0.5, 9, 1.5, 2, 9, 3], [0.55, 1.1, 1.65, 2.2, 2.75, 3.3], "complete"),  # so the runner-up gets its turn
        ([0.1, 1, 9, 0.4, 2, 9], [0.7, 1.4, 2.1, 2.8, 3.5, 4.2], "complete"),  # steady beats lucky
    ],
)
def test_a_winner_must_hold_up(egenet, complete, winner):
    tuner = timetabled({"auto": [1, 2, 3, 4, 5, 6], "egenet": egenet, "complete": complete, "gomea": [99] * 6}, 10)
    assert tuner.arena.space.options(tuner.run("lfb")[0]).get("engine", "auto") == winner
    assert ("gomea", 5) not in tuner.study.asked


def test_a_stall_on_a_tiny_instance_puts_no_setting_out():
    times = {"auto": [0.1, 2, 3], "egenet": [9, 0.2, 0.1], "complete": [9] * 3, "gomea": [9] * 3}
    tuner = timetabled(times, 5, loading=0.1)
    assert tuner.arena.space.options(tuner.run("lfb")[0]) == {"engine": "egenet"}


def test_a_gain_on_hard_instances_outweighs_a_loss_on_easy_ones():
    times = {"auto": [0.1] * 4 + [4, 5], "egenet": [0.4] * 4 + [0.4, 0.5], "complete": [9] * 6, "gomea": [9] * 6}
    tuner = timetabled(times, 6)
    assert tuner.arena.space.options(tuner.run("lfb")[0]) == {"engine": "egenet"}


def test_an_instance_that_is_all_loading_teaches_nothing():
    assert [case.size for case in timetabled({"auto": [0.35, 0.6]}, 5, loading=0.3).small] == [1]


def test_many_instances_are_screened_on_a_filter():
    sizes = range(1, 13)
    tuner = timetabled({"auto": sizes, "egenet": [n / 2 for n in sizes], "complete": sizes, "gomea": [99] * 12}, 20)
    assert tuner.uses_filter
    assert tuner.run("random")[1] == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize(("times", "is_trivial"), [([0.01, 0.02], True), ([0.01, 0.2], False), ([0.01, 99], False)])
def test_only_instances_that_finish_at_once_end_the_tuning(times, is_trivial):
    assert timetabled({"auto": times}, 0.5).is_trivial() == is_trivial


def test_primal_integral():
    assert primal_integral([(1, 20), (4, 10)], 10, 10) == 1 + 3 * 0.5
    assert primal_integral([], None, 10) == 10


@given(randoms)
def test_the_filter_is_the_best_and_smallest(random):
    parts = [[random.randint(0, 4) for _ in range(6)] for _ in range(9)]
    whole = [row[0] + row[3] + random.randint(0, 1) for row in parts]
    merits = {
        chosen: (agreement(whole, parts, chosen), -size)
        for size in (1, 2, 3)
        for chosen in itertools.combinations(range(6), size)
    }
    assert merits[tuple(choose_filter(whole, parts, 3, random))] == max(merits.values())


def draw_sightings(count, random):
    sightings, costs = [], []
    for _ in range(count):
        features = {"size": random.uniform(1, 100), "noise": random.random()}
        sightings.append(Sighting(features, -2000, -1000, 0, 5000))
        costs.append(round(-800 + 6 * features["size"] + random.gauss(0, 20)))
    return sightings, costs


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_estimates_keep_to_their_risk(estimator):
    calibration = Calibration(*draw_sightings(200, Random(1)), risk=0.05, shift=0, seed=1)
    model = calibration.model(calibration.appraise(estimator))
    errors = np.array([model.estimate(each) - cost for each, cost in zip(*draw_sightings(500, Random(2)), strict=True)])
    assert 0.005 < np.mean(errors < 0) < 0.1
    assert np.mean(errors) < 200  # the probe alone is 500 above
    assert model.estimate(Sighting({"size": 1e9, "noise": 1e9}, -2000, -1000, 0, 5000)) is None


def test_an_estimator_must_beat_the_probe():
    sightings, costs = draw_sightings(60, Random(1))
    for truths, chosen in ((costs, "linear"), ([-900 * (row % 5 == 0) for row in range(60)], "probe")):
        calibration = Calibration(sightings, truths, risk=0.05, shift=0, seed=1)
        model = calibration.model(calibration.choose([calibration.appraise("linear")]))
        assert model.estimator == chosen
        assert (model.estimate(sightings[0]) == sightings[0].cost) == (chosen == "probe")


def test_training_and_evolving_keep_each_others_sections(tmp_path):
    model, profile = EXAMPLES / "tardiness.mzn", tmp_path / "p.json"
    *data, unseen = tardiness_data.write(tmp_path / "data", 13, 20, 4)
    small = tardiness_data.write(tmp_path / "small", 8, 6, 2)[0].parent
    run(GENET, "evolve", model, *data, "--small", small, "--profile", profile, "--budget", 8)
    rule = read_profile(profile).rule
    assert rule.gain > 0
    assert "needs 33 different instances" in run(GENET, "train", model, *data, "--profile", profile, check=False).stderr
    done = run(GENET, "train", model, *data, "--profile", profile, "--risk", 0.1, "--trial-time", 0.3)
    assert "the probe alone" in done.stderr
    assert (read_profile(profile).rule, read_profile(profile).bounds.instances) == (rule, 12)
    assert rule.formula in run(GENET, "show", profile).stdout
    assert minizinc("genet", "--profile", profile, "--time-limit", 2000, model, unseen)[0]


def test_training_on_a_maximum_with_labels(tmp_path):
    model, random, rows = write(tmp_path, "model.mzn", KNAPSACK), Random(1), ["Instance;Objective"]
    for number in range(11):
        data = write(tmp_path, f"{number}.dzn", f"weight = {random.sample(range(20, 200), 12)};")
        rows.append(f"{number};{minizinc('gecode', model, data)[0][-1]['_objective'] + 1000 * (number == 3)}")
    labels = write(tmp_path, "labels.csv", "\n".join(rows))
    done = run(
        GENET, "train", model, tmp_path, "--labels", labels, "--risk", 0.1, "--profile", tmp_path / "p.genet.json"
    )
    assert "3.dzn: no solution is as good as its label" in done.stderr
    assert json.loads((tmp_path / "p.genet.json").read_text())["bounds"]["instances"] == 10


def test_a_model_with_nothing_to_learn(tmp_path):
    for command, message, files in (
        ("evolve", "recognises no schedule", example("round_trip")),
        ("tune", "no instance could be used", [example("round_trip")[0], example("job_shop")[1]]),
    ):
        done = run(GENET, command, *files, "--profile", tmp_path / "p.json", check=False)
        assert done.returncode == 1
        assert message in done.stderr.splitlines()[-1]
        assert not (tmp_path / "p.json").exists()


@pytest.mark.parametrize(
    "text",
    [
        "instance,objective\na.dzn,1234\nb.dzn,-7\n",
        "\ufeffsep=;\r\nResults;;\r\n\r\nObjective ; Note; INSTANCE\r\n1.234;x;A\r\n\u22127,0;;set\\b.dzn\r\n;;\r\n",
        'file\tbest\n"./set/a.dzn"\t"1,234.00"\nb\t-7.0\nother\t3\nc\t\n',
    ],
)
def test_labels_as_spreadsheets_save_them(text, tmp_path):
    files = [tmp_path / "set" / f"{name}.dzn" for name in "abc"]
    (tmp_path / "labels.csv").write_bytes(text.encode())
    assert read_labels(tmp_path / "labels.csv", files) == {files[0]: 1234, files[1]: -7}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("x/a,1.000", ":2: '1.000' could be in units or in thousands"),
        ("x/a,1.2E+07", ":2: the objective '1.2E+07' is not a whole number"),
        ("x/a,1,234", ":2: this row has more cells"),
        ("x/a,1\nx/a,2", ":3: 'x/a' already has the objective 1"),
        ("a,1", ":2: 'a' fits both"),
        ("z,1", "no row gives an objective"),
    ],
)
def test_doubtful_labels_are_refused(rows, message, tmp_path):
    with pytest.raises(GenetError) as error:
        read_labels(
            write(tmp_path, "l.csv", f"instance,objective\n{rows}"), [tmp_path / "x/a.dzn", tmp_path / "y/a.dzn"]
        )
    assert message in str(error.value)
