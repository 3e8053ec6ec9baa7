"""The structures that presolve can recognise, and the specialist that each one gets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from fzn_genet.portfolio.engine import Engine
from fzn_genet.presolve.arcs import find_arcs
from fzn_genet.presolve.circuits import find_circuit
from fzn_genet.presolve.count_matrices import find_count_matrix
from fzn_genet.presolve.packings import find_bins, find_colouring, find_cover, find_packing
from fzn_genet.presolve.permutations import FlowLine, QuadraticCost, find_permutation
from fzn_genet.presolve.plan import Plan
from fzn_genet.presolve.rectangles import find_strip
from fzn_genet.presolve.schedules import find_schedule
from fzn_genet.presolve.survey import Survey
from fzn_genet.search.assigning import AssignmentSearch
from fzn_genet.search.colouring import ColourSearch
from fzn_genet.search.covering import CoverSearch
from fzn_genet.search.flexible_machines import FlexibleSearch
from fzn_genet.search.machine_choices import find_flexible_shop
from fzn_genet.search.machines import MachineSearch, find_machines
from fzn_genet.search.packing import PackingSearch
from fzn_genet.search.ruin import RuinAndRecreate
from fzn_genet.search.scheduling import ListAnnealing, ListEvolution
from fzn_genet.search.sequencing import FlowLineSearch, QuadraticSearch
from fzn_genet.search.skyline import SkylineSearch
from fzn_genet.search.tours import TourSearch


@dataclass(frozen=True)
class Structure:
    description: str
    specialist: str
    build: Callable[[int], Engine]  # from a seed
    share: float
    needs_solution: bool = False


def recognise(survey: Survey, plan: Plan, rule: Sequence[str | float] = ()) -> Iterator[Structure]:
    model = survey.model
    if schedule := find_schedule(survey):
        machines = find_machines(schedule, model)
        build: Callable[[int], Engine]
        if schedule.is_whole:
            build = partial(ListEvolution, schedule, model, plan, rule)
            yield Structure(str(schedule), "priority lists", build, 0.5 if machines else 8)
        else:
            yield Structure(str(schedule), "priority lists", partial(ListAnnealing, schedule, plan, rule), 1.5)
        if machines:
            build = partial(MachineSearch, schedule, machines, model, plan)
            yield Structure("tasks on machines", "critical blocks", build, 12, needs_solution=True)
    if shop := find_flexible_shop(model):
        yield Structure(str(shop), "critical blocks", partial(FlexibleSearch, shop, model, plan), 12)
    if strip := find_strip(survey):
        yield Structure(str(strip), "skyline", partial(SkylineSearch, strip, model, plan), 6)
    if model.cost < 0:
        return
    match found := find_circuit(survey) or find_arcs(survey) or find_permutation(survey):
        case QuadraticCost():
            yield Structure(str(found), "swaps", partial(QuadraticSearch, found, model, plan), 12)
        case FlowLine():
            yield Structure(str(found), "insertions", partial(FlowLineSearch, found, model, plan), 12)
        case None:
            if cover := find_cover(survey):
                yield Structure(str(cover), "row weights", partial(CoverSearch, cover, model, plan), 8)
            elif packing := find_packing(survey) or find_count_matrix(survey):
                yield Structure(str(packing), "close and repair", partial(PackingSearch, packing, model, plan), 6)
            elif packing := find_colouring(survey):
                yield Structure(str(packing), "recolouring", partial(ColourSearch, packing, model, plan), 12)
            elif bins := find_bins(plan):
                yield Structure(str(bins), "moves and swaps", partial(AssignmentSearch, bins, model, plan), 8)
        case routes if routes.is_tour:
            yield Structure(str(routes), "or-opt", partial(TourSearch, routes, model, plan), 12)
        case routes:
            yield Structure(str(routes), "ruin and recreate", partial(RuinAndRecreate, routes, model, plan), 12)
