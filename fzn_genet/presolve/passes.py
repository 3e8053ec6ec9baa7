"""Presolve, as a list of passes."""

from fzn_genet.core.errors import GenetError
from fzn_genet.model.model import Model
from fzn_genet.presolve.cases import define_by_cases
from fzn_genet.presolve.choices import merge_choices
from fzn_genet.presolve.definitions import choose_definitions
from fzn_genet.presolve.idioms import rewrite_idioms
from fzn_genet.presolve.keyed_tables import unfold_keyed_tables
from fzn_genet.presolve.limits import assume_bounds, cap_slack_variables, first_overflow, largest_constant
from fzn_genet.presolve.one_sided import define_one_sided
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.reduction import Reduction
from fzn_genet.presolve.simplifier import Simplifier

WIDEST_REACH = 2**50
WIDENING = 2**8
PATIENT_SWEEPS = 100  # enough for bounds that shrink geometrically to come in from 64 bits


class Overflow(GenetError):
    def __init__(self, name: str, line: int) -> None:
        place = f"{name}:{line}: this constraint's arithmetic" if line else f"{name}: a variable's domain"
        super().__init__(f"{place} could pass 64 bits; use smaller numbers or tighter bounds (the limit is 2^61)")


def presolve(
    model: Model, name: str, *, keep_all_solutions: bool = False, reach: int | None = None, thorough: bool = True
) -> Reduction:
    """A smaller model with the same solutions, or with the same best one unless `keep_all_solutions`.

    Where bounds cannot be inferred, they are assumed: as wide as `reach` if the arithmetic allows, else narrower.
    """
    simplifier = simplified(model, name, keep_all_solutions, thorough)
    line = overflow_in(simplifier)
    if line is None:
        return Reduction(simplifier, len(model), assumes_bounds=False)
    reach = reach or first_reach(model)
    while reach > 1:
        assumed = assume_bounds(simplifier, model, reach, computed_too=False)
        simplifier.simplify()
        if assumed and assume_bounds(simplifier, model, reach, computed_too=True):
            simplifier.simplify()
        simplifier.finish()
        if overflow_in(simplifier) is None:
            return Reduction(simplifier, len(model), assumes_bounds=True)
        if not assumed:
            break
        reach //= WIDENING
        simplifier = simplified(model, name, keep_all_solutions, thorough)
    raise Overflow(name, line)


def make_plan(model: Model) -> Plan:
    """Rewrites a presolved model so that local search moves only true decisions."""
    plan = Plan(model)
    merge_choices(plan)
    unfold_keyed_tables(plan)
    choose_definitions(plan)
    define_by_cases(plan)
    choose_definitions(plan)
    define_one_sided(plan)
    choose_definitions(plan)
    return plan


def first_reach(model: Model) -> int:
    return min(max(2**20, 16 * largest_constant(model)), WIDEST_REACH)


def simplified(model: Model, name: str, keep_all_solutions: bool, thorough: bool) -> Simplifier:
    simplifier = Simplifier(model.copy())
    if thorough:
        simplifier.simplify()
        if rewrite_idioms(simplifier):
            simplifier.simplify()
    else:
        simplifier.simplify(1)  # the engines rely on each row having been narrowed once
    if overflow_in(simplifier) is not None:
        if not keep_all_solutions:
            simplifier.finish()
            cap_slack_variables(simplifier)
        simplifier.simplify(PATIENT_SWEEPS)
    simplifier.finish()
    if simplifier.overflow_line:
        raise Overflow(name, simplifier.overflow_line)
    return simplifier


def overflow_in(simplifier: Simplifier) -> int | None:
    if simplifier.overflow_line:
        return simplifier.overflow_line
    return None if simplifier.model.infeasible else first_overflow(simplifier)
