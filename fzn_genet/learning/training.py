"""`genet train`: learns to estimate a model's objective from instances whose values are known or can be found."""

from collections.abc import Iterable, Sequence
from math import floor, log2
from pathlib import Path

from fzn_genet.core.errors import GenetError
from fzn_genet.learning.calibration import Appraisal, Calibration, excess_of, instances_needed
from fzn_genet.learning.cases import Case, data_files
from fzn_genet.learning.estimators import ESTIMATORS
from fzn_genet.learning.labels import read_labels
from fzn_genet.learning.plots import plot_estimates
from fzn_genet.learning.runs import Outcome, sight, solve
from fzn_genet.learning.study import Effort, Study
from fzn_genet.profile.bounds import Sighting
from fzn_genet.profile.format import Profile

LOADING, LABELLING = 0.15, 0.85  # shares of the budget by which they end; a probe takes a few times a flattening


def train(
    model: Path,
    data: Iterable[Path],
    profile: Path,
    effort: Effort | None = None,
    *,
    labels: Path | None = None,
    estimator: str = "auto",
    risk: float = 0.03,
    shift: float = 0.0,
    trial_time: float | None = None,
) -> Profile:
    """Instances with no value in `labels` are solved, each for at most `trial_time` seconds."""
    effort, files = effort or Effort(), data_files(data)
    if estimator != "auto" and estimator not in ESTIMATORS:
        raise GenetError(f"there is no estimator '{estimator}'; choose from auto, {', '.join(ESTIMATORS)}")
    require(len(files), risk)
    known = read_labels(labels, files) if labels else {}
    with Study("train", model, profile, effort) as study:
        cases = study.load(files, lambda count: count >= 2 * instances_needed(risk) and study.progress > LOADING)
        if study.family.goal == "satisfy":
            raise GenetError(f"{model} has no objective to learn")
        study.show("probing")
        seen = study.map(sight, [(case, effort.seed) for case in cases], list[Sighting], "processes")
        sightings = {case: found[0] for case, found in zip(cases, seen, strict=True) if found}
        costs = find_costs(study, cases, sightings, known, trial_time)
        require(len(costs), risk)
        study.show("fitting")
        calibration = Calibration([sightings[case] for case in costs], list(costs.values()), risk, shift, effort.seed)
        appraisals = [calibration.appraise(name) for name in (ESTIMATORS if estimator == "auto" else [estimator])]
        best = calibration.choose(appraisals) if estimator == "auto" else appraisals[0]
        saved = study.save(bounds=calibration.model(best))
        report(study, calibration, appraisals, best)
        return saved


def require(count: int, risk: float) -> None:
    if count < (needed := instances_needed(risk)):
        raise GenetError(
            f"a risk of {risk:g} needs {needed} different instances with solutions, and there are {count}; "
            "add some" + (f", or allow --risk {1 / (count + 1) + 0.0005:.3f}" if count >= instances_needed(1) else "")
        )


def find_costs(
    study: Study, cases: Sequence[Case], sightings: dict[Case, Sighting], known: dict[Path, int], limit: float | None
) -> dict[Case, int]:
    """The best of what the table says, what the probe found, and what a longer run finds."""
    found = {case: [each.cost] * int(each.features["probe has solution"]) for case, each in sightings.items()}
    unsolved = [case for case, each in sightings.items() if case.path not in known and each.bound < each.cost]
    share = (LABELLING - study.progress) * study.effort.budget * study.jobs / max(len(unsolved), 1)
    limit = limit or 2.0 ** floor(log2(max(share, 1)))  # rounded, so that a resumed run comes to the same
    study.show("solving")
    outcomes = study.map(solve, [(case, {}, limit, study.effort.seed) for case in unsolved], Outcome, "threads")
    for case, outcome in zip(unsolved, outcomes, strict=True):
        found[case] += [cost for _, cost in outcome.trace]
    costs = {}
    for case in cases:
        given = [-known[case.path] if case.maximises else known[case.path]] if case.path in known else []
        if not (candidates := found.get(case, []) + given) or case not in sightings:
            study.say(f"skipped {case.path}: no solution is known")
        elif min(candidates) < sightings[case].bound:
            study.say(f"skipped {case.path}: no solution is as good as its label, {known.get(case.path)}")
        else:
            costs[case] = min(candidates)
    return costs


def report(study: Study, calibration: Calibration, appraisals: list[Appraisal], best: Appraisal) -> None:
    probes = [sighting.cost for sighting in calibration.sightings]
    study.say(f"{'estimator':20}{'over the truth':>16}{'cut off':>10}")
    probed = f"{'the probe alone':20}{excess_of(probes, calibration.costs):16.2%}{0:10.1%}"
    study.say(probed + "  chosen" * (best not in appraisals))
    for each in appraisals:
        study.say(f"{each.estimator:20}{each.excess:16.2%}{each.cut_off:10.1%}" + "  chosen" * (each is best))
    sign = -1 if study.family.goal == "maximize" else 1
    columns = ([sign * cost for cost in costs] for costs in (calibration.costs, best.estimates, probes))
    plot_estimates(study.beside("png"), *columns)
