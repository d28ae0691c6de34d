"""Classifiers against scikit-learn where votes are untied, and against the rules where not."""

import numpy as np
import pytest
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

import lecturekit as lk

METRICS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
each_seed = pytest.mark.parametrize("seed", range(3))


def problem(seed, n=90):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n)
    return rng.normal(size=(n, 2)) + y[:, None], y, 1 + rng.normal(size=(150, 2))


def plain_votes(X, y, q, k, p):
    """Exact for whole numbers: the shares of the K votes, and each class's nearest distance."""
    distances = np.linalg.norm(X - q, p, axis=1)
    radius = np.sort(distances)[k - 1]
    inside, edge = distances < radius, distances == radius
    votes = np.bincount(y, inside + edge * (k - inside.sum()) / edge.sum(), 3)
    return votes / k, np.array([distances[y == c].min() for c in range(3)])


@each_seed
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("k", [1, 4, 15])
def test_knn_agrees_with_scikit_learn(seed, metric, k):
    X, y, q = problem(seed)
    ours = lk.KNNClassifier(X, y, k, metric, feature_weights=[1, 3])
    peer = KNeighborsClassifier(k, metric=metric).fit(X * [1, 3], y)
    proba = peer.predict_proba(q * [1, 3])
    np.testing.assert_allclose(ours.predict_proba(q), proba)
    untied = np.diff(np.sort(proba))[:, -1] > 0
    np.testing.assert_array_equal(ours.predict(q)[untied], peer.predict(q * [1, 3])[untied])


@each_seed
@pytest.mark.parametrize("metric", METRICS)
def test_ties_are_shared_and_go_to_the_nearer_class_despite_rounding(seed, metric):
    X, y, q = problem(seed)
    X, q, ks = X.round(), np.unique(q.round(), axis=0), [5, 1, 2, 12, 90]
    each_k = lk.KNNClassifier(X / 10 + 7, y, 1, metric).decide_each_k(q / 10 + 7, ks)
    for k, winners in zip(ks, each_k):
        shares, nearest = np.transpose(
            [plain_votes(X, y, at, k, METRICS[metric]) for at in q], (1, 0, 2)
        )
        proba = lk.KNNClassifier(X / 10 + 7, y, k, metric).predict_proba(q / 10 + 7)
        np.testing.assert_allclose(proba, shares, atol=1e-12)
        leading = np.isclose(shares, shares.max(axis=1, keepdims=True))
        np.testing.assert_array_equal(winners, np.where(leading, nearest, np.inf).argmin(axis=1))


@pytest.mark.parametrize("decimals", [0, 8])
@pytest.mark.parametrize(
    "build",
    [
        lambda X, y: lk.KNNClassifier(X, y, 1),
        lambda X, y: lk.KNNClassifier(X, y, 6, "manhattan"),
        lambda X, y: lk.ParzenClassifier(X, y, 0.4),
        lambda X, y: lk.ParzenClassifier(X, y, 1.1, "cube"),
    ],
)
def test_leaving_one_out_is_refitting_without_it(decimals, build):
    X, y, _ = problem(4, n=60)
    X = X.round(decimals)
    errors = [
        build(np.delete(X, i, 0), np.delete(y, i)).error_rate(X[[i]], y[[i]]) for i in range(60)
    ]
    assert build(X, y).leave_one_out_error() == np.mean(errors)


@each_seed
def test_parzen_posterior_is_the_share_of_the_kernel_sums(seed):
    X, y, q = problem(seed)
    densities = [KernelDensity(bandwidth=0.5).fit(X[y == c]).score_samples(q) for c in range(3)]
    sums = np.exp(densities).T * np.bincount(y)
    expected = sums / sums.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(lk.ParzenClassifier(X, y, 0.5).predict_proba(q), expected, atol=1e-6)


def test_priors_move_the_threshold_to_where_theory_puts_it():
    rule = lk.BayesClassifier([-2, 0, 0, 2], list("aabb"), lk.Gaussian.fit, {"b": 0.1, "a": 0.9})
    assert rule.predict([1.0985, 1.0987]).tolist() == ["a", "b"]


def test_an_empty_window_is_undecided_and_counts_as_wrong():
    rule = lk.ParzenClassifier([0, 9], [1, 2], 1, "cube")
    np.testing.assert_array_equal(rule.predict_proba([0, 4]), [[1, 0], [np.nan, np.nan]])
    assert rule.predict([0, 4], undecided="?").tolist() == [1, "?"]
    assert rule.error_rate([0, 4], [1, 2]) == 0.5


def test_choices_have_the_least_leave_one_out_error():
    X, y, _ = problem(5)
    k, h = lk.choose_k(X, y), lk.choose_h(X, y)
    assert lk.KNNClassifier(X, y, k.best).leave_one_out_error() == k.errors.min() < k.errors[0]
    assert lk.ParzenClassifier(X, y, h.best).leave_one_out_error() == h.errors.min() < h.errors[0]


def test_choose_h_refuses_more_rows_than_it_can_do():
    with pytest.raises(ValueError, match="at most 20,000 rows"):
        lk.choose_h(np.arange(20_001), np.arange(20_001) % 2)
