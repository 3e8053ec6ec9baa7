"""The six estimators of Spieker and Gotlieb, fitted by scikit-learn and then copied out as plain data."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import RidgeCV
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR

from fzn_genet.profile.bounds import Scaling, compressed
from fzn_genet.profile.regressors import Kernel, Layer, Network, Node, Regressor, Trees

type Array = NDArray[np.float64]
CAUTION = 0.9  # the weight of an estimate that is too low, against the rest for one that is too high
LEAST_SPREAD = 0.25  # so that a feature which hardly varied in training does not loom large later


def fit_scaling(rows: Sequence[dict[str, float]]) -> Scaling:
    names = list(rows[0])
    table = np.array([[compressed(row[name]) for name in names] for row in rows])
    return Scaling(names, plain(table.mean(axis=0)), plain(np.maximum(table.std(axis=0), LEAST_SPREAD)))


def plain(array: Any) -> Any:
    return np.round(array, 6).tolist()


def boosted_trees(inputs: Array, targets: Array, seed: int, *, asymmetric: bool) -> Regressor:
    loss = {"loss": "quantile", "alpha": CAUTION} if asymmetric else {}
    fitted = GradientBoostingRegressor(max_features="sqrt", min_samples_leaf=3, random_state=seed, **loss)
    fitted.fit(inputs, targets)
    trees = []
    for (stage,) in fitted.estimators_:
        tree = stage.tree_  # its nodes are numbered depth first, and a leaf's feature is negative
        values = np.where(tree.feature < 0, fitted.learning_rate * tree.value[:, 0, 0], tree.threshold)
        trees.append(list(map(Node, tree.feature.tolist(), plain(values), tree.children_right.tolist(), strict=True)))
    return Trees(float(fitted.init_.predict(inputs[:1])[0]), trees)


def neural_network(inputs: Array, targets: Array, seed: int, *, asymmetric: bool) -> Regressor:
    """scikit-learn has no asymmetric loss for it, but refitting with more weight where it is too low comes to that."""
    fitted = MLPRegressor(
        hidden_layer_sizes=(24,), solver="lbfgs", alpha=1.0, max_iter=40, warm_start=True, random_state=seed
    )
    centre, spread = targets.mean(), targets.std() or 1
    targets, weights = (targets - centre) / spread, np.ones(len(targets))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for _ in range(3 if asymmetric else 1):
            fitted.fit(inputs, targets, sample_weight=weights)
            weights = 2 * np.where(fitted.predict(inputs) < targets, CAUTION, 1 - CAUTION)
    (inner, outer), (inner_biases, outer_bias) = fitted.coefs_, fitted.intercepts_
    output = Layer(plain(spread * outer.T), plain(spread * outer_bias + centre))
    return Network([Layer(plain(inner.T), plain(inner_biases)), output])


def support_vectors(inputs: Array, targets: Array, seed: int) -> Regressor:
    gamma, spread = float(1 / (inputs.shape[1] * inputs.var() or 1)), targets.std() or 1
    fitted = SVR(gamma=gamma, C=2 * spread, epsilon=0.2 * spread).fit(inputs, targets)
    vectors = np.round(fitted.support_vectors_, 3).tolist()
    return Kernel(float(fitted.intercept_[0]), gamma, vectors, plain(fitted.dual_coef_[0]))


def linear_regression(inputs: Array, targets: Array, seed: int) -> Regressor:
    """With a ridge, as there are often more features than instances."""
    fitted = RidgeCV(np.logspace(-2, 3, 6)).fit(inputs, targets)
    return Network([Layer([plain(fitted.coef_)], [float(fitted.intercept_)])])


ESTIMATORS: dict[str, Callable[[Array, Array, int], Regressor]] = {
    "trees-asymmetric": partial(boosted_trees, asymmetric=True),
    "trees": partial(boosted_trees, asymmetric=False),
    "linear": linear_regression,
    "network-asymmetric": partial(neural_network, asymmetric=True),
    "network": partial(neural_network, asymmetric=False),
    "svm": support_vectors,
}
