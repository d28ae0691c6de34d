"""The three classifiers, each as an explorer that fits the user's columns."""

import numpy as np
from matplotlib.axes import Axes

from ..checks import Array
from ..display import colors, draw
from ..display.controls import log_slider, smoothing_presets
from ..estimators.bayes import BayesClassifier, Classifier, ParzenClassifier, choose_h
from ..estimators.gaussian import Gaussian
from ..estimators.knn import KNNClassifier, choose_k
from .columns import Columns
from .plan import MAP_SIDE, Plan, in_units, subsample_of

VOTING_ROWS = 1_000
MOST_NEIGHBORS = 150


def gaussian(data: Columns, ax: Axes) -> Plan:
    """One Gaussian a class. It has nothing to tune, and the features' units do not matter."""
    X, y, source, note = _labeled_rows(data, len(data.X))
    rule = BayesClassifier(X, y, Gaussian.fit)
    error = rule.error_rate(X, y)

    def own_gaussian_classifier(ax: Axes) -> str:
        _draw_rule(data, ax, rule)
        return f"training error {error:.1%}"

    code = f"lk.BayesClassifier({source}, lk.Gaussian.fit)"
    return Plan(own_gaussian_classifier, {}, {}, code, note)


def parzen(data: Columns, ax: Axes) -> Plan:
    """h is in units of each feature's `scale`."""
    X, y, source, note = _labeled_rows(data, VOTING_ROWS)
    best = choose_h(X / data.scale, y).best

    def own_parzen_classifier(ax: Axes, h: float) -> str:
        rule = ParzenClassifier(X, y, h * data.scale)
        _draw_rule(data, ax, rule)
        return f"leave-one-out error {rule.leave_one_out_error():.1%} at h = {in_units(data, h)}"

    controls = {"h": log_slider(best / 10, best * 20, best)}
    code = f"lk.ParzenClassifier({source}, {{h}} * data.scale)"
    return Plan(own_parzen_classifier, controls, smoothing_presets("h", best), code, note)


def knn(data: Columns, ax: Axes) -> Plan:
    """Distances are measured after dividing each feature by its `scale`."""
    X, y, source, note = _labeled_rows(data, VOTING_ROWS)
    weights, ks = 1 / data.scale, range(1, min(len(X) - 1, MOST_NEIGHBORS) + 1)
    best, _, errors = choose_k(X, y, ks, feature_weights=weights)
    if data.d == 2:
        nearest = KNNClassifier(X, y, 1, feature_weights=weights)
        maps = nearest.decide_each_k(draw.plane_grid(ax, MAP_SIDE), ks)

    def own_knn_classifier(ax: Axes, k: int) -> str:
        if data.d == 2:
            draw.decision_map(ax, maps[k - 1])
        else:
            _draw_rule(data, ax, KNNClassifier(X, y, k))
        return f"leave-one-out error {errors[k - 1]:.1%}"

    controls = {"k": log_slider(1, len(ks), best, integer=True, label="K")}
    code = f"lk.KNNClassifier({source}, {{k}}, feature_weights=1 / data.scale)"
    return Plan(own_knn_classifier, controls, smoothing_presets("k", best), code, note)


def _labeled_rows(data: Columns, most: int) -> tuple[Array, Array, str, str]:
    if data.y is None:
        raise ValueError("A classifier needs a label. Pick a column of classes.")
    rows, source, note = subsample_of(data, "X", most)
    return data.X[rows], data.y[rows], f"{source}, {source.replace('.X', '.y')}", note


def _draw_rule(data: Columns, ax: Axes, rule: Classifier) -> None:
    """The decision regions in the plane, or each class's posterior on a line."""
    if data.d == 2:
        draw.decision_map(ax, rule.decide(draw.plane_grid(ax, MAP_SIDE)))
        return
    grid = draw.line_grid(ax, 400)
    for posterior, color in zip(np.transpose(rule.predict_proba(grid)), colors.CLASSES):
        ax.plot(grid, posterior, color=color)
