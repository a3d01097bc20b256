"""Helpers for the book: a PCA to trust, figures, sliders, checked derivations and exercises."""

from importlib import import_module
from typing import Any

from .datasets import load
from .decomposition import pca, pca_from_covariance
from .result import Result
from .text import comma

# These load on first use, so that importing the package costs NumPy and pandas only.
_MODULES = ("plot", "symbolic")
_FUNCTIONS = {
    "explorer": "explorers",
    "exercise": "exercises",
    "practice": "drills",
    "read_table": "reading",
    "adequacy": "inference",
    "eigenvalue_intervals": "inference",
    "explained_intervals": "inference",
    "parallel_analysis": "resampling",
    "bootstrap": "resampling",
    "common_components": "common",
}

__all__ = ["Result", "comma", "load", "pca", "pca_from_covariance", *_MODULES, *_FUNCTIONS]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f".{name}", __name__)
    if name in _FUNCTIONS:
        return getattr(import_module(f".{_FUNCTIONS[name]}", __name__), name)
    raise AttributeError(f"acp_teach não tem {name!r}.")


def __dir__() -> list[str]:
    return __all__
