"""The pictures that the long runs leave beside the profile."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure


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
