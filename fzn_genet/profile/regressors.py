"""Fitted regressors as plain data, so that solving needs no learning library and a profile outlives its versions."""

from math import dist, exp, sumprod

from msgspec import Struct


class Node(Struct, array_like=True):
    feature: int  # negative in a leaf
    value: float  # the threshold, or the leaf's result
    right: int  # the left child is the next node


class Trees(Struct, tag="trees", forbid_unknown_fields=True):
    base: float
    trees: list[list[Node]]

    def fits(self, width: int) -> bool:
        inner = ((at, node, tree) for tree in self.trees for at, node in enumerate(tree) if node.feature >= 0)
        return all(self.trees) and all(node.feature < width and at < node.right < len(tree) for at, node, tree in inner)

    def predict(self, inputs: list[float]) -> float:
        total = self.base
        for tree in self.trees:
            at = 0
            while (node := tree[at]).feature >= 0:
                at = at + 1 if inputs[node.feature] <= node.value else node.right
            total += node.value
        return total


class Layer(Struct, forbid_unknown_fields=True):
    weights: list[list[float]]  # for each unit
    biases: list[float]


class Network(Struct, tag="network", forbid_unknown_fields=True):
    """Rectified between its layers. With just one, it is a linear regression."""

    layers: list[Layer]

    def fits(self, width: int) -> bool:
        for layer in self.layers:
            if len(layer.weights) != len(layer.biases) or any(len(unit) != width for unit in layer.weights):
                return False
            width = len(layer.biases)
        return width == 1 and bool(self.layers)

    def predict(self, inputs: list[float]) -> float:
        for layer in self.layers:
            sums = [sumprod(unit, inputs) + bias for unit, bias in zip(layer.weights, layer.biases, strict=True)]
            inputs = [max(total, 0.0) for total in sums]
        return sums[0]


class Kernel(Struct, tag="kernel", forbid_unknown_fields=True):
    """A support vector machine with a radial basis."""

    base: float
    gamma: float
    vectors: list[list[float]]
    weights: list[float]

    def fits(self, width: int) -> bool:
        return self.gamma >= 0 and len(self.vectors) == len(self.weights) and {*map(len, self.vectors)} <= {width}

    def predict(self, inputs: list[float]) -> float:
        distances = (dist(vector, inputs) for vector in self.vectors)
        return self.base + sumprod(self.weights, (exp(-self.gamma * each * each) for each in distances))


type Regressor = Trees | Network | Kernel
