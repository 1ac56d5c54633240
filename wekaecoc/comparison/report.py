"""A comparison's report: its tables and figures, each of them a query on the long table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekaecoc.comparison import findings, records
from wekaecoc.comparison.records import columns_of, rows_of, table_of
from wekaecoc.comparison.results import UNTESTED, Results
from wekaecoc.comparison.schemes import distinct_names
from wekaecoc.comparison.sweeps import spelt
from wekaecoc.metrics import Metric
from wekaecoc.metrics.built_in import Accuracy
from wekaecoc.reporting.figure import Figure, RankDiagram, Spreads, Trends
from wekaecoc.reporting.latex import latex_text
from wekaecoc.reporting.paper import LOSS, MARKS_EXPLAINED, WIN, Estimate, PaperTable
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Table, printable

_LONGEST_NAME = 40
_AXES = {"noise": "share of training labels changed", "rows": "share of training rows"}


def _about_marks(results: Results) -> str:
    """What the marks mean, and where there can be none."""
    single = results.measured_once
    if len(single) == len(results.sets):
        return "With one measurement of each scheme, no test is possible."
    text = f"{MARKS_EXPLAINED} against {results.baseline}, by the corrected resampled t-test at "
    text += f"{results.significance:g}."
    return f"{text} No test is possible on {', '.join(single)}." if single else text


def _direction(metric: Metric) -> str:
    return "; less is better" if metric.less_is_better else ""


def _result_rows(results: Results) -> Iterator[list[Cell]]:
    for data in results.sets:
        for scheme in results.schemes:
            if results.error(data, scheme):
                yield [data, scheme, "failed", *[None] * 6]
                continue
            folds = results.folds(data, scheme)
            mean = results.why_no_mean(data, scheme) or results.mean(data, scheme)
            score = [mean, results.deviation(data, scheme), results.mark(data, scheme)]
            columns: float | None = None
            evaluations = None
            if lengths := [fold.columns for fold in folds if fold.columns]:
                columns = float(np.mean(lengths)) if len(set(lengths)) > 1 else lengths[0]
                evaluations = sum(f.evaluations for f in folds) / sum(len(f.test) for f in folds)
            seconds = sum(fold.seconds for fold in folds) / len({fold.run for fold in folds})
            p = None if scheme == results.baseline else results.p(data, scheme, results.baseline)
            yield [data, scheme, *score, columns, evaluations, seconds, p]


def _results(points: Sequence[Results]) -> Table:
    rows, metric = list(rows_of(_result_rows, points)), points[0].metric
    swept, number = len(points[0].point.values), f"z.{metric.decimals}f"
    lengths_vary = any(isinstance(row[swept + 5], float) for row in rows)
    names = ["data", "scheme", str(metric), "sd", "mark", "columns", "evals", "seconds", "p"]
    formats = ["", "", number, number, "s", ".1f" if lengths_vary else "d", ".1f", ".1f", ".3f"]
    note = [
        f"{str(metric).capitalize()} is the mean {metric.meaning} over the folds"
        f"{_direction(metric)}.",
        _about_marks(points[0]),
    ]
    if any(row[swept + 4] == UNTESTED for row in rows):
        note.append(f"{UNTESTED} is untested.")
    note.append("Evaluations are per row, and seconds per run.")
    if lengths_vary:
        note.append("Columns are the mean over the folds.")
    columns = columns_of(zip(names, formats, strict=True), points)
    return Table("results", "Results", columns, rows, " ".join(note))


def _wins(points: Sequence[Results]) -> Table:
    def counts(results: Results) -> Iterator[list[Cell]]:
        for scheme in results.schemes:
            if scheme != results.baseline:
                finished = [data for data in results.sets if not results.error(data, scheme)]
                marks = [results.mark(data, scheme) for data in finished]
                failed = len(results.sets) - len(finished)
                yield [scheme, *map(marks.count, (WIN, "", LOSS)), failed, marks.count(UNTESTED)]

    formats = {"scheme": ""} | dict.fromkeys(("wins", "ties", "losses", "failed", "untested"), "d")
    return table_of("wins", f"Data sets won against {points[0].baseline}", formats, counts, points)


def _twins(points: Sequence[Results]) -> Table:
    def agreements(results: Results) -> Iterator[list[Cell]]:
        for data in results.sets:
            twins = {s: folds for s, folds in results.succeeded(data).items() if folds[-1].twin}
            predicted = {s: np.concatenate([f.predicted for f in twins[s]]) for s in twins}
            for ours in filter(results.is_ours, twins):
                for weka in twins:
                    if not results.is_ours(weka) and twins[ours][-1].twin == twins[weka][-1].twin:
                        agrees = predicted[ours] == predicted[weka]
                        yield [data, ours, weka, int(agrees.sum()), len(agrees)]

    formats = {"data": "", "twin": "", "of": "", "agree": "d", "rows": "d"}
    return table_of("twins", "Rows on which a twin agrees with WEKA", formats, agreements, points)


def _chosen(points: Sequence[Results]) -> Table:
    def counts(results: Results) -> Iterator[list[Cell]]:
        for data in results.sets:
            for scheme, folds in results.succeeded(data).items():
                winners = [fold.chosen.name for fold in folds if fold.chosen]
                for candidate in folds[0].chosen.measures if folds[0].chosen else ():
                    yield [data, scheme, candidate, winners.count(candidate)]

    formats = {"data": "", "scheme": "", "candidate": "", "chosen": "d"}
    return table_of("chosen", "How many folds chose each candidate", formats, counts, points)


def _paper(results: Results, suffix: str) -> Table:
    """Data sets by schemes, with a last row of ranks. Each point of a sweep has its own."""

    def cells(data: str) -> Iterator[Estimate]:
        best = max(results.with_mean(data), key=lambda s: results.merit(data, s), default="")
        for scheme in results.schemes:
            if why := results.why_no_mean(data, scheme):
                yield Estimate(why)
                continue
            mean, deviation = results.mean(data, scheme), results.deviation(data, scheme)
            yield Estimate(
                results.shown(mean),
                "" if np.isnan(deviation) else results.shown(deviation),
                results.mark(data, scheme).replace(UNTESTED, ""),
                results.shown(mean) == results.shown(results.mean(data, best)),
            )

    means, metric = results.ranking.means, results.metric
    ranks = [
        Estimate(f"{means[s]:.2f}", is_best=means[s] == min(means.values()))
        if s in means
        else Estimate("n/a")
        for s in results.schemes
    ]
    rows = [*((data, list(cells(data))) for data in results.sets), ("mean rank", ranks)]
    note = [
        f"Mean {metric.meaning} ± standard deviation over the folds{_direction(metric)}.",
        "The best of each row is in bold.",
        _about_marks(results),
        *findings.unranked(results),
    ]
    title = f"{metric} by data set and scheme"
    if results.point.values:
        title += f", at {results.point}"
    table = PaperTable.of(title, distinct_names(["data", *results.schemes]), rows, " ".join(note))
    return replace(table, name=table.name + suffix)


def _ranks(points: Sequence[Results]) -> Table:
    def mean_ranks(results: Results) -> list[list[Cell]]:
        means = results.ranking.means
        unranked = [scheme for scheme in results.schemes if scheme not in means]
        return [[scheme, means.get(scheme)] for scheme in [*means, *unranked]]

    def notes(results: Results) -> list[str]:
        return ["The best has rank 1, and ties share a rank.", *findings.unranked(results)]

    title, note = f"Mean ranks by {points[0].metric}", " ".join(findings.by_point(notes, points))
    return table_of("ranks", title, {"scheme": "", "rank": ".2f"}, mean_ranks, points, note)


def _friedman(points: Sequence[Results]) -> Table:
    def tests(results: Results) -> Iterator[list[Cell]]:
        if test := results.ranking.friedman:
            sets, schemes = results.ranking.scores.shape
            freedom = schemes - 1
            yield ["Friedman's chi-squared", test.chi_squared, f"{freedom}", test.chi_squared_p]
            yield ["Iman and Davenport's F", test.f, f"{freedom}, {freedom * (sets - 1)}", test.p]
            nemenyi = f"Nemenyi's critical difference at {results.significance:g}"
            yield [nemenyi, results.ranking.critical_difference, None, None]

    def notes(results: Results) -> Iterator[str]:
        if results.ranking.friedman and results.ranking.friedman.is_unanimous:
            yield (
                "Every data set that is not all ties gives the same order, so the second p is the "
                "exact probability of that."
            )

    formats = {"test": "", "statistic": ".3f", "df": "s", "p": ".3g"}
    note = " ".join(findings.by_point(notes, [one for one in points if one.ranking.friedman]))
    return table_of("friedman", "Tests of the ranks", formats, tests, points, note)


def _wilcoxon(points: Sequence[Results]) -> Table:
    def tests(results: Results) -> Iterator[list[Cell]]:
        for scheme, test in results.wilcoxon.items():
            mark = results.wilcoxon_mark(scheme)
            yield [scheme, test.sets, test.better, test.worse, test.p, test.holm_p, mark]

    formats = {"sets": "d", "better": "d", "worse": "d", "p": ".3g", "holm": ".3g", "mark": "s"}
    title = f"Wilcoxon's test against {points[0].baseline}"
    note = (
        f"Over the data sets on which both have a value. {MARKS_EXPLAINED} at "
        f"{points[0].significance:g}, by p after Holm's correction."
    )
    return table_of("wilcoxon", title, {"scheme": "", **formats}, tests, points, note)


def _axis_label(metric: Metric) -> str:
    return metric.meaning if isinstance(metric, Accuracy) else str(metric)


def _means_figure(results: Results) -> Figure:
    def point(data: str, scheme: str) -> tuple[float, float, int]:
        return results.mean(data, scheme), results.deviation(data, scheme), results.is_ours(scheme)

    panels = [Spreads(data, {s: point(data, s) for s in results.schemes}) for data in results.sets]
    others = "WEKA" if results.baselines_are_wekas else "the baselines"
    caption = f"Mean and deviation over the folds: circles for {others}, squares for wekaecoc."
    return Figure(results.metric.name, caption, "scheme", _axis_label(results.metric), panels)


def _sweep_figure(points: Sequence[Results], name: str) -> Figure:
    """Each scheme's metric against one name's values. Any other name stays at its first value."""
    first = points[0]
    held = {key: value for key, value in first.point.values.items() if key != name}
    along = [results for results in points if held.items() <= results.point.values.items()]

    def trend(data: str, scheme: str) -> list[tuple[float, float]]:
        return [(one.mean(data, scheme), one.deviation(data, scheme)) for one in along]

    values = [results.point.values[name] for results in along]
    panels = [Trends(d, values, {s: trend(d, s) for s in first.schemes}) for d in first.sets]
    against = f"the {_AXES[name]}" if name in _AXES else name
    caption = f"Mean and deviation over the folds, against {against}"
    caption += f", at {spelt(held)}." if held else "."
    if len(first.schemes) > 1:
        caption += " The lines stand a little apart, to show their bars."
    own_name = "sweep" if name == next(iter(first.point.values)) else f"sweep-{name}"
    return Figure(own_name, caption, _AXES.get(name, name), _axis_label(first.metric), panels)


def _ranks_figure(results: Results, suffix: str) -> Figure:
    ranking = results.ranking
    test = f"{ranking.friedman.name} and Nemenyi's test" if ranking.friedman else "Wilcoxon's test"
    caption = (
        f"Mean ranks by {results.metric} over {len(ranking.data)} data sets. A bar joins schemes "
        f"that do not differ at {results.significance:g}, by {test}."
    )
    caption = findings.at_point(results, [caption, *findings.unranked(results)])
    critical = ranking.critical_difference if ranking.friedman else None
    panel = RankDiagram(ranking.means, critical, ranking.least_difference)
    return Figure(f"ranks{suffix}", caption, "", "", [panel])


def _suffixes(points: Sequence[Results]) -> list[str]:
    """What ends the names of each point's own files, such as "-noise-0.2"."""
    if not points[0].point.values:
        return [""]
    words = [re.sub(r"[^\w.]+", "-", str(results.point)).lower()[:100] for results in points]
    return [f"-{word}".replace(" (", "-").removesuffix(")") for word in distinct_names(words)]


def make_report(
    points: Sequence[Results],
    metrics: Sequence[Metric],
    title: str,
    settings: Mapping[str, Any],
    with_predictions: bool,
) -> Report:
    """The report of a comparison. From two data sets on, it has ranks and their tests."""
    first, suffixes = points[0], _suffixes(points)
    names = list(map(str, metrics))
    folds = records.folds_table(points, names)
    tables = [_results(points), _twins(points), _chosen(points)]
    details = [folds, records.metrics_table(points, names)]
    if with_predictions:
        details.append(records.predictions_table(points, settings["probabilities"]))
    papers = list(map(_paper, points, suffixes))
    rank_tables, rank_figures = [], []
    if len(first.sets) > 1:
        tables.insert(1, _wins(points))
        rank_tables = [_ranks(points), _friedman(points), _wilcoxon(points)]
        rank_figures = list(map(_ranks_figure, points, suffixes))
    elif len(first.schemes) > 1:  # On one data set, the wins only repeat the results' marks.
        details.append(_wins(points))
    if swept := list(first.point.values):
        title += f", over {' and '.join(swept)}"
        answer = [findings.at_point(results, findings.answer(results)) for results in points]
        figures = [_sweep_figure(points, name) for name in swept]
        tables += rank_tables + papers
    else:
        answer, figures = list(findings.answer(first)), [_means_figure(first)]
        tables += papers + rank_tables

    short_names = [
        (name, f"({number}) {name.strip().partition(' ')[0][:_LONGEST_NAME]}")
        for number, name in enumerate(first.schemes, 1)
        if len(name) > _LONGEST_NAME
    ]
    attachments = {"answer.tex": "".join(f"{latex_text(printable(line))}\n" for line in answer)}
    if folds.rows:
        attachments["results.arff"] = records.experimenter_file(folds, swept)
    return Report(
        "compare",
        title,
        [*answer, *findings.by_point(findings.notes, points)],
        [replace(table, short_names=short_names) for table in tables if table.rows],
        figures + rank_figures,
        settings,
        details,
        attachments,
        opening=len(answer),
    )
