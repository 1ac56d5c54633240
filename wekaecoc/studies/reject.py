"""Marrocco, Simeone and Tortorella's reject study: its runs, its figures, and its claims."""

from collections.abc import Iterator, Mapping

import numpy as np

import wekaecoc
from wekaecoc.arrays import Floats, seeded
from wekaecoc.errors import argument, require
from wekaecoc.evaluation import curves as sweeps
from wekaecoc.evaluation.curves import Sweep, reject_figure
from wekaecoc.evaluation.holdout import validation_and_test
from wekaecoc.reporting.figure import Curves, Figure
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Column, Table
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
_EQUAL_WITHIN = 0.1
"""Two rules do about equally well if their mean errors differ by at most this share."""
_RATES = np.linspace(0, 0.5, 101)
_VOWEL_EXCEPTION = 0.18

Claim = tuple[str, bool, str]


def _errors(sweep: Sweep, rule: str, low: float = 0.0, high: float = 0.5) -> Floats:
    rates = _RATES[(low <= _RATES) & (high >= _RATES)]
    return np.asarray(np.interp(rates, *sweep.rules[rule].line(sweep.plain_error)))


def _equally_well(sweep: Sweep) -> Claim:
    # Past its last point, the external rule can only reject everything.
    rejects = sweep.rules["external"].rejects
    reach = rejects[rejects < 1].max()
    external, internal = (_errors(sweep, r, high=reach).mean() for r in ("external", "internal"))
    holds = abs(external - internal) <= _EQUAL_WITHIN * max(external, internal)
    return (
        "external about equals internal",
        holds,
        f"external {external:.4f}, internal {internal:.4f}",
    )


def _cascade_best(sweep: Sweep, rule: str, picked: str, low: float) -> Claim:
    ours = _errors(sweep, rule, low).mean()
    least, other = min((_errors(sweep, r, low).mean(), r) for r in ("external", "internal"))
    claim = f"cascade is best{f' above {low}' if low else ''} ({picked})"
    return claim, ours <= least, f"cascade {ours:.4f}, {other} {least:.4f}"


def _claims(name: str, sweep: Sweep) -> Iterator[Claim]:
    yield _equally_well(sweep)
    low = _VOWEL_EXCEPTION if name == "vowel" else 0.0
    yield _cascade_best(sweep, "hull", "test", low)
    yield _cascade_best(sweep, "validated", "validation", low)
    if low:
        external, hull = (_errors(sweep, rule, high=low).mean() for rule in ("external", "hull"))
        figures = f"external {external:.4f}, cascade {hull:.4f}"
        yield f"external is best up to {low}", external < hull, figures
    at_zero = sweep.rules["internal"].rejects[0]
    yield "internal rejects at t_i = 0", at_zero > 0, f"{at_zero:.2%} of rows"


def _figures(by_data: Mapping[str, Sweep]) -> list[Figure]:
    apart, together = [], []
    for name, sweep in by_data.items():
        apart += [Curves(f"{name}: {r}", [sweep.line(r)]) for r in ("external", "internal")]
        rules = [sweep.line(rule) for rule in ("external", "internal", "hull", "validated")]
        together.append(Curves(f"{name}: the cascade", [*sweep.cascade_lines(), rules[2]]))
        together.append(Curves(f"{name}: the three rules", rules))
    return [
        reject_figure("rules", "External and internal reject: the paper's Figure 5.", apart),
        reject_figure("cascade", "The cascade and its hull: the paper's Figure 6.", together),
    ]


def make_report(by_data: Mapping[str, Sweep], settings: Mapping[str, object]) -> Report:
    claims = [(name, *claim) for name, sweep in by_data.items() for claim in _claims(name, sweep)]
    verdicts: list[list[Cell]] = [
        [n, c, "yes" if holds else "no", why] for n, c, holds, why in claims
    ]
    note = (
        "The figures are mean errors over reject rates from 0 to 0.5, or over the range that the "
        "claim names, along straight lines through each rule's points. The cascade stands beside "
        f"the better of the other two. About equal means within {_EQUAL_WITHIN:.0%}, as far as "
        "the external rule reaches. In brackets: the rows on which the cascade's thresholds "
        "were picked. The paper picks them on the test rows."
    )
    failed = [
        f"On {name}, this does not hold: {c} ({why})." for name, c, ok, why in claims if not ok
    ]
    findings = [
        f"{len(claims) - len(failed)} of {len(claims)} checks of the paper's claims hold.",
        *failed,
    ]
    if "vowel" in by_data:
        findings.append(
            "The paper's vowel has 435 rows and a code that is not available. "
            "This one has all the public rows, and a hill-climbed code of the same length."
        )
    plain: list[list[Cell]] = [[name, sweep.plain_error] for name, sweep in by_data.items()]
    areas = [[name, *row] for name, sweep in by_data.items() for row in sweep.summary_rows()]
    points = [[name, *row] for name, sweep in by_data.items() for row in sweep.point_rows()]
    data, areas_note = Column("data"), next(iter(by_data.values())).summary_note
    tables = [
        Table(
            "claims",
            "The paper's claims",
            [data, *map(Column, ("claim", "holds", "figures"))],
            verdicts,
            note,
        ),
        Table("errors", "Errors with no reject", [data, Column("error", ".4f")], plain),
        Table("areas", "Reject rules", [data, *sweeps.SUMMARY_COLUMNS], areas, areas_note),
    ]
    details = [Table("points", "Every point", [data, *sweeps.POINT_COLUMNS], points)]
    title = "Reject in ECOC (Marrocco, Simeone and Tortorella), replicated"
    return Report("reject", title, findings, tables, _figures(by_data), settings, details)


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
