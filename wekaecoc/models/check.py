"""Check rows: made-up rows whose outputs show whether a loaded model still predicts as it did.

They are made from the header and the trained model alone, so they tell nothing of the training
rows that the model does not. Random rows of every magnitude come first. Most of those lie far from
the data, where outputs are constant, so the ones that draw the most varied outputs are mixed with
each other for a few rounds. That leads towards the boundaries between classes.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, Matrix
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.data.editing import with_rows, without_rows
from wekaecoc.decoding.outputs import every_output
from wekaecoc.errors import EcocError
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.training.fitted import FittedScheme

_TOLERANCE = 1e-9
_ROWS, _ROUNDS = 32, 4
_MOST_COLUMNS, _SEARCHED_COLUMNS = 256, 24
_MOST_FEATURES = 1000
"""In wider data, the other features are zero in every check row."""
_LATEST_DATE = 2.2e12
"""The year 2039, in WEKA's milliseconds."""


def check_entry(header: Dataset, fitted: FittedScheme) -> dict[str, Any]:
    """The content of `check.json`: the `rows`, which `features` they give, and their `outputs`."""
    random, count = np.random.default_rng(0), len(header.header.features)
    features = np.sort(random.permutation(count)[:_MOST_FEATURES])
    attributes = [header.header.features[index] for index in features]
    is_numeric = np.array([attribute.kind == "numeric" for attribute in attributes])

    def ask(rows: Floats, columns: int = _SEARCHED_COLUMNS) -> Floats:
        return _outputs(rows, features, header, fitted, columns)

    batches = _random_rows(attributes, _unscaled(fitted, count, random)[:, features], random)
    try:
        rows = _searched(batches, ask, is_numeric, random)
        # Leave out any row whose outputs another processor's rounding could move.
        nudged = rows * (1 + 1e-13 * is_numeric * random.normal(size=rows.shape))
        outputs = ask(rows, _MOST_COLUMNS)
        rows = rows[(abs(ask(nudged, _MOST_COLUMNS) - outputs) < _TOLERANCE / 10).all(axis=1)]
        if len(rows) < len(outputs):  # Some learners' answers depend on the earlier rows.
            outputs = ask(rows, _MOST_COLUMNS)
    except EcocError:  # An estimator may refuse all made-up rows, as for the text that they lack.
        rows = outputs = np.empty(0)
    cells = np.where(np.isnan(rows), np.array(None), rows).tolist()
    return {"features": features.tolist(), "rows": cells, "outputs": outputs.tolist()}


def passes(entry: dict[str, Any], header: Dataset, fitted: FittedScheme) -> bool:
    """Whether a model gives the outputs that its `check.json` records."""
    rows, features = np.array(entry["rows"], float), np.array(entry["features"], int)
    outputs = _outputs(rows, features, header, fitted, _MOST_COLUMNS)
    saved = np.array(entry["outputs"], float)
    is_single_precision = np.array_equal(saved, saved.astype(np.float32))
    return np.allclose(outputs, saved, rtol=0, atol=1e-5 if is_single_precision else _TOLERANCE)


def _outputs(
    rows: Floats, features: Ints, header: Dataset, fitted: FittedScheme, columns: int
) -> Floats:
    """The probability of +1 for each row, from the code's first columns."""
    if not len(rows):
        return np.empty(0)
    X: Matrix = rows
    if len(features) < (width := len(header.header.features)):
        from scipy.sparse import csr_array

        starts = np.arange(len(rows) + 1) * len(features)
        X = csr_array((rows.ravel(), np.tile(features, len(rows)), starts), (len(rows), width))
    data = with_rows(without_rows(header, "the rows made up to check the model"), X)
    with warnings.catch_warnings(action="ignore"):  # Such as overflow, so far from the data.
        outputs = replace(fitted, jobs=1).outputs(WekaRows.whole(data, "the model's check rows"))
        columns = min(fitted.code.columns, columns)
        return every_output(outputs, np.arange(len(rows)), columns)[..., 1]


def _unscaled(fitted: FittedScheme, width: int, random: np.random.Generator) -> Floats:
    """Rows in the range that a pipeline's scaler expects, or else standard normal ones.

    A kernel behind a scaler is flat everywhere else, so the search would never find that range.
    """
    rows = random.normal(size=(_ROWS, width))
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        pipeline = fitted.dichotomizers.member(0).model  # type: ignore[attr-defined]
        scaler = next(step for step in pipeline[:-1] if hasattr(step, "scale_"))
        return np.array(scaler.inverse_transform(rows / 2), float).reshape(rows.shape)
    return rows


def _random_rows(
    attributes: list[Attribute], typical: Floats, random: np.random.Generator
) -> list[Floats]:
    """Batches of rows. A learner may refuse some, as for their negative or missing values."""
    shape = typical.shape
    batches = [
        typical,
        np.logspace(-2, 3, _ROWS)[:, None] * random.random(shape),
        10 ** random.uniform(-2, 3, shape),
        10 ** random.uniform(-4, 10, shape) * random.choice([-1, 1, 1], shape),
        10 ** random.uniform(-2, 4, shape),
    ]
    for rows in batches:
        for index, attribute in enumerate(attributes):
            if attribute.kind == "nominal" and attribute.labels:
                rows[:, index] = random.integers(len(attribute.labels), size=_ROWS)
            elif attribute.kind == "date":
                rows[:, index] = random.uniform(0, _LATEST_DATE, _ROWS).round(-3)
            elif attribute.kind != "numeric":
                rows[:, index] = np.nan
    batches[-1][random.random(shape) < 0.5] = np.nan  # A tree then goes down both branches.
    return batches


def _searched(
    batches: list[Floats],
    ask: Callable[[Floats], Floats],
    is_numeric: Flags,
    random: np.random.Generator,
) -> Floats:
    """The most telling of these rows and of mixtures of them."""
    answered: list[tuple[Floats, Floats]] = []
    for _ in range(_ROUNDS):
        for batch in batches:
            with suppress(EcocError):
                answered.append((batch, ask(batch)))
        if not answered:
            raise EcocError("the learner takes none of the made-up rows")
        rows, outputs = (np.concatenate(parts) for parts in zip(*answered, strict=True))
        best = _most_telling(outputs)
        rows, answered = rows[best], [(rows[best], outputs[best])]
        one, other = rows[random.integers(len(rows), size=(2, _ROWS))]
        crossed = np.where(random.random(one.shape) < 0.5, one, other)
        between = one + random.random((_ROWS, 1)) * (other - one)
        batches = [np.concatenate([crossed, np.where(is_numeric, between, crossed)])]
    return rows


def _most_telling(outputs: Floats) -> list[int]:
    """The indices of rows that between them give each column the most distinct outputs."""
    levels, chosen = outputs.round(4), list[int]()
    is_new = np.ones(outputs.shape, bool)
    uncertainty = (outputs * (1 - outputs)).mean(axis=1)  # Less than 1, so it only breaks ties.
    for _ in range(_ROWS):
        gains = is_new.sum(axis=1) + uncertainty
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        is_new &= levels != levels[chosen[-1]]
    return chosen
