"""The Bayes error against closed forms."""

import numpy as np
import pytest
from scipy.stats import norm

import lecturekit as lk
from lecturekit.data import Exponential, Population, Uniform
from lecturekit.theory.decisions import bayes_error


@pytest.mark.parametrize("sd", [0.5, 1e-2, 1e-4, 1e-7])
def test_a_narrow_class_on_a_line(sd):
    crossing = sd * np.sqrt(2 * np.log(sd) / (sd**2 - 1))
    expected = norm.cdf(crossing) - 0.5 + norm.sf(crossing / sd)
    two = Population([lk.Gaussian(0, 1), lk.Gaussian(0, sd**2)])
    assert bayes_error(two) == pytest.approx(expected, rel=1e-3, abs=1e-8)


@pytest.mark.parametrize("variance", [0.25, 1e-3, 1e-8])
def test_a_narrow_class_in_the_plane(variance):
    half_square = variance * np.log(variance) / (variance - 1)
    expected = (1 - np.exp(-half_square) + np.exp(-half_square / variance)) / 2
    two = Population([lk.Gaussian([0, 0], 1), lk.Gaussian([0, 0], variance)])
    assert bayes_error(two) == pytest.approx(expected, rel=1e-3, abs=1e-8)


def test_two_narrow_classes_beside_a_wide_one():
    narrow = [lk.Gaussian(mean, 1e-12) for mean in (-1e-6, 1e-6)]
    three = Population([lk.Gaussian(50, 1), *narrow])
    assert bayes_error(three) == pytest.approx(2 / 3 * norm.sf(1), rel=1e-4)


@pytest.mark.parametrize(
    "densities, expected",
    [
        ([Uniform(0, 2), Uniform(1, 4)], 1 / 6),
        ([Uniform(0, 1e6), Uniform(5, 6)], 0.5e-6),
        ([Exponential(1), Exponential(2)], 3 / 8),
    ],
)
def test_classes_with_edges(densities, expected):
    assert bayes_error(Population(densities)) == pytest.approx(expected, rel=1e-5)


def test_a_class_that_no_grid_can_follow_is_refused():
    needle = lk.Gaussian([0, 0], [[1, 1 - 1e-9], [1 - 1e-9, 1]])
    with pytest.raises(ValueError, match="Class 1 is too thin"):
        bayes_error(Population([lk.Gaussian([0, 0], 1), needle]))
