"""The self-learning genetic algorithm of Xu and Petrie: what did best on small instances starts the search on large."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from fzn_genet.core.options import Option, Settings
from fzn_genet.learning.filters import screen
from fzn_genet.learning.genetic import Breeder, Genome

type Costs = Callable[[Sequence[Genome]], Sequence[float]]  # positive, and lower is better
POPULATION = 6
BROOD = 4  # offspring of one pair that are screened on a filter
TRIES = 2000  # mutations in search of a setting that is new


@dataclass(frozen=True)
class Space:
    """The genes that choose the search come first, since they decide which of the others matter."""

    genes: Sequence[Option]
    fixed: dict[str, str]

    @property
    def default(self) -> Genome:
        return (0,) * len(self.genes)

    def options(self, genome: Genome) -> dict[str, str]:
        """Those that are not at their defaults."""
        return self.fixed | {gene.name: gene.values[at] for gene, at in zip(self.genes, genome, strict=False) if at}

    def matters(self, gene: Option, genome: Genome) -> bool:
        return replace(Settings(), **self.options(genome)).heeds(gene)  # type: ignore[arg-type]

    def canonical(self, genome: Genome) -> Genome:
        return tuple(
            at if at and self.matters(gene, genome) else 0 for gene, at in zip(self.genes, genome, strict=True)
        )

    def neighbours(self, genome: Genome) -> list[Genome]:
        """Those that differ from it in one gene."""
        changed = (
            (*genome[:k], at, *genome[k + 1 :]) for k, gene in enumerate(self.genes) for at in range(len(gene.values))
        )
        return [each for each in dict.fromkeys(map(self.canonical, changed)) if each != genome]

    def everything(self, prefix: Genome = ()) -> Iterator[Genome]:
        if len(prefix) == len(self.genes):
            yield prefix
            return
        gene = self.genes[len(prefix)]
        for at in range(len(gene.values) if self.matters(gene, prefix) else 1):
            yield from self.everything((*prefix, at))


class Slga:
    def __init__(self, space: Space, random: Random) -> None:
        self.space, self.breeder = space, Breeder([len(gene.values) for gene in space.genes], random)

    def random_start(self) -> list[Genome]:
        return list(dict.fromkeys(self.space.canonical(self.breeder.anew()) for _ in range(POPULATION)))

    def learn_from_best(self, small: Costs) -> list[Genome]:
        return ranked(list(self.space.everything()), small)[:POPULATION]

    def learn_from_genetic(self, small: Costs, is_over: Callable[[], bool]) -> list[Genome]:
        """Most options are best left alone, so this search starts from the defaults and each single change to them."""
        default = self.space.default
        return self.search([default, *self.space.neighbours(default)], small, is_over)[:POPULATION]

    def search(
        self, start: Sequence[Genome], costs: Costs, is_over: Callable[[], bool], on_filter: Costs | None = None
    ) -> list[Genome]:
        """Returns every setting that it has tried, the best first."""
        tried = ranked(list(dict.fromkeys(start)), costs)
        while not is_over():
            population, known, children = tried[:POPULATION], set(tried), []
            fitnesses = [1 / cost for cost in costs(population)]
            for _ in range(POPULATION // 2 + 1):
                parents = self.breeder.parents(population, fitnesses)
                brood = [child for _ in range(BROOD if on_filter else 1) if (child := self.new_child(parents, known))]
                children += [screen(brood, on_filter) if on_filter else brood[0]] if brood else []
            if not children:
                break
            tried = ranked(tried + children, costs)
        return tried

    def new_child(self, parents: list[Genome], known: set[Genome]) -> Genome | None:
        """A run is too dear to spend on a copy, so mutation goes on until the child is new."""
        child = self.space.canonical(self.breeder.child(*parents))
        for _ in range(TRIES):
            if child not in known:
                known.add(child)
                return child
            child = self.space.canonical(self.breeder.mutated(child))
        return None


def ranked(genomes: list[Genome], costs: Costs) -> list[Genome]:
    return [genome for _, genome in sorted(zip(costs(genomes), genomes, strict=True))]
