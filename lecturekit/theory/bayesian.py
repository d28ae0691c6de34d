"""Bayesian learning of a normal mean on a line, when the variance is known."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import as_line, as_numbers, per_feature
from ..estimators.gaussian import Gaussian


def posterior(x: ArrayLike, variance: float, prior: Gaussian) -> Gaussian:
    """The belief about the mean after the samples x, each drawn with that `variance`.

    >>> belief = posterior([2], variance=1, prior=lk.Gaussian(0, 1))
    >>> belief.mean, belief.cov
    (array([1.]), array([[0.5]]))
    """
    sample_mean, its_variance = _evidence(x, variance)
    prior_mean, prior_variance = _moments(prior, "prior")
    precision = 1 / prior_variance + 1 / its_variance
    weight = 1 / its_variance / precision
    return Gaussian(weight * sample_mean + (1 - weight) * prior_mean, 1 / precision)


def predictive(belief: Gaussian, variance: float) -> Gaussian:
    """The density of the next sample, given a prior or posterior `belief` about the mean.

    >>> predictive(lk.Gaussian(1, 0.5), variance=1).cov
    array([[1.5]])
    """
    mean, doubt = _moments(belief, "belief")
    return Gaussian(mean, per_feature(variance, 1, "the variance") + doubt)


def uniform_posterior_mean(x: ArrayLike, variance: float, low: float, high: float) -> float:
    """The posterior mean under a prior that is flat from `low` to `high` and zero outside.

    >>> round(uniform_posterior_mean([2] * 1000, variance=1, low=-1, high=1), 5)
    0.999
    """
    sample_mean, its_variance = _evidence(x, variance)
    ends = as_numbers([low, high], "low and high")
    if ends.shape != (2,) or low >= high:
        raise ValueError(f"The prior needs two numbers low < high, not {low} and {high}.")
    # The textbook ratio of normal tails is 0/0 once the data lie far outside the interval.
    # So integrate about the posterior's peak, as far as it stays above e^-40 of its height.
    peak, sd = np.clip(sample_mean, low, high), np.sqrt(its_variance)
    gap = (peak - sample_mean) / sd
    reach = 80 / (abs(gap) + np.hypot(gap, np.sqrt(80)))
    start, stop = np.clip((ends - peak) / sd, -reach, reach)
    nodes, weights = np.polynomial.legendre.leggauss(48)
    u = start + (stop - start) * (nodes + 1) / 2
    return float(peak + sd * np.average(u, weights=weights * np.exp(-u * (gap + u / 2))))


def _evidence(x: ArrayLike, variance: float) -> tuple[float, float]:
    """The sample mean and its variance, which are all that the likelihood keeps of x."""
    samples = as_line(x, "Learning a mean")
    return samples.mean(), per_feature(variance, 1, "the variance")[0] / len(samples)


def _moments(belief: Gaussian, name: str) -> tuple[float, float]:
    if not isinstance(belief, Gaussian) or belief.d != 1:
        raise ValueError(f"The {name} must be a lk.Gaussian of one feature.")
    return belief.mean[0], belief.cov[0, 0]
