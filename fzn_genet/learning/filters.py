"""Filter sets, after Gil-Gala and others: a few small instances that rank candidates as the whole training set does."""

from collections.abc import Callable, Sequence
from functools import cache
from math import isnan
from random import Random

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import kendalltau, rankdata

from fzn_genet.learning.genetic import Breeder, Genome

POPULATION, GENERATIONS = 40, 40
SWAP_PERIOD = 8  # generations


def agreement(whole: ArrayLike, parts: ArrayLike, chosen: Sequence[int]) -> float:
    """Kendall's tau-b. `whole` has each candidate's cost on the training set, and `parts` on each small instance."""
    tau = float(kendalltau(whole, np.asarray(parts)[:, list(chosen)].sum(axis=1), method="asymptotic").statistic)
    return 0.0 if isnan(tau) else tau


def choose_filter(whole: ArrayLike, parts: ArrayLike, size: int, random: Random) -> list[int]:
    """The columns of `parts` that agree best, and of equals the fewest. A gene that repeats another adds nothing."""
    table, order = np.asarray(parts, dtype=float), rankdata(whole)
    breeder = Breeder([table.shape[1]] * size, random, mutation=1 / size)

    @cache
    def merit(chosen: frozenset[int]) -> tuple[float, int]:
        return agreement(whole, table, sorted(chosen)), -len(chosen)

    def fittest(genomes: list[Genome]) -> list[Genome]:
        distinct = {frozenset(genome): genome for genome in genomes}
        return [distinct[chosen] for chosen in sorted(distinct, key=merit, reverse=True)[:POPULATION]]

    def swaps(genome: Genome) -> list[Genome]:
        """Rank correlation, which is quick for all columns at once, names the likeliest for each gene's place."""
        found = []
        for gene in range(size):
            rest = genome[:gene] + genome[gene + 1 :]
            likeness = order @ rankdata(table + table[:, list(set(rest))].sum(axis=1, keepdims=True), axis=0)
            found += [(*rest, int(column)) for column in np.argsort(-likeness)[: POPULATION // size]]
        return found

    population = [(0,) * size]
    for generation in range(GENERATIONS):
        while generation % SWAP_PERIOD == 0:
            leader, population = population[0], fittest(population + swaps(population[0]))
            if set(population[0]) == set(leader):
                break
        ranks = range(len(population), 0, -1)
        population = fittest(
            population + [breeder.child(*breeder.parents(population, ranks)) for _ in range(POPULATION)]
        )
    best = frozenset(population[0])
    while len(best) > 1 and merit(smaller := max((best - {column} for column in best), key=merit)) > merit(best):
        best = smaller
    return sorted(best)


def screen[Candidate](brood: Sequence[Candidate], costs: Callable[[Sequence[Candidate]], Sequence[float]]) -> Candidate:
    """The one offspring that is worth a full evaluation, given their costs on the filter."""
    return brood[int(np.argmin(costs(brood)))]
