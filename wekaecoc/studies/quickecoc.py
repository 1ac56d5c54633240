"""Park and Fürnkranz's QuickECOC study: its counts of evaluations, and the seconds that it saves.

The cross-validations decode stored outputs, so their times would say nothing about the trees. The
seconds are therefore measured apart, on trained models.
"""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

import wekaecoc
from wekaecoc.errors import require
from wekaecoc.reporting.report import Report
from wekaecoc.studies.quickecoc_report import TITLES, Cell, Outcome, Timing, make_report
from wekaecoc.studies.setup import Setup, chosen

SMALL_SETS = ("vehicle", "dermatology", "autos", "glass", "zoo", "ecoli", "machine")
RANDOM_LENGTHS = {"yeast": 2850, "vowel": 2880, "soybean": 30080}
"""The slides give no lengths. These are their counts over their ratios."""
RANDOM_ZEROS = 0.5
SPARSITY_LENGTH = 200
DECODERS = (
    "hamming",
    "euclidean",
    "attenuated-euclidean",
    "linear-loss",
    "exponential-loss",
    "laplacian",
    "beta-density",
)
_LONG = 20_000
"""Codes with more columns run last, after the rest is written."""
CLASS_COUNTS = (5, 10, 20, 40, 80, 120)
_ROWS, _FEATURES = 4800, 16
_MOST_REPEATS, _ENOUGH_SECONDS = 5, 1.0
"""The best of some runs counts, since Java compiles its code during the first."""


def _every_other_row(data: wekaecoc.Dataset, first: int) -> wekaecoc.Dataset:
    rows = slice(first, None, 2)
    return replace(
        data,
        X=data.X[rows],
        class_values=data.class_values[rows],
        weights=data.weights[rows],
        dense_rows=None if data.dense_rows is None else data.dense_rows[rows],
    )


def _timings(
    data: wekaecoc.Dataset, code: str, decoders: Sequence[str], setup: Setup
) -> Iterator[Timing]:
    """Trains on every other row, and times the prediction of the rest under each decoder."""
    train, test = _every_other_row(data, 0), _every_other_row(data, 1)
    scheme = wekaecoc.Scheme(code, "hamming")
    model = wekaecoc.train(train, scheme, seed=setup.seed, runner=setup.runner)
    for decoder in decoders:
        seconds: list[list[float]] = []
        # The strategies take turns, so that a busy machine slows them alike.
        while len(seconds) < _MOST_REPEATS and np.sum(seconds[1:]) < _ENOUGH_SECONDS:
            full, quick = (
                model.predict(test, decoder=decoder, strategy=name, runner=setup.runner)
                for name in ("full", "quick")
            )
            seconds.append([full.seconds["predict"], quick.seconds["predict"]])
        best_full, best_quick = np.min(seconds, axis=0).tolist()
        yield Timing(len(test), best_full, best_quick, quick.mean_evaluations)


def _clouds(classes: int, seed: int) -> wekaecoc.Dataset:
    """A normal cloud of rows for each class. They overlap a little."""
    rng = np.random.default_rng([seed % 2**32, classes])
    y = np.arange(classes).repeat(_ROWS // classes)
    centres = rng.normal(scale=1.5, size=(classes, _FEATURES))
    return wekaecoc.load(rng.normal(centres[y]), y)


def _timings_by_classes(setup: Setup) -> dict[int, Timing]:
    """One-vs-one with Hamming decoding, on generated sets of more and more classes."""
    return {
        k: next(_timings(_clouds(k, setup.seed), "ovo", ["hamming"], setup)) for k in CLASS_COUNTS
    }


def _cells(name: str, classes: int) -> Iterator[Cell]:
    if name in RANDOM_LENGTHS:
        length = RANDOM_LENGTHS[name]
        for code in ("ternary:3", "ternary:4", "cumulative:4"):
            yield Cell("further-exhaustive", name, code)
        for code in (f"random:{length},zeros={RANDOM_ZEROS}", f"sampled:{length}"):
            yield Cell("further-random", name, code)
        return
    for level in range(2, classes + 1):
        yield Cell("ternary", name, f"ternary:{level}")
    for length in (7, 15, 31, 63, 127, 255):
        if classes <= length:  # The slides leave length 7 out for eight classes.
            yield Cell("bch", name, f"bch:{length}")
    for tenths in range(10):
        yield Cell("sparsity", name, f"random:{SPARSITY_LENGTH},zeros={tenths / 10:g}")
    if name == "ecoli":
        for level, decoder in itertools.product(range(2, classes + 1), DECODERS):
            yield Cell("decoders", name, f"cumulative:{level}", decoder)


def _run(cells: list[Cell], data: wekaecoc.Dataset, setup: Setup) -> dict[Cell, Outcome]:
    quick = [wekaecoc.Scheme(cell.code, cell.decoder, "quick") for cell in cells]
    full = [replace(scheme, strategy="full") for scheme in quick]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wekaecoc.DataWarning)  # Small classes are the study's own.
        results = wekaecoc.evaluate_all(data, quick + full, seed=setup.seed, runner=setup.runner)
        timings: dict[Cell, Timing] = {}
        for code in dict.fromkeys(cell.code for cell in cells):
            same_code = [cell for cell in cells if cell.code == code]
            decoders = [cell.decoder for cell in same_code]
            timings.update(zip(same_code, _timings(data, code, decoders, setup), strict=True))
    outcomes = {}
    for cell, early, whole in zip(cells, results, results[len(cells) :], strict=False):
        differing = int(np.count_nonzero(early.decision.classes != whole.decision.classes))
        outcomes[cell] = Outcome(
            early.code.columns,
            early.mean_evaluations,
            early.accuracy,
            len(data),
            differing,
            timings[cell],
        )
    return outcomes


def run(setup: Setup) -> Iterator[Report]:
    """Yields a report without the longest codes, and then one with them."""
    tables = chosen(setup.tables, TITLES, "table")
    names = chosen(setup.only, [*SMALL_SETS, *RANDOM_LENGTHS], "data set")
    names = [name for name in names if any(cell.table in tables for cell in _cells(name, 2))]
    with_time = "time" in tables and bool(setup.tables or not setup.only)  # It has its own data.
    require(
        names or with_time, f"{' and '.join(setup.only)} appear in none of: {', '.join(tables)}"
    )
    sets = {name: setup.load(name) for name in names}
    cells = [c for n in sets for c in _cells(n, len(sets[n].labels)) if c.table in tables]
    is_long = {c: wekaecoc.make_code(c.code, sets[c.data].labels).columns > _LONG for c in cells}
    settings = setup.settings({name: len(data) for name, data in sets.items()})
    settings |= {"folds": 10, "learner": "weka.classifiers.trees.J48", "strategy": "quick"}

    outcomes: dict[Cell, Outcome] = {}
    times = _timings_by_classes(setup) if with_time else {}
    for long in (False, True):
        stage = [cell for cell in cells if is_long[cell] == long]
        for name, data in sets.items():
            if own := [cell for cell in stage if cell.data == name]:
                outcomes |= _run(own, data, setup)
        if stage or (not cells and not long):
            yield make_report({cell: outcomes.get(cell) for cell in cells}, times, settings)
