"""Which engines each worker runs, and the share of its time that each has before any has paid off."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from fzn_genet.portfolio.engine import Engine
from fzn_genet.portfolio.prover import Prover
from fzn_genet.portfolio.stage import Stage
from fzn_genet.search.annealing import Annealing
from fzn_genet.search.cores import Cores
from fzn_genet.search.gomea import Gomea
from fzn_genet.search.lns import Lns
from fzn_genet.search.orderings import OrderedRepair

MOST_CHOICES = 8_000_000  # past this, clause learning would need gigabytes, and `auto` leaves it out
LARGEST_FOR_CORES = 1_000_000  # a third copy of a larger model is not worth its memory
HEDGE = 0.15  # of the chosen engines' time, for each search that tuned settings have switched off


@dataclass(frozen=True)
class Entry:
    name: str
    build: Callable[[], Engine]
    share: float
    needs_solution: bool = False
    is_specialist: bool = False


def lineup(stage: Stage, worker: int, engine: str) -> list[Entry]:
    """With several workers, the even ones lean towards clause learning and the odd ones towards local search."""
    seed = stage.settings.seed * 1009 + worker
    lean = 1 if stage.settings.threads == 1 else 3 if worker % 2 else 1 / 3
    entries = [Entry("gomea", partial(gomea, stage, seed), 1)] * (engine == "gomea")
    if engine == "complete" or (engine == "auto" and stage.model.choices <= MOST_CHOICES):
        entries += exact_engines(stage, worker, seed, alone=engine == "complete")
    if engine in ("auto", "egenet"):
        entries += local_engines(stage, worker, seed, lean)
    if stage.settings.hedges and worker == 0 and not stage.enumerates:
        entries += hedges(stage, seed, engine, HEDGE * sum(entry.share for entry in entries))
    return entries


def hedges(stage: Stage, seed: int, engine: str, share: float) -> Iterator[Entry]:
    """What won on a few small instances may never finish a large one that the defaults solve at once."""
    settings = stage.settings
    if (engine in ("egenet", "gomea") or settings.activity == "off") and stage.model.choices <= MOST_CHOICES:
        yield Entry("complete", partial(Prover, stage, seed, "only"), share)
    if engine in ("complete", "gomea") or settings.ordering != "auto":
        yield Entry("egenet", lambda: OrderedRepair(stage.plan, seed, "auto", lcc=False), share)


def exact_engines(stage: Stage, worker: int, seed: int, *, alone: bool) -> Iterator[Entry]:
    if worker == 0 or (not stage.enumerates and (alone or worker % 4 == 2)):
        activity = "only" if worker % 4 else stage.settings.activity
        yield Entry("complete", partial(Prover, stage, seed, activity), 2.5 if alone and worker == 0 else 1.5)
    if stage.optimises:
        yield Entry("lns", lambda: Lns(stage.model, stage.plan, seed), 1.5, needs_solution=True)
        if worker == 0 and stage.survey.cost_term_count > 2 and stage.model.size <= LARGEST_FOR_CORES:
            yield Entry("cores", partial(Cores, stage.model, seed), 0.5, needs_solution=True)


def local_engines(stage: Stage, worker: int, seed: int, lean: float) -> Iterator[Entry]:
    for structure in stage.structures:
        build = partial(structure.build, seed)
        yield Entry(structure.specialist, build, structure.share, structure.needs_solution, is_specialist=True)
    yield Entry("egenet", partial(repair, stage, seed, worker), lean)
    if stage.optimises:
        yield Entry("annealing", lambda: Annealing(stage.plan, seed), 0.7 * lean, needs_solution=True)


def repair(stage: Stage, seed: int, worker: int) -> Engine:
    ordering, lcc = stage.settings.ordering, stage.settings.lcc == "on"
    return OrderedRepair(stage.plan, seed, ordering, lcc, graded=worker % 2 == 0, enumerates=stage.enumerates)


def gomea(stage: Stage, seed: int) -> Engine:
    return Gomea(stage.plan, seed, stage.settings.linkage, enumerates=stage.enumerates)
