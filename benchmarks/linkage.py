"""Sadowski, Bosman and Thierens' comparison of linkage models on MaxSAT, beside GSAT and WalkSAT.

DATA is for maxsat.mzn. Each cell is the median cost over the seeds, after the time and after the evaluations. An
evaluation is a mix that changed something, a step of the local search, or a flip.
"""

import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import pyximport
from joblib import Parallel, delayed
from timing import HERE, flatten, print_table

from fzn_genet.core.options import OPTIONS
from fzn_genet.flatzinc.reader import parse
from fzn_genet.presolve.passes import make_plan, presolve
from fzn_genet.search.gomea import Gomea


def compiled_walk():
    pyximport.install()
    from walks import Walk

    return Walk


def race(advance, seconds, evaluations):
    """`advance` searches a little, and returns the best cost and the evaluations so far."""
    began, timely, frugal = perf_counter(), float("inf"), float("inf")
    while perf_counter() < began + seconds:
        timely, spent = advance()
        frugal = timely if spent <= evaluations else frugal
    return timely, frugal


def mixing(flatzinc, linkage, polishes, seed, *limits):
    model = presolve(parse(flatzinc.read_bytes(), flatzinc.name).model, flatzinc.name).model
    engine, costs = Gomea(make_plan(model), seed, linkage, polishes), [float("inf")]

    def advance():
        if solution := engine.run(300_000):
            costs.append(solution[model.cost])
        counts = engine.statistics()
        return costs[-1], counts["mixes"] + counts["moves"] * polishes

    return race(advance, *limits)


def walking(data, greedy, seed, *limits):
    items = dict(re.findall(r"(\w+)\s*=([^;]*);", re.sub(r"%.*", "", data.read_text())))
    hard, soft = ([numbers(clause) for clause in re.findall(r"\{[^}]*\}", items[key])] for key in ("hard", "soft"))
    weights = numbers(items["weight"])
    walk = compiled_walk()(int(items["n_vars"]), soft + hard, weights + [sum(weights) + 1] * len(hard), greedy, seed)

    def advance():
        walk.run(500)
        return walk.best if walk.best <= sum(weights) else float("inf"), walk.flips

    return race(advance, *limits)


def numbers(text):
    return list(map(int, re.findall(r"-?\d+", text)))


@click.command()
@click.argument("data", type=Path, nargs=-1)
@click.option("--seconds", default=1.0, show_default=True)
@click.option("--evaluations", default=100_000, show_default=True)
@click.option("--seeds", default=3, show_default=True)
def main(data, seconds, evaluations, seeds):
    compiled_walk()
    rows = []
    with TemporaryDirectory() as folder:
        for path in data:
            flatzinc = flatten(Path(folder, "model.fzn"), HERE / "maxsat.mzn", path)
            searches = {
                linkage + " + EGENET" * polishes: (mixing, flatzinc, linkage, polishes)
                for polishes in (False, True)
                for linkage in OPTIONS["linkage"].values
            } | {"GSAT": (walking, path, True), "WalkSAT": (walking, path, False)}
            cells = []
            for search, *given in searches.values():
                runs = Parallel(-1)(delayed(search)(*given, seed, seconds, evaluations) for seed in range(seeds))
                cells.append(
                    ", ".join(f"{median(costs):g}" for costs in zip(*runs, strict=True)).replace("inf", "none")
                )
            rows.append([path.stem, *cells])
    print_table(["", *searches], rows)


if __name__ == "__main__":
    main()
