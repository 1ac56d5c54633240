"""Marrocco, Simeone and Tortorella's reject study: its runs."""

from collections.abc import Iterator

import wekaecoc
from wekaecoc.arrays import seeded
from wekaecoc.errors import argument, require
from wekaecoc.evaluation.curves.holdout import validation_and_test
from wekaecoc.evaluation.curves.sweep import Sweep
from wekaecoc.reporting.report import Report
from wekaecoc.studies.reject_report import make_report
from wekaecoc.studies.setup import Setup, chosen

CODES = {
    "glass": "exhaustive",
    "satimage": "exhaustive",
    "yeast": "bch:31,dimension=21",
    "vowel": "hill:14",  # The paper's own 14-11 matrix is not available.
}
RUNS = 12
ROUNDS = 50
SPLITS = range(2, 9)
"""The paper gives neither the rounds nor the range from which each run draws its trees' splits."""


def _load(name: str, setup: Setup) -> wekaecoc.Dataset:
    data = setup.load(name, drop_empty_classes=True)
    others = [n for n, a in enumerate(data.attributes[:-1], 1) if a.kind != "numeric"]
    return wekaecoc.load(data, ignore=others) if name == "vowel" else data


def run(setup: Setup) -> Iterator[Report]:
    require(not setup.tables, f"{argument('tables')} is for the quickecoc study")
    sets = {name: _load(name, setup) for name in chosen(setup.only, CODES, "data set")}
    splits = seeded(setup.seed).choice(SPLITS, RUNS).tolist()
    sweeps = {}
    for name, data in sets.items():
        code, parts = wekaecoc.make_code(CODES[name], data.labels, seed=setup.seed), []
        for done, count in enumerate(splits):
            if setup.runner.progress:
                setup.runner.progress(f"{name}, run {done + 1}", done / RUNS)
            scheme = wekaecoc.Scheme(
                code, "hamming", learner=f"ModestAdaBoost -I {ROUNDS} -N {count}"
            )
            parts.append(validation_and_test(data, scheme, setup.seed + done, setup.runner))
        sweeps[name] = Sweep.of([test for _, test in parts], [held for held, _ in parts])
    settings = setup.settings({name: len(data) for name, data in sets.items()})
    settings |= {"codes": {name: CODES[name] for name in sets}, "runs": RUNS, "split": "70/15/15"}
    learner_settings = {"learner": "wekaecoc.ModestAdaBoost", "rounds": ROUNDS, "splits": splits}
    yield make_report(sweeps, settings | learner_settings)
