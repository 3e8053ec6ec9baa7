"""The pictures that the long runs leave."""

from collections.abc import Mapping, Sequence
from math import ceil
from pathlib import Path
from warnings import catch_warnings, simplefilter

from matplotlib.figure import Figure

MOST_PANELS = 48


def plot_convergence(path: Path, history: Sequence[tuple[float, float]], label: str) -> None:
    axes = (figure := Figure(layout="constrained")).subplots()
    axes.step(*zip(*history, strict=True), where="post", marker=".")
    axes.set(xlabel="seconds", ylabel=label, xlim=(0, None))
    figure.savefig(path, format="png")


def plot_estimates(path: Path, truths: Sequence[int], estimates: Sequence[int], probes: Sequence[int]) -> None:
    axes = (figure := Figure(layout="constrained")).subplots()
    axes.axline((truths[0], truths[0]), slope=1, color="grey", linewidth=0.5)
    axes.scatter(truths, probes, marker="x", color="silver", label="the probe's objective")
    axes.scatter(truths, estimates, marker=".", label="the estimate, out of fold")
    axes.set(xlabel="true objective", ylabel="bound")
    axes.legend()
    figure.savefig(path, format="png")


def plot_races(path: Path, races: Mapping[str, Mapping[str, Sequence[tuple[float, float]]]]) -> None:
    """A panel for each instance, with a line for each solver."""
    names, labels = list(races)[:MOST_PANELS], sorted({label for curves in races.values() for label in curves})
    columns = min(len(names), 3)
    rows = ceil(len(names) / columns)
    figure = Figure(figsize=(5 * columns, 3.5 * rows), layout="constrained")
    for place, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, place, xlabel="seconds after flattening", ylabel="objective")
        axes.set_title(name[-50:], parse_math=False)
        curves = races[name]
        lines = [
            axes.step(*zip(*curves[label], strict=True), where="post", color=f"C{labels.index(label)}")[0]
            for label in curves
        ]
        for text in axes.legend(lines, curves).get_texts() if lines else ():
            text.set_parse_math(False)
    with catch_warnings():
        simplefilter("ignore", UserWarning)  # the font may lack the letters of a name
        figure.savefig(path, format="png")
