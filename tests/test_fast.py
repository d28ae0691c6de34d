"""Each quicker route against the plain formula, on input that is sure to take that route."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist

import lecturekit as lk
from lecturekit.estimators import fast
from lecturekit.estimators.parzen import WINDOWS

SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}
LINE = np.linspace(-3, 3, 900)[:, None]
GRID = np.stack(np.meshgrid(LINE[::30], LINE[::30]), axis=-1).reshape(-1, 2)
CLOUD = np.random.default_rng(9).normal(size=(300, 6))


@pytest.mark.parametrize("origin", [0, 1.7e9])
@pytest.mark.parametrize(
    "kernel, q",
    [
        *((kernel, LINE) for kernel in WINDOWS),
        *(("gaussian", q) for q in [GRID, CLOUD, CLOUD[:, :2]]),
    ],
)
def test_a_shortcut_gives_parzens_formula(kernel, q, origin):
    x = origin + np.random.default_rng(0).normal(size=(2000, q.shape[1]))
    estimate = lk.Parzen(x, 0.7, kernel)
    quick = fast.window_sums(estimate, origin + q)
    plain = estimate.formula(origin + q, x, np.ones(len(x)), estimate.h)
    assert np.mean(quick >= 0) > 0.9
    exact = origin == 0 or kernel in ("gaussian", "epanechnikov")  # or an edge's slack shows
    assert_allclose(quick[quick >= 0], plain[quick >= 0], 1e-10, 0 if exact else 1)


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("kernel", WINDOWS)
@pytest.mark.parametrize("h", [0.02, 1.5])
def test_leaving_out_many_points_at_once(d, kernel, h):
    x = np.random.default_rng(1).normal(size=(600, d))
    x[0] = 7  # alone in its window
    left_out = lk.Parzen(x, h, kernel).leave_one_out_logpdf()
    for i in [*range(15), x[:, 0].argmax()]:
        assert left_out[i] == pytest.approx(
            lk.Parzen(np.delete(x, i, 0), h, kernel).logpdf(x[i])[0]
        )


@pytest.mark.parametrize("d", [1, 2])
def test_pooled_distances_give_the_sum_over_all_pairs(d):
    x = np.random.default_rng(2).normal(size=(700, d)).round(2)
    squares, pairs = fast.pair_distances(x)
    for h in [0.003, 0.1, 5]:
        plain = 2 * np.exp(-pdist(x, "sqeuclidean") / h**2).sum()
        assert pairs @ np.exp(-squares / h**2) == pytest.approx(plain, rel=1e-6)


def awkward_rows(kind, d):
    x = np.random.default_rng(d).normal(size=(500, d))
    return {
        "plain": x,
        "yes or no": 1.0 * (x > 0),
        "all equal": 0 * x,
        "offset": 1.7e9 + x.round(),
        "outlier": np.r_[x[1:], np.full((1, d), 1e30)],
        "tight clusters": 1e-5 * x + 1e3 * (x[:, :1] > 0),
    }[kind]


@pytest.mark.parametrize("d", [1, 3, 12, 70])
@pytest.mark.parametrize("metric", SCIPY_NAMES)
@pytest.mark.parametrize(
    "kind", ["plain", "yes or no", "all equal", "offset", "outlier", "tight clusters"]
)
def test_the_search_finds_the_votes_of_all_distances_sorted(kind, metric, d):
    rows, ks = awkward_rows(kind, d), [7, 1, 2, 400]
    q, X, y = rows[:100], rows[100:], np.arange(400) % 3
    distances = cdist(X, q, SCIPY_NAMES[metric])
    order = distances.argsort(axis=0)
    everyone = fast.Neighbors(
        q, abs(q).sum(axis=1), np.sort(distances, axis=0), y[order], order >= 0, 3
    )
    each_k = lk.KNNClassifier(X, y, 1, metric).decide_each_k(q, ks)
    for k, winners in zip(ks, each_k):
        rule = lk.KNNClassifier(X, y, k, metric)
        assert_allclose(rule.predict_proba(q), rule.vote(everyone, k).T / k)
        assert_array_equal(winners, rule.decide(q))
        radius = lk.KNNDensity(X, k, metric, corrected=False).radius(q)
        assert_allclose(radius, everyone.distances[k - 1], 1e-12)


@pytest.mark.parametrize("kind", ["plain", "yes or no", "all equal"])
@pytest.mark.parametrize("metric", SCIPY_NAMES)
@pytest.mark.parametrize("d", [2, 9])
def test_the_search_leaves_each_point_out(kind, metric, d):
    X, y = awkward_rows(kind, d)[:50], np.arange(50) % 2
    rules = (lk.KNNClassifier(np.delete(X, i, 0), np.delete(y, i), 3, metric) for i in range(50))
    errors = [rule.predict(row)[0] != label for rule, row, label in zip(rules, X, y)]
    assert lk.choose_k(X, y, [1, 3], metric).errors[1] == np.mean(errors)


def test_what_a_student_reads_is_what_runs(monkeypatch):
    assert "self.window.phi(u) @ weights" in inspect.getsource(lk.Parzen)
    estimate, formula = lk.Parzen([0, 1], 1), lk.Parzen.formula
    before = estimate.pdf([0.3])
    monkeypatch.setattr(lk.Parzen, "formula", lambda *arguments: 2 * formula(*arguments))
    assert_allclose(estimate.pdf([0.3]), 2 * before)
