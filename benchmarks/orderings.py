"""Tam and Stuckey's comparison of variable orderings, on graph colouring and permutation generation."""

from itertools import combinations, pairwise
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import click
from timing import HERE, flatten, print_table, time_to_solve

GRAPHS = [(125, 18), (250, 31)]
PERMUTATIONS = [9, 10, 20, 30]
ORDERINGS = {name: ["--ordering", name] for name in ("auto", "random", "fixed", "mwo", "mdpo", "meio", "mio")}
CONSISTENCIES = {
    "auto": [],
    "random": ["--ordering", "random"],
    **{f"lcc+{name}": ["--ordering", name, "--lcc", "on"] for name in ("random", "ffp", "sfp")},
}


def random_graph(nodes: int, colours: int) -> str:
    random = Random(nodes)
    edges = [f"{a},{b}" for a, b in combinations(range(1, nodes + 1), 2) if random.random() < 0.5]
    return f"n = {nodes}; m = {len(edges)}; k = {colours}; edge = [|{'|'.join(edges)}|];"


def random_permutation(size: int) -> str:
    entries = Random(size).sample(range(size), size)
    rises = [a < b for a, b in pairwise(entries)]
    advances = [entries.index(value) < entries.index(value + 1) for value in range(size - 1)]
    return f"n = {size}; rises = {rises}; advances = {advances};".lower()


def compare(cases: dict[str, Path], settings: dict[str, list[str]], seeds: int, limit: float) -> None:
    rows = []
    for name, flatzinc in cases.items():
        cells = []
        for flags in settings.values():
            flags = ["--engine", "egenet", "--preprocess", "none", *flags]
            seconds = median(time_to_solve(flatzinc, limit, *flags, "-r", str(seed + 1)) for seed in range(seeds))
            cells.append(f"{seconds:.2f}" if seconds <= limit else f"> {limit:g}")
        rows.append([name, *cells])
    print_table(["", *settings], rows)


@click.command()
@click.argument("files", metavar="[MODEL DATA...]", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--seeds", default=5, show_default=True)
@click.option("--limit", default=10.0, show_default=True, help="Seconds for one run")
def main(files: tuple[Path, ...], seeds: int, limit: float) -> None:
    """Prints median seconds to a solution: on the given instances, or else on generated ones."""
    with TemporaryDirectory() as name:
        folder = Path(name)

        def generated(model: str, label: str, text: str) -> tuple[str, Path]:
            (folder / "data.dzn").write_text(text)
            return label, flatten(folder / f"{label}.fzn", HERE / model, folder / "data.dzn")

        if files:
            cases = {data.stem: flatten(folder / f"{data.stem}.fzn", files[0], data) for data in files[1:]}
            compare(cases, ORDERINGS, seeds, limit)
            return
        graphs = (generated("colouring.mzn", f"{n} nodes, {k} colours", random_graph(n, k)) for n, k in GRAPHS)
        compare(dict(graphs), ORDERINGS, seeds, limit)
        orders = (generated("permutation.mzn", f"permutation of {n}", random_permutation(n)) for n in PERMUTATIONS)
        compare(dict(orders), CONSISTENCIES, seeds, limit)


if __name__ == "__main__":
    main()
