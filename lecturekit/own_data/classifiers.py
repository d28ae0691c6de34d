"""The three classifiers, each as an explorer that fits the user's columns."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..checks import Array
from ..display import colors, draw
from ..display.controls import log_slider
from ..estimators.bayes import BayesClassifier, Classifier, ParzenClassifier, choose_h
from ..estimators.gaussian import Gaussian
from ..estimators.knn import KNNClassifier, choose_k
from .columns import Shown
from .plan import MAP_SIDE, Plan, in_units, subsample_of


def gaussian(data: Shown, ax: Axes) -> Plan:
    """One Gaussian a class. It has nothing to tune, and the features' units do not matter."""
    X, y, used, source = _labeled_rows(data, len(data.X))
    rule = BayesClassifier(X, y, lambda rows: Gaussian.fit(pd.DataFrame(rows, columns=data.names)))
    error = rule.error_rate(X, y)

    def own_gaussian_classifier() -> str:
        _draw_rule(ax, rule)
        return f"training error {error:.1%}"

    return Plan(own_gaussian_classifier, {}, f"lk.BayesClassifier({source}, lk.Gaussian.fit)", used)


def parzen(data: Shown, ax: Axes) -> Plan:
    """h is in units of each feature's `scale`."""
    X, y, used, source = _labeled_rows(data, 1_000)
    best = choose_h(X / data.scale, y).best

    def own_parzen_classifier(h: float) -> str:
        _draw_rule(ax, rule := ParzenClassifier(X, y, h * data.scale))
        return f"h = {in_units(data, rule.h)}: leave-one-out error {rule.leave_one_out_error():.1%}"

    code = f"lk.ParzenClassifier({source}, {{h}} * shown.scale)"
    return Plan(own_parzen_classifier, {"h": log_slider(best / 10, best * 20, best)}, code, used)


def knn(data: Shown, ax: Axes) -> Plan:
    """Distances are measured after dividing each feature by its `scale`."""
    X, y, used, source = _labeled_rows(data, 1_000)
    weights, ks = 1 / data.scale, range(1, min(len(X) - 1, 150) + 1)
    best, _, errors = choose_k(X, y, ks, feature_weights=weights)
    if data.d == 2:
        nearest = KNNClassifier(X, y, 1, feature_weights=weights)
        maps = nearest.decide_each_k(draw.plane_grid(ax, MAP_SIDE), ks)

    def own_knn_classifier(k: int) -> str:
        if data.d == 2:
            draw.decision_map(ax, maps[k - 1])
        else:
            _draw_rule(ax, KNNClassifier(X, y, k))
        return f"K = {k}: leave-one-out error {errors[k - 1]:.1%}"

    controls = {"k": log_slider(1, len(ks), best, integer=True, label="K")}
    code = f"lk.KNNClassifier({source}, {{k}}, feature_weights=1 / shown.scale)"
    return Plan(own_knn_classifier, controls, code, used)


def _labeled_rows(data: Shown, most: int) -> tuple[Array, Array, Array, str]:
    if data.y is None:
        raise ValueError("A classifier needs a label. Pick a column of classes.")
    used, part = subsample_of(data, most)
    return data.X[used], data.y[used], used, f"shown.X{part}, shown.y{part}"


def _draw_rule(ax: Axes, rule: Classifier) -> None:
    """The decision regions in the plane, or each class's posterior on a line."""
    if rule.d == 2:
        return draw.decision_map(ax, rule.decide(draw.plane_grid(ax, MAP_SIDE)))
    grid = draw.line_grid(ax, 400)
    for posterior, color in zip(np.transpose(rule.predict_proba(grid)), colors.CLASSES):
        ax.plot(grid, posterior, color=color)
