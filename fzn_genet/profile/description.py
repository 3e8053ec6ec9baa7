"""A profile in words."""

from collections.abc import Iterator

from fzn_genet.profile.format import STORED, Profile


def describe(profile: Profile) -> Iterator[str]:
    yield f"For {profile.family.model}, whose goal is to {profile.family.goal}."
    if tuning := profile.tuning:
        gain = (
            f"the search is {tuning.speedup:g} times as fast as with"
            if tuning.speedup > 1
            else "none was surely faster than"
        )
        yield f"Settings, tuned on {tuning.instances} instances: {gain} the defaults."
        yield from (f"  --{key} {value}: {STORED[key].help}" for key, value in tuning.settings.items())
    if bounds := profile.bounds:
        yield f"Objective bounds, trained on {bounds.instances} instances, by the estimator '{bounds.estimator}'."
        yield f"  They close {bounds.gain:.0%} of the gap that a short search leaves."
        yield f"  The chance of cutting off the optimum, which costs only time, is about {bounds.risk:.0%}."
    if rule := profile.rule:
        gain = f": {rule.gain:.1%} better than {rule.rival}" if rule.rival else ""
        yield f"A priority rule, evolved on {rule.instances} instances{gain}."
        yield f"  Lowest first: {rule.formula}"
    if not (profile.tuning or profile.bounds or profile.rule):
        yield "It holds nothing yet."
