"""Exact answers to judge estimates by. Import from the module for the topic."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, ["bayesian", "decisions", "dimension", "knn_density", "neighbors", "smoothing"]
)
