"""The estimators and splitters inside an estimator, and what their parameters say."""

from collections.abc import Iterator, Mapping
from typing import Any

from sklearn import clone
from sklearn.frozen import FrozenEstimator

Estimator = Any

_BY_CLASS = ("class_weight", "class_weights", "class_prior", "priors", "sampling_strategy")
_HOLD_ROWS_OUT = ("early_stopping", "oob_score", "probability")


def parameters(estimator: Estimator) -> dict[str, Any]:
    """Its own parameters, without those of the estimators that it holds."""
    return dict(estimator.get_params(deep=False)) if hasattr(estimator, "get_params") else {}


def _values(value: Any) -> Iterator[Any]:
    """A value and all that it holds, at any depth. A frozen estimator has nothing left to learn."""
    if isinstance(value, type | FrozenEstimator):
        return
    yield value
    held = parameters(value) or value
    if isinstance(held, Mapping | list | tuple):
        for item in held.values() if isinstance(held, Mapping) else held:
            yield from _values(item)


def parts(estimator: Estimator) -> list[Estimator]:
    """Itself and every estimator in it: transformers and a search's candidates too."""
    return [value for value in _values(estimator) if hasattr(value, "fit")]


def grids(estimator: Estimator) -> list[Mapping[str, Any]]:
    """What a search tries. Any other estimator has none."""
    own = parameters(estimator)
    found = own.get("param_grid", own.get("param_distributions", []))
    return [found] if isinstance(found, Mapping) else list(found)


def searched(estimator: Estimator) -> Iterator[tuple[str, Any]]:
    """Each parameter of a search, with each value that is listed for it."""
    for grid in grids(estimator):
        for name, values in grid.items():
            if isinstance(values, list | tuple):
                yield from ((name, value) for value in values)


def settings(estimator: Estimator) -> Iterator[tuple[str, Any]]:
    """The name and value of each parameter at any depth, with those that a search tries."""
    for part in parts(estimator):
        for path, value in [*parameters(part).items(), *searched(part)]:
            yield path.rpartition("__")[2], value


def _shuffles_unseeded(value: Any) -> bool:
    is_splitter = hasattr(value, "get_n_splits") and getattr(value, "shuffle", True)
    return bool(is_splitter) and getattr(value, "random_state", 0) is None


def seeded_clone(estimator: Estimator, seed: int) -> Estimator:
    """A clone in which every `random_state` of None is the seed, a splitter's included."""
    model = clone(estimator)
    for value in _values(model):
        if parameters(value).get("random_state", seed) is None:
            value.set_params(random_state=seed)
        elif _shuffles_unseeded(value):
            value.random_state = seed
    return model


def own_class_weights(estimator: Estimator) -> list[tuple[str, Any]]:
    """The `settings` by which it favours one class over another by number."""
    found = []
    for name, value in settings(estimator):
        if name == "scale_pos_weight" and value is not None:
            numbers = [1, value]
        elif name in _BY_CLASS and isinstance(value, Mapping):
            numbers = [*value.values(), 1] if len(value) < 2 else list(value.values())
        elif name in _BY_CLASS and hasattr(value, "__len__") and not isinstance(value, str):
            numbers = list(value)
        else:
            continue
        if any(number != numbers[0] for number in numbers):
            found.append((name, value))
    return found


def validates(estimator: Estimator) -> bool:
    """Whether any part of it holds some of its training rows out, to choose or to calibrate."""
    return any(
        name == "cv" or (name in _HOLD_ROWS_OUT and value is True)
        for name, value in settings(estimator)
    )
