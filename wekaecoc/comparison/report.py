"""A comparison's tables and figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wekaecoc.comparison import findings, records
from wekaecoc.comparison.results import UNTESTED, Results
from wekaecoc.comparison.schemes import distinct_names
from wekaecoc.metrics.accuracy import Accuracy
from wekaecoc.reporting.figure import Figure, RankDiagram, Spreads
from wekaecoc.reporting.latex import latex_text
from wekaecoc.reporting.paper import LOSS, MARKS_EXPLAINED, WIN, Estimate, PaperTable
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Column, Table, printable

_LONGEST_NAME = 40


def _about_marks(results: Results) -> str:
    """What the marks mean, and where there can be none."""
    single = [data for data in results.sets if len(results.distinct_splits(data)) == 1]
    if len(single) == len(results.sets):
        return "With one measurement of each scheme, no test is possible."
    text = f"{MARKS_EXPLAINED} against {results.baseline}, by the corrected resampled t-test at "
    text += f"{results.significance:g}."
    return f"{text} No test is possible on {', '.join(single)}." if single else text


def _direction(results: Results) -> str:
    return "; less is better" if results.metric.less_is_better else ""


def _results(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for data, trials in results.sets.items():
        for scheme, trial in trials.by_scheme.items():
            if trial.error:
                rows.append([data, scheme, "failed", *[None] * 6])
                continue
            mean = results.lack(data, scheme) or results.mean(data, scheme)
            score = [mean, results.deviation(data, scheme), results.mark(data, scheme)]
            work = [trial.columns, trial.mean_evaluations, float(np.mean(trial.seconds))]
            p = None if scheme == results.baseline else results.p(data, scheme, results.baseline)
            rows.append([data, scheme, *score, *work, p])
    metric, number = results.metric, f"z.{results.metric.decimals}f"
    varies = any(isinstance(row[5], float) for row in rows)
    names = ["data", "scheme", str(metric), "sd", "mark", "columns", "evals", "seconds", "p"]
    formats = ["", "", number, number, "s", ".1f" if varies else "d", ".1f", ".1f", ".3f"]
    columns = list(map(Column, distinct_names(names), formats))
    untested = f" {UNTESTED} is untested." * any(row[4] == UNTESTED for row in rows)
    note = (
        f"{str(metric).capitalize()} is the mean {metric.meaning} over the folds"
        f"{_direction(results)}. {_about_marks(results)}{untested} "
        "Evaluations are per row, and seconds per run."
        + " Columns are the mean over the folds."
        * varies
    )
    return Table("results", "Results", columns, rows, note)


def _wins(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for scheme in results.schemes:
        if scheme != results.baseline:
            finished = [data for data in results.sets if not results.trial(data, scheme).error]
            marks = [results.mark(data, scheme) for data in finished]
            failed = len(results.sets) - len(finished)
            rows.append([scheme, *map(marks.count, (WIN, "", LOSS)), failed, marks.count(UNTESTED)])
    counts = [Column(name, "d") for name in ("wins", "ties", "losses", "failed", "untested")]
    title = f"Data sets won against {results.baseline}"
    return Table("wins", title, [Column("scheme"), *counts], rows)


def _twin_rows(results: Results) -> Iterator[list[Cell]]:
    for data, trials in results.sets.items():
        known = {s: t for s, t in trials.by_scheme.items() if t.identity and not t.error}
        for ours in filter(results.is_ours, known):
            for weka in known:
                if not results.is_ours(weka) and known[ours].identity == known[weka].identity:
                    first, second = (
                        np.concatenate([fold.predicted_classes for fold in known[scheme].answers])
                        for scheme in (ours, weka)
                    )
                    yield [data, ours, weka, int((first == second).sum()), len(first)]


def _twins(results: Results) -> Table:
    columns = [*map(Column, ("data", "twin", "of")), Column("agree", "d"), Column("rows", "d")]
    title = "Rows on which a twin agrees with WEKA"
    return Table("twins", title, columns, list(_twin_rows(results)))


def _paper(results: Results) -> Table:
    def cells(data: str) -> Iterator[Estimate]:
        ranked = [scheme for scheme in results.schemes if not results.lack(data, scheme)]
        best = max(ranked, key=lambda scheme: results.merit(data, scheme), default="")
        for scheme in results.schemes:
            if lack := results.lack(data, scheme):
                yield Estimate(lack)
                continue
            mean, deviation = results.mean(data, scheme), results.deviation(data, scheme)
            yield Estimate(
                results.shown(mean),
                "" if np.isnan(deviation) else results.shown(deviation),
                results.mark(data, scheme).replace(UNTESTED, ""),
                results.shown(mean) == results.shown(results.mean(data, best)),
            )

    means = results.ranking.means
    ranks = [
        Estimate(f"{means[s]:.2f}", is_best=means[s] == min(means.values()))
        if s in means
        else Estimate("n/a")
        for s in results.schemes
    ]
    rows = [*((data, list(cells(data))) for data in results.sets), ("mean rank", ranks)]
    note = [
        f"Mean {results.metric.meaning} ± standard deviation over the folds{_direction(results)}.",
        "The best of each row is in bold.",
        _about_marks(results),
        *findings.unranked(results),
    ]
    header = distinct_names(["data", *results.schemes])
    return PaperTable.of(f"{results.metric} by data set and scheme", header, rows, " ".join(note))


def _ranks(results: Results) -> Table:
    means = results.ranking.means
    rows: list[list[Cell]] = [[scheme, rank] for scheme, rank in means.items()]
    rows += [[scheme, None] for scheme in results.schemes if scheme not in means]
    note = " ".join(["The best has rank 1, and ties share a rank.", *findings.unranked(results)])
    columns = [Column("scheme"), Column("rank", ".2f")]
    return Table("ranks", f"Mean ranks by {results.metric}", columns, rows, note)


def _friedman(results: Results) -> Table:
    ranking, rows = results.ranking, list[list[Cell]]()
    if test := ranking.friedman:
        sets, schemes = ranking.scores.shape
        freedom = f"{schemes - 1}, {(schemes - 1) * (sets - 1)}"
        rows.append(
            ["Friedman's chi-squared", test.chi_squared, f"{schemes - 1}", test.chi_squared_p]
        )
        rows.append(["Iman and Davenport's F", test.f, freedom, test.p])
        nemenyi = f"Nemenyi's critical difference at {results.significance:g}"
        rows.append([nemenyi, ranking.critical_difference, None, None])
    columns = [Column("test"), Column("statistic", ".3f"), Column("df", "s"), Column("p", ".3g")]
    is_unanimous = test and test.is_unanimous
    note = (
        "Every data set that parts any schemes gives the same order, so the second p is the exact "
        "chance of that."
    )
    return Table("friedman", "Tests of the ranks", columns, rows, note if is_unanimous else "")


def _wilcoxon(results: Results) -> Table:
    rows: list[list[Cell]] = [
        [
            scheme,
            test.sets,
            test.better,
            test.worse,
            test.p,
            test.holm_p,
            results.wilcoxon_mark(scheme),
        ]
        for scheme, test in results.wilcoxon.items()
    ]
    formats = {"sets": "d", "better": "d", "worse": "d", "p": ".3g", "holm": ".3g", "mark": "s"}
    columns = [Column("scheme"), *map(Column, formats, formats.values())]
    note = (
        f"Over the data sets on which both have a value. {MARKS_EXPLAINED} at "
        f"{results.significance:g}, by p after Holm's correction."
    )
    return Table("wilcoxon", f"Wilcoxon's test against {results.baseline}", columns, rows, note)


def axis_label(results: Results) -> str:
    """What figures call the metric."""
    return results.metric.meaning if isinstance(results.metric, Accuracy) else str(results.metric)


def answer_file(answer: Sequence[str]) -> dict[str, str]:
    """The sentences that open a report, for LaTeX."""
    return {"answer.tex": "".join(f"{latex_text(printable(line))}\n" for line in answer)}


def _means_figure(results: Results) -> Figure:
    def point(data: str, scheme: str) -> tuple[float, float, int]:
        return results.mean(data, scheme), results.deviation(data, scheme), results.is_ours(scheme)

    panels = [Spreads(data, {s: point(data, s) for s in results.schemes}) for data in results.sets]
    others = "WEKA" if results.baselines_are_wekas else "the baselines"
    caption = f"Mean and deviation over the folds: circles for {others}, squares for wekaecoc."
    return Figure(results.metric.name, caption, "scheme", axis_label(results), panels)


def _ranks_figure(results: Results) -> Figure:
    ranking = results.ranking
    test = f"{ranking.friedman.name} and Nemenyi's test" if ranking.friedman else "Wilcoxon's test"
    caption = (
        f"Mean ranks by {results.metric} over {len(ranking.data)} data sets. A bar joins schemes "
        f"that do not differ at {results.significance:g}, by {test}."
    )
    critical = ranking.critical_difference if ranking.friedman else None
    panel = RankDiagram(ranking.means, critical, ranking.least_gap)
    return Figure("ranks", " ".join([caption, *findings.unranked(results)]), "", "", [panel])


def make_report(
    results: Results, title: str, settings: Mapping[str, Any], predictions: bool
) -> Report:
    """The report of a comparison. From two data sets on, it has ranks and their tests."""
    tables = [_results(results), _wins(results), _twins(results), records.chosen_table(results)]
    tables.append(_paper(results))
    figures = [_means_figure(results)]
    if len(results.sets) > 1:
        tables += [_ranks(results), _friedman(results), _wilcoxon(results)]
        figures.append(_ranks_figure(results))
    short_names = [
        (name, f"({place}) {name.strip().partition(' ')[0][:_LONGEST_NAME]}")
        for place, name in enumerate(results.schemes, 1)
        if len(name) > _LONGEST_NAME
    ]
    folds, answer = records.folds_table(results), list(findings.answer(results))
    details = [records.predictions_table(results)] if predictions else []
    attachments = answer_file(answer)
    if folds.rows:
        attachments["results.arff"] = records.experimenter_file(folds)
    return Report(
        "compare",
        title,
        [*answer, *findings.remarks(results)],
        [replace(table, short_names=short_names) for table in tables if table.rows],
        figures,
        settings,
        [folds, records.metrics_table(results), *details],
        attachments,
        opening=len(answer),
    )
