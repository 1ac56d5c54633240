"""`curve`: train once, then sweep the reject thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wekaecoc.decoding.decoders.distances import Hamming
from wekaecoc.decoding.decoders.losses import LinearLoss
from wekaecoc.errors import argument, require
from wekaecoc.evaluation.crossvalidation import checked_splits, every_fold
from wekaecoc.evaluation.groups import Groups
from wekaecoc.evaluation.splits import Folds
from wekaecoc.execution.runner import Runner
from wekaecoc.jvm.bridge import about
from wekaecoc.prediction.reject import HeldOut, curves
from wekaecoc.prediction.reject.confidence import Confidence, Margin, confidence_of
from wekaecoc.prediction.reject.curves import Points
from wekaecoc.prediction.reject.hamming import Cascade, External, Internal, is_hamming
from wekaecoc.reporting.figure import Curves, Figure, Line
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.training.choice import Choice, as_scheme, candidates_of, plan_for
from wekaecoc.training.plan import Plan
from wekaecoc.training.scheme import Scheme

_LEAST_ACCEPTED = 0.1
"""Below this share, an error rate rests on so few rows that it is mostly noise."""
_BINS = 10
_ABOUT_DOTS = "A dot is a threshold that another beats, with fewer errors and no more rejects."


POINT_COLUMNS = [
    Column("rule"),
    *(Column(name, "g") for name in ("ti", "te", "margin", "reject_rate", "error_rate")),
    Column("error_among_accepted", "g"),
    Column("reject"),
    Column("decoder"),
    Column("confidence", "g"),
]
_LABELS = {"hull": "cascade hull", "validated": "cascade, validated"}
_LIMITS = (0.1, 0.2)
SUMMARY_COLUMNS = [
    Column("rule"),
    Column("area", ".4f"),
    *(Column(f"error at {limit:.0%}", ".4f") for limit in _LIMITS),
]
_SUMMARY_NOTE = (
    "Errors and rejects are shares of all rows. The area is under straight lines through all of a "
    "rule's points, from rejecting nothing to rejecting all, and less is better. Error at 10% is "
    "the least error among the points that reject at most that share. It is not interpolated, so "
    "it can lie above the figure's line."
)
_OFF_THE_HULL = " For the cascade hull it counts every point of the cascade, even off the hull."


@dataclass(frozen=True)
class Sweep:
    """The curves of one set of rows, by rule."""

    rules: Mapping[str, Points]
    decoders: Mapping[str, str]
    """The decoder under which each rule was swept."""
    grid: Points | None = None
    """Under Hamming decoding, the cascade at every pair of thresholds."""

    @classmethod
    def of(cls, folds: list[HeldOut], validation: list[HeldOut] | None = None) -> "Sweep":
        """The paper's rules, on rows under Hamming decoding, and a margin on linear loss.

        With validation rows, it adds the cascade at the thresholds of their hull.
        """
        grid = curves.cascade(folds)
        rules = {"external": curves.external(folds), "internal": curves.internal(grid)}
        rules |= {
            "hull": grid[grid.hull()],
            "margin": curves.margin(curves.under(LinearLoss(), folds)),
        }
        if validation:
            tried = curves.cascade(validation)
            rules["validated"] = curves.cascade(folds, like=tried[tried.hull()])
        decoders = dict.fromkeys([*rules, "cascade"], "hamming") | {"margin": LinearLoss.name}
        return cls(rules, decoders, grid)

    @classmethod
    def general(cls, folds: list[HeldOut], names: Sequence[str]) -> "Sweep":
        """Some of "confidence" and "margin", which go with any decoder, under the rows' own."""
        sweeps = {"confidence": curves.confidence, "margin": curves.margin}
        decoder = str(folds[0].decoded.codebook.decoder)
        return cls({name: sweeps[name](folds) for name in names}, dict.fromkeys(names, decoder))

    @cached_property
    def plain_error(self) -> float:
        """The error with no reject, which is the first rule's last point."""
        return float(next(iter(self.rules.values())).errors[-1])

    def line(self, rule: str) -> Line:
        return rule_line(_LABELS.get(rule, rule), self.rules[rule])

    def cascade_lines(self) -> list[Line]:
        """For each of some external thresholds, the curve over the internal one."""
        assert self.grid
        thresholds = curves.thinned(self.grid.te[np.isfinite(self.grid.te)], 25)
        label = "cascade, for each external threshold"
        return [rule_line(label, self.grid.at_external(te), faint=True) for te in thresholds]

    @property
    def summary_note(self) -> str:
        return _SUMMARY_NOTE + _OFF_THE_HULL if "hull" in self.rules else _SUMMARY_NOTE

    def summary_rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for rule, points in self.rules.items():
            reachable = self.grid if self.grid and rule == "hull" else points
            within = [reachable.errors[reachable.rejects <= limit + 1e-12] for limit in _LIMITS]
            least = [float(errors.min()) if len(errors) else None for errors in within]
            rows.append([self.line(rule).label, points.area(self.plain_error), *least])
        return rows

    def point_rows(self) -> list[list[Cell]]:
        """Each point with its thresholds, and the rule's spec that gives it."""
        rows: list[list[Cell]] = []
        for rule, points in {**self.rules, **({"cascade": self.grid} if self.grid else {})}.items():
            values = np.column_stack([points.ti, points.te, points.rejects, points.errors])
            for ti, threshold, rejects, errors in values.tolist():
                cells: dict[str, Cell] = {
                    "rule": rule,
                    "decoder": self.decoders[rule],
                    "reject_rate": rejects,
                    "error_rate": errors,
                    "error_among_accepted": errors / (1 - rejects) if rejects < 1 else None,
                    **_thresholds(rule, ti, threshold),
                }
                rows.append([cells.get(column.name) for column in POINT_COLUMNS])
        return rows


def _thresholds(rule: str, ti: float, other: float) -> dict[str, Cell]:
    """A point's thresholds by name, and its spec. No margin is low enough to reject nothing."""
    if rule == "margin":
        return {"margin": other, "reject": str(Margin(other)) if other >= 0 else None}
    if rule == "confidence":
        return {"confidence": other, "reject": str(Confidence(other))}
    if rule == "external":
        return {"te": other, "reject": str(External(other))}
    if rule == "internal":
        return {"ti": ti, "reject": str(Internal(ti))}
    return {"ti": ti, "te": other, "reject": str(Cascade(ti, other))}


def rule_line(label: str, points: Points, *, faint: bool = False) -> Line:
    """Errors against rejects, joining only the points that no other beats.

    A higher internal threshold may reject fewer rows, so a line through all would double back.
    """
    shown = points[np.lexsort((points.errors, points.rejects))]
    unbeaten = shown.errors <= np.minimum.accumulate(shown.errors)
    return Line(label, shown.rejects, shown.errors, faint, unbeaten)


def about_dots(panels: Sequence[Curves]) -> str:
    """What a caption must add, if the figure has any dots."""
    lines = [line for panel in panels for line in panel.lines if not line.faint]
    has_dots = any(one.joined is not None and not one.joined.all() for one in lines)
    return f" {_ABOUT_DOTS}" if has_dots else ""


def accepted_figure(title: str, rules: Mapping[str, Points]) -> Figure:
    """Errors among the accepted rows against the share accepted, a line for each rule."""
    lines = []
    for label, points in rules.items():
        line = rule_line(label, points[points.rejects <= 1 - _LEAST_ACCEPTED])
        lines.append(replace(line, x=1 - line.x, y=line.y / (1 - line.x)))
    panels = [Curves(title, lines)]
    caption = "The error rate among the accepted rows, against the share that a rule accepts."
    axes = "accepted rows / all rows", "errors / accepted rows"
    return Figure("accepted", caption + about_dots(panels), *axes, panels, (0, 1))


def _bin_name(number: int) -> str:
    return f"{number / _BINS:.1f} to {(number + 1) / _BINS:.1f}"


def reliability_table(folds: Sequence[HeldOut]) -> Table:
    """The rows in ten bins of their top probability, and how often each bin is right."""
    confidence = np.concatenate([confidence_of(fold.decoded) for fold in folds])
    right = np.concatenate([p.decoded.predicted_classes == p.true_classes for p in folds])
    weights = np.concatenate([fold.weights for fold in folds])
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    rows: list[list[Cell]] = []
    for number in np.unique(bins[weights > 0]).tolist():
        own = bins == number
        means = [float(np.average(v[own], weights=weights[own])) for v in (confidence, right)]
        share = float(weights[own].sum() / weights.sum())
        rows.append([_bin_name(number), share, *means, int(np.count_nonzero(weights[own]))])
    numbers = [Column(name, ".3f") for name in ("share of rows", "mean", "accuracy")]
    numbers.append(Column("rows", "d"))
    note = "Probabilities are calibrated where each bin's accuracy equals its mean."
    return Table("reliability", "Reliability", [Column("top probability"), *numbers], rows, note)


def reliability_figure(title: str, table: Table) -> Figure:
    """Each bin's accuracy against its mean, above a bar of its rows."""
    mean, accuracy, rows = np.array([row[2:] for row in table.rows], float).T
    by_name = {row[0]: int(count) for row, count in zip(table.rows, rows, strict=True)}
    counts = [by_name.get(_bin_name(number), 0) for number in range(_BINS)]
    diagonal = np.array([0.0, 1.0])
    lines = [Line("observed", mean, accuracy), Line("calibrated", diagonal, diagonal, faint=True)]
    caption = "A reliability diagram, with each bin's rows. Below the diagonal is too confident."
    axes = "top probability, the mean of a bin", "accuracy in the bin"
    return Figure("reliability", caption, *axes, [Curves(title, lines, counts)], (0, 1))


def reject_figure(name: str, caption: str, panels: list[Curves]) -> Figure:
    caption += about_dots(panels)
    return Figure(name, caption, "rejects / all rows", "errors / all rows", panels, (0, 1))


def curve(
    data: object,
    scheme: Scheme | Choice | None = None,
    *,
    test: object = None,
    folds: Folds = 10,
    split: float | None = None,
    preserve_order: bool = False,
    groups: Groups = None,
    seed: int = 1,
    runner: Runner | None = None,
) -> Report:
    """The error-reject curves of a scheme's code and learner, on the folds of `evaluate`.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes
    scheme : Scheme or Choice, optional
        By default, the default code over J48, with `likelihood`. Every column is evaluated,
        whatever its strategy. A choice is swept by its top probability alone, since distances
        mean something else under each of its schemes.
    test : Dataset, or anything that `load` takes, optional
        Train on all of `data`, and sweep on these rows, with no folds.
    folds, split, preserve_order, groups, seed, runner
        As in `evaluate`.

    Returns
    -------
    Report
        Its table "areas" sums up each rule's curve, "points" has every threshold with the spec
        that gives it, and "reliability" shows how true the top probability is.

    Raises
    ------
    InputError
        If the data cannot be read, the scheme does not fit it, or it has a reject rule or
        `least_cost`.
    LearnerError
        If the learner fails on some fold and column.

    Examples
    --------
    >>> curve("glass").to_frame()["rule"].tolist()
    ['external', 'internal', 'cascade hull', 'margin']
    """
    scheme = as_scheme(scheme)
    require(
        not any(one.reject or one.least_cost for one in candidates_of(scheme)),
        "a curve sweeps the reject rules on the decoder's own classes; give it no rule",
    )
    splits, notes = checked_splits(data, test, folds, split, preserve_order, groups, seed)
    plan = plan_for(scheme, splits.data, seed)
    with runner or Runner() as runner:
        held = every_fold(plan, splits, runner, lambda fold: fold.fitted.held_out(fold.test))
    require(any(fold.weights.any() for fold in held), "a curve needs test rows that have a class")
    settings = {
        **splits.settings,
        **plan.settings(),
        "strategy": "full",
        "versions": about() | plan.versions(),
    }
    if isinstance(plan, Plan):
        names = [settings["code"], plan.learner.short_name, settings["decoder"]]
        if plan.calibrate:
            names.append("calibrated")
    else:
        names = [str(scheme)]
    is_unnamed = isinstance(scheme, Scheme) and not scheme.decoder
    report = _report(held, ", ".join([splits.data.name, *names]), settings, is_unnamed)
    return replace(report, findings=[*report.findings, *notes])


def _report(
    folds: list[HeldOut], title: str, settings: Mapping[str, object], is_unnamed: bool
) -> Report:
    """With no decoder named, each rule is swept under the decoder that it would then get."""
    hamming = "choose" not in settings and (
        is_unnamed or is_hamming(folds[0].decoded.codebook.decoder)
    )
    if "choose" in settings:
        sweep = Sweep.general(folds, ["confidence"])
        sweeps = [replace(sweep, decoders={"confidence": str(settings["decoder"])})]
    elif hamming:
        sweeps = [Sweep.of(curves.under(Hamming(), folds)), Sweep.general(folds, ["confidence"])]
    else:
        sweeps = [Sweep.general(folds, ["confidence", "margin"])]
    findings = [f"With no reject, the error is {sweeps[-1].plain_error:.4f}."]
    if is_unnamed:
        findings[0] += (
            " The external, internal and cascade rules decode by hamming, whose error is "
            f"{sweeps[0].plain_error:.4f}."
        )
    tables = [
        Table(
            "areas",
            "Reject rules",
            SUMMARY_COLUMNS,
            sweeps[0].summary_rows(),
            sweeps[0].summary_note,
        )
    ]
    if hamming:
        findings[0] += (
            " The cascade's hull picks its thresholds on the test rows, which flatters it; "
            f"{argument('decoder', 'hamming')} {argument('reject', 'cost:C')} picks them without. "
            "The margin is on linear loss."
        )
        rows = sweeps[1].summary_rows()
        tables.append(
            Table("confidence", "Rejecting by the top probability", SUMMARY_COLUMNS, rows)
        )
    tables.append(reliability := reliability_table(folds))

    lines = [sweep.line(rule) for sweep in sweeps for rule in sweep.rules]
    rules = [points for sweep in sweeps for points in sweep.rules.values()]
    figures = [
        reject_figure("rules", "Errors against rejects, by rule.", [Curves(title, lines)]),
        accepted_figure(title, {line.label: p for line, p in zip(lines, rules, strict=True)}),
        reliability_figure(title, reliability),
    ]
    points = [row for sweep in sweeps for row in sweep.point_rows()]
    details = [Table("points", "Every point", POINT_COLUMNS, points)]
    return Report(
        "curve", f"Error-reject curves: {title}", findings, tables, figures, settings, details
    )
