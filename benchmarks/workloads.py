"""The estimators' jobs, each for us and for the library that a student would otherwise use."""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from KDEpy import FFTKDE
from scipy.stats import gaussian_kde
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from statsmodels.nonparametric.kernel_density import KDEMultivariate

import lecturekit as lk

warnings.filterwarnings("ignore", module="sklearn|statsmodels|pandas")
LINE = lk.data.marron_wand("skewed bimodal")
PLANE = lk.data.Population([lk.Gaussian(mean, 1) for mean in [(-1, 0), (1, 0), (0, 2)]])
KS = range(1, 50, 2)


class Job(NamedTuple):
    """`gap` measures how far the two results differ."""

    ours: Callable
    peer: Callable
    gap: Callable | None = lambda a, b: np.abs(a - b).max() / np.abs(b).max()


def seconds(function):
    """The least processor time of seven runs, or of those that fit in 2 s; and the result."""
    times = []
    while len(times) < 7 and sum(times) < 2:
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


def square(side):
    return np.stack(np.meshgrid(*[np.linspace(-4, 4, side)] * 2), axis=-1).reshape(-1, 2)


def parzen(n, h):
    x, q = LINE.sample(n), np.linspace(-4, 4, 1024)
    return Job(lambda: lk.Parzen(x, h).pdf(q), lambda: gaussian_kde(x, h / x.std(ddof=1))(q))


def parzen_2d(n, on_grid):
    X, q = PLANE.sample(n)[0], square(128) if on_grid else PLANE.sample(n, seed=1)[0]
    X = X @ np.linalg.inv(np.linalg.cholesky(np.cov(X.T))).T  # so that scipy's kernel is round
    return Job(lambda: lk.Parzen(X, 0.3).pdf(q), lambda: gaussian_kde(X.T, 0.3)(q.T))


def binned(n, first):
    x, q = LINE.sample(n), np.linspace(-7, 7, 1024)
    kept = lk.BinnedParzen(x, 0.05)
    return Job(
        lambda: (lk.BinnedParzen(x, 0.1) if first else kept.with_h(0.1)).pdf(q),
        lambda: FFTKDE(bw=0.1).fit(x).evaluate(q),
    )


def knn_map(n, k=15):
    (X, y), q = PLANE.sample(n), square(200)
    return Job(
        lambda: lk.KNNClassifier(X, y == 0, k).predict(q),
        lambda: KNeighborsClassifier(k).fit(X, y == 0).predict(q),
        lambda a, b: np.mean(a != b),
    )


def knn_wide(n, d, metric="euclidean", yes_no=False):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=n)
    X, q = rng.normal(size=(2, n, d)) + 0.3 * y[:, None]
    X, q = (1.0 * (X > 0), 1.0 * (q > 0)) if yes_no else (X, q)
    return Job(
        lambda: lk.KNNClassifier(X, y == 0, 5, metric).predict(q),
        lambda: KNeighborsClassifier(5, metric=metric).fit(X, y == 0).predict(q),
        None if yes_no else lambda a, b: np.mean(a != b),  # scikit-learn breaks ties by row order
    )


def knn_density(n):
    x, q = LINE.sample(n), np.linspace(-4, 4, 1024)

    def peer():
        radius = NearestNeighbors(n_neighbors=30).fit(x[:, None]).kneighbors(q[:, None])[0][:, -1]
        return 29 / (n * 2 * radius)

    return Job(lambda: lk.KNNDensity(x, 30).pdf(q), peer)


def choose_k(n, yes_no=False):
    X, y = PLANE.sample(n)
    if yes_no:
        X = 1.0 * (np.random.default_rng(0).normal(size=(n, 20)) + 0.3 * y[:, None] > 0)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": KS}, cv=10)
    return Job(lambda: lk.choose_k(X, y, KS), lambda: search.fit(X, y), None)


def lscv(n):
    x = LINE.sample(n)
    return Job(lambda: lk.bandwidth(x, "lscv"), lambda: KDEMultivariate(x, "c", "cv_ls").bw[0])


def em(n, steps=20):
    X, means = PLANE.sample(n)[0], [(-2, -1), (2, 1), (0, 3)]
    start = lk.Mixture([1 / 3] * 3, [lk.Gaussian(mean, 1) for mean in means])
    given = {"weights_init": start.weights, "means_init": means, "precisions_init": [np.eye(2)] * 3}
    peer = GaussianMixture(3, tol=0, reg_covar=0, max_iter=steps, init_params="random", **given)
    return Job(lambda: start.em_steps(X, steps)[-1].weights, lambda: peer.fit(X).weights_)


def histogram(n):
    x = LINE.sample(n)
    return Job(lambda: lk.Histogram(x, 50).counts, lambda: np.histogram(x, 50)[0])


def kmeans(n):
    X = PLANE.sample(n)[0]
    return Job(lambda: lk.kmeans(X, 3).squared_error, lambda: KMeans(3, n_init=10).fit(X).inertia_)


# The job, its size, the peer, and how to set it up at a size.
WORKLOADS = [
    *(
        (f"Parzen, 1,024 queries, h = {h}", 10_000, "scipy", lambda n, h=h: parzen(n, h))
        for h in [0.01, 0.2, 3]
    ),
    ("2-D Parzen, 128×128 grid", 2_000, "scipy", lambda n: parzen_2d(n, True)),
    ("2-D Parzen, N scattered queries", 3_000, "scipy", lambda n: parzen_2d(n, False)),
    ("binned Parzen, first h", 1_000_000, "KDEpy", lambda n: binned(n, True)),
    ("binned Parzen, each new h", 1_000_000, "KDEpy", lambda n: binned(n, False)),
    ("K-NN map, 200×200 grid, K = 15", 500, "scikit-learn", knn_map),
    *(
        (f"K-NN, {d} features, N queries", 3_000, "scikit-learn", lambda n, d=d: knn_wide(n, d))
        for d in [64, 784]
    ),
    *(
        (
            f"K-NN, {d} yes/no features, {m}",
            4_000,
            "scikit-learn",
            partial(knn_wide, d=d, metric=m, yes_no=True),
        )
        for d, m in [
            (4, "euclidean"),
            (8, "euclidean"),
            (20, "euclidean"),
            (20, "manhattan"),
            (20, "chebyshev"),
        ]
    ),
    (
        "choosing K, 20 yes/no features",
        4_000,
        "10-fold `GridSearchCV`",
        partial(choose_k, yes_no=True),
    ),
    ("leave-one-out error, 25 values of K", 500, "10-fold `GridSearchCV`", choose_k),
    ("least-squares cross-validation", 1_000, "statsmodels", lscv),
    ("20 EM steps, 2-D, 3 components", 20_000, "scikit-learn", em),
    ("K-NN density, 1,024 queries", 10_000, "scikit-learn", knn_density),
    ("histogram", 100_000, "numpy", histogram),
    ("k-means, best of 10", 5_000, "scikit-learn", kmeans),
]
