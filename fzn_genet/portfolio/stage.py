"""One presolved model and what its workers share."""

from collections.abc import Callable
from functools import cached_property
from threading import Event, Lock

from fzn_genet.core.options import Settings
from fzn_genet.model.model import Assignment, Model
from fzn_genet.model.root_bounds import RootBounds
from fzn_genet.portfolio.incumbent import Incumbent
from fzn_genet.portfolio.structures import Structure, recognise
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.survey import Survey
lazy from fzn_genet.flatzinc.annotations import VALUE_RULES, VARIABLE_RULES
lazy from fzn_genet.search.preprocessing import make_consistent


class Stage:
    def __init__(
        self, model: Model, reach: int | None, settings: Settings, incumbent: Incumbent, log: Callable[[str], None]
    ) -> None:
        self.settings, self.incumbent, self.log = settings, incumbent, log
        self.optimises = incumbent.instance.optimises
        self.enumerates = not self.optimises and settings.wants_many
        if model.symmetry >= 0 and not self.optimises and (self.enumerates or settings.solution_limit):
            model = model.restricted(model.symmetry, low=1)
        if {settings.variable_choice, settings.value_choice} != {"model"}:
            value_rule = VALUE_RULES.get(f"indomain_{settings.value_choice}")
            model = model.rebranched(VARIABLE_RULES.get(settings.variable_choice), value_rule)
        name = incumbent.instance.name
        thorough = settings.preprocess != "none"
        self.reductions = [presolve(model, name, keep_all_solutions=self.enumerates, reach=reach, thorough=thorough)]
        if settings.preprocess in ("ac", "sac-bounds", "sac") and not self.model.infeasible:
            self.reductions.append(presolve(make_consistent(self.model, settings.preprocess), name))
        self.best: Assignment | None = None  # of the presolved model
        self.estimate: int | None = None  # a cost that a profile expects to be within reach
        self.rule: list[str | float] = []  # a profile's priority rule, in postfix form
        self.bounds = RootBounds(self.model)
        self.refuted = self.model.infeasible
        self.finished = Event()
        self.lock, self.plan_lock = Lock(), Lock()
        self._plan: Plan | None = None
        if self.optimises and not self.refuted:
            self.raise_bound(self.model.lowest(self.model.cost))

    @property
    def model(self) -> Model:
        return self.reductions[-1].model

    @property
    def assumes_bounds(self) -> bool:
        return self.reductions[0].assumes_bounds

    @property
    def plan(self) -> Plan:
        with self.plan_lock:
            self._plan = self._plan or make_plan(self.model)
        return self._plan

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.model)

    @cached_property
    def structures(self) -> list[Structure]:
        found = [] if self.enumerates else list(recognise(self.survey, self.plan, self.rule))
        for structure in found:
            self.log(f"recognised {structure.description}")
        return found

    def image(self, var: int) -> tuple[int, int, int]:
        """A variable of the instance as (base, scale, offset), where the base is one of the presolved model."""
        scale, offset = 1, 0
        for reduction in self.reductions:
            var, factor, shift = reduction.image(var)
            scale, offset = scale * factor, offset + scale * shift
        return var, scale, offset

    def objective(self, cost: int) -> int:
        return self.incumbent.instance.objective(cost)

    def cost_of(self, solution: Assignment) -> int:
        return solution[self.model.cost] if self.optimises else 0

    def offer(self, solution: Assignment, engine: str, *, ties: bool = False) -> bool:
        values = solution
        for reduction in reversed(self.reductions):
            values = reduction.restore(values)
        with self.lock:
            if self.refuted or not self.incumbent.offer(values, engine, ties=ties):
                return False
            self.best = solution
        if self.incumbent.has_enough:
            self.finished.set()
        elif self.optimises and self.cost_of(solution) == self.model.lowest(self.model.cost):
            self.refute()
        return True

    def refute(self) -> None:
        self.refuted = True
        self.finished.set()

    def raise_bound(self, bound: int) -> None:
        if not self.assumes_bounds and (self.incumbent.bound is None or bound > self.incumbent.bound):
            self.incumbent.bound = bound
