"""pandas' labels are matched by name or refused, and never ignored."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecturekit as lk

rng = np.random.default_rng(0)
KINDS = pd.Series(["well"] * 30 + ["ill"] * 10)
TABLE = pd.DataFrame({"width": rng.normal(size=40), "height": 9 * rng.normal(size=40)})
TABLE["width"] += 3 * (KINDS == "ill")
SWAPPED = TABLE[["height", "width"]]
ANSWERS = {
    "Gaussian": lambda x: lk.Gaussian.fit(x).pdf,
    "Gaussian from moments": lambda x: lk.Gaussian(x.mean(), x.cov()).pdf,
    "histogram": lambda x: lk.Histogram(x, 3).pdf,
    "Parzen": lambda x: lk.Parzen(x, 1).pdf,
    "K-NN density": lambda x: lk.KNNDensity(x, 5).pdf,
    "K-NN radius": lambda x: lk.KNNDensity(x, 5).radius,
    "K-NN volume": lambda x: lk.KNNDensity(x, 5).volume,
    "mixture": lambda x: lk.Mixture.fit(x, 2).pdf,
    "responsibilities": lambda x: lk.Mixture.fit(x, 2).responsibilities,
    "radial basis": lambda x: lk.Mixture.from_centers(x, SWAPPED.iloc[:2]).pdf,
    "EM steps": lambda x: lk.Mixture.fit(x, 2).em_steps(SWAPPED, 2)[-1].pdf,
    "Bayes": lambda x: lk.BayesClassifier(x, KINDS, lk.Gaussian.fit).predict_proba,
    "Parzen classifier": lambda x: lk.ParzenClassifier(x, KINDS, 1).decide,
    "K-NN classifier": lambda x: lk.KNNClassifier(x, KINDS, 3).predict_proba,
    "each K": lambda x: lambda q: lk.KNNClassifier(x, KINDS, 3).decide_each_k(q, [1])[0],
}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_querys_columns_go_by_name(name):
    answer = ANSWERS[name](TABLE)
    expected = answer(TABLE.to_numpy())
    for same in [SWAPPED, SWAPPED.assign(kind=KINDS), pd.DataFrame(TABLE.to_numpy())]:
        assert_allclose(answer(same), expected)
    assert_allclose(answer(SWAPPED.iloc[35]), expected[35:36])
    with pytest.raises(ValueError, match="Expected the names.*'height'.*'depth'"):
        answer(TABLE.rename(columns={"height": "depth"}))


@pytest.mark.parametrize("given", [pd.Series, dict])
def test_one_value_a_feature_goes_by_name(given):
    values = given({"height": 5, "width": 2})
    assert lk.Parzen(TABLE, values).h.tolist() == [2, 5]
    assert lk.ParzenClassifier(TABLE, KINDS, values).h.tolist() == [2, 5]
    assert lk.KNNClassifier(TABLE, KINDS, 1, "euclidean", values).feature_weights.tolist() == [2, 5]
    assert lk.Histogram(TABLE, values).counts.shape == (2, 5)
    edges = lk.Histogram(TABLE, 1, given({"height": (0, 5), "width": (1, 2)})).edges
    assert_allclose(edges, [[1, 2], [0, 5]])
    with pytest.raises(ValueError, match="depth"):
        lk.Parzen(TABLE, given({"depth": 5, "width": 2}))


def test_tables_of_parameters_go_by_name():
    assert_allclose(lk.Gaussian(TABLE.mean(), SWAPPED.cov()).cov, TABLE.cov())
    assert_allclose(lk.kmeans_steps(TABLE, SWAPPED.iloc[:2])[0].centers, TABLE.iloc[:2])
    for limits in [SWAPPED.agg(["min", "max"]), SWAPPED.agg(["min", "max"]).T]:
        assert_allclose(lk.Histogram(TABLE, 2, limits).edges, lk.Histogram(TABLE, 2).edges)
    with pytest.raises(ValueError, match="differ in name or order"):
        lk.Mixture([0.5, 0.5], [lk.Gaussian.fit(TABLE), lk.Gaussian.fit(SWAPPED)])


@pytest.mark.parametrize("labels", [KINDS, (KINDS == "well").astype(int)])
def test_priors_go_by_label(labels):
    rule = lk.BayesClassifier(TABLE, labels, lk.Gaussian.fit, labels.value_counts(normalize=True))
    assert rule.priors.tolist() == [0.25, 0.75]
    with pytest.raises(ValueError, match="priors"):
        lk.BayesClassifier(TABLE, labels, lk.Gaussian.fit, pd.Series({"a": 0.5, "b": 0.5}))


def test_labels_in_another_order_than_their_rows_are_refused():
    with pytest.raises(ValueError, match="same index in different orders"):
        lk.KNNClassifier(TABLE.sort_values("height"), KINDS, 1)


def test_an_error_rate_refuses_renamed_labels_but_counts_a_new_class_as_wrong():
    rule = lk.KNNClassifier([0, 5, 9], ["0", "1", "1"], 1)
    for renamed in [[0, 1], ["0", "one"]]:
        with pytest.raises(ValueError, match="match none of the classes"):
            rule.error_rate([0, 9], renamed)
    assert rule.error_rate([0, 9, 9, 9], ["0", "1", "1", "2"]) == 0.25
