"""Which engines each worker runs, and the share of its time that each has before any has paid off."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fzn_genet.portfolio.engine import Engine
from fzn_genet.portfolio.prover import Prover
from fzn_genet.portfolio.stage import Stage
from fzn_genet.search.annealing import Annealing
from fzn_genet.search.lns import Lns
from fzn_genet.search.orderings import OrderedRepair
from fzn_genet.search.repair import Repair


@dataclass(frozen=True)
class Entry:
    name: str
    build: Callable[[], Engine]
    share: float
    needs_solution: bool = False


def lineup(stage: Stage, worker: int) -> list[Entry]:
    settings = stage.settings
    seed = settings.seed * 1009 + worker
    proves = settings.engine != "egenet" and (worker == 0 or (settings.engine == "complete" and not stage.enumerates) or worker % 4 == 3)
    proves = proves and not (stage.enumerates and worker > 0)
    leans_local = settings.threads > 1 and worker % 2 == 1
    entries = []
    for structure in stage.structures if settings.engine != "complete" else []:
        build = partial(structure.build, seed)
        entries.append(Entry(structure.specialist, build, structure.share, structure.needs_solution))
    if proves:
        free = settings.free_search and worker % 2 == 1
        entries.append(Entry("complete", lambda: Prover(stage, seed, free=free), 3 if settings.threads > 1 else 1.5))
    if settings.engine != "complete":
        local = 1 if leans_local or settings.threads == 1 else 0.3
        entries.append(Entry("egenet", lambda: repair(stage, seed, worker), local))
        if stage.optimises:
            entries.append(Entry("annealing", lambda: Annealing(stage.plan, seed), 0.7 * local, needs_solution=True))
    if settings.engine != "egenet" and stage.optimises:
        entries.append(Entry("lns", lambda: Lns(stage.model, stage.plan, seed), 1.5, needs_solution=True))
    return entries


def repair(stage: Stage, seed: int, worker: int) -> Engine:
    settings = stage.settings
    lcc = settings.lcc == "on"
    if settings.ordering != "auto" or lcc:
        return OrderedRepair(stage.plan, seed, settings.ordering, lcc, enumerates=stage.enumerates)
    return Repair(stage.plan, seed, graded=worker % 3 != 2, enumerates=stage.enumerates)
