"""The operators of a plain genetic algorithm, at the rates of Xu and Petrie's paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

type Genome = tuple[int, ...]


@dataclass(frozen=True)
class Breeder:
    alleles: Sequence[int]  # how many values each gene has
    random: Random
    crossover: float = 0.5
    mutation: float = 0.04  # for each gene

    def anew(self) -> Genome:
        return tuple(map(self.random.randrange, self.alleles))

    def parents(self, population: Sequence[Genome], fitnesses: Sequence[float]) -> list[Genome]:
        """By roulette wheel."""
        return self.random.choices(population, fitnesses, k=2)

    def child(self, mother: Genome, father: Genome) -> Genome:
        crosses = len(mother) > 1 and self.random.random() < self.crossover
        cut = self.random.randrange(1, len(mother)) if crosses else len(mother)
        return self.mutated(mother[:cut] + father[cut:])

    def mutated(self, genome: Genome) -> Genome:
        pairs = zip(genome, self.alleles, strict=True)
        return tuple(self.random.randrange(n) if self.random.random() < self.mutation else gene for gene, n in pairs)
