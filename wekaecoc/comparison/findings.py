"""A comparison in sentences: first the answer, and then the notes on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from wekaecoc.comparison.results import Results
from wekaecoc.comparison.significance import sets_for_nemenyi, sets_for_wilcoxon
from wekaecoc.errors import argument
from wekaecoc.learners.learner import Learner
from wekaecoc.reporting.paper import LOSS, WIN


def _listed(names: Iterable[str]) -> str:
    """Every name, with semicolons between them if any holds a comma."""
    *rest, last = names = list(names)
    separator = "; " if any("," in name for name in names) else ", "
    return f"{separator.join(rest)} and {last}" if rest else last


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def at_point(results: Results, sentences: Iterable[str]) -> str:
    """Sentences as one paragraph, which under a sweep starts with the point's values."""
    text = " ".join(sentences)
    return f"At {results.point}: {text}" if results.point.values else text


def by_point(
    sentences_of: Callable[[Results], Iterable[str]], points: Sequence[Results]
) -> Iterator[str]:
    """A paragraph for each point of a sweep, and then, once, the sentences that all share."""
    each = [list(sentences_of(results)) for results in points]
    shared = [text for first in each[:1] for text in first if all(text in own for own in each)]
    for results, sentences in zip(points, each, strict=True):
        if own := [text for text in sentences if text not in shared]:
            yield at_point(results, own)
    yield from shared


def answer(results: Results) -> Iterator[str]:
    """Which scheme leads, over which others significantly, and what limits that answer."""
    means = results.ranking.means
    if not means:
        yield f"No scheme has a value of {results.metric}."
        return
    leaders = [scheme for scheme, rank in means.items() if rank == min(means.values())]
    lead = f"{_listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}"
    data = results.ranking.data
    if len(data) == 1:
        value = results.shown(results.mean(data[0], leaders[0]))
        yield f"{lead} on {data[0]}, with {results.metric} {value}."
        yield from _on_one_set(
            results, data[0], leaders[0], "It" if len(leaders) == 1 else leaders[0]
        )
        if len(results.sets) > 1:
            yield "One data set with results is too few for any test of the ranks."
    else:
        over = f"by {results.metric} over {len(data)} data sets"
        yield f"{lead} {over}, with a mean rank of {means[leaders[0]]:.2f}."
        if results.ranking.can_test:
            yield _over_the_sets(results, leaders[0], "It" if len(leaders) == 1 else "Each")
            yield from _against_the_baseline(results)
    yield from unranked(results)


def _verdict(subject: str, beaten: list[str]) -> str:
    if beaten:
        return f"{subject} is significantly better than {_listed(beaten)}"
    return f"{subject} is not significantly better than any other"


def _on_one_set(results: Results, data: str, leader: str, subject: str) -> Iterator[str]:
    others = [scheme for scheme in results.ranking.means if scheme != leader]
    if others and all(np.isnan(results.p(data, leader, other)) for other in others):
        yield "There is only one measurement of each scheme, so no test is possible."
    elif others:
        beaten = [other for other in others if results.beats(data, leader, other)]
        test = f"the corrected resampled t-test at {results.significance:g}"
        yield f"{_verdict(subject, beaten)}, by {test}."


def _over_the_sets(results: Results, leader: str, subject: str) -> str:
    ranking, level = results.ranking, results.significance
    sets, schemes = ranking.scores.shape
    test = "Nemenyi's test" if ranking.friedman else "Wilcoxon's test"
    needed = sets_for_nemenyi(schemes, level) if ranking.friedman else sets_for_wilcoxon(1, level)
    if sets < needed:
        return (
            f"{sets} data sets are too few for any difference among {schemes} schemes to reach "
            f"{level:g} by {test}, which needs {needed}."
        )
    best = ranking.means[leader]
    beaten = [s for s, rank in ranking.means.items() if rank - best >= ranking.least_difference]
    verdict = _verdict(subject, beaten)
    if not ranking.friedman:
        return f"{verdict}, by {test} at {level:g}."
    first, p = ranking.friedman.name, _p(ranking.friedman.p)
    if ranking.friedman.p > level:
        return f"{verdict}: {first} finds no difference at {level:g} ({p})."
    return (
        f"{verdict}, by {test} at {level:g} (critical difference "
        f"{ranking.critical_difference:.2f}), after {first} ({p})."
    )


def _against_the_baseline(results: Results) -> Iterator[str]:
    tests, level = results.wilcoxon, results.significance
    if len(tests) < 2:
        return
    start = f"Against {results.baseline}, by Wilcoxon's test with Holm's correction at {level:g},"
    sets, needed = len(results.ranking.data), sets_for_wilcoxon(len(tests), level)
    if sets < needed:
        yield f"{start} {sets} data sets are too few for any difference: it needs {needed}."
        return
    parts = [
        f"{_listed(names)} {'is' if len(names) == 1 else 'are'} {word}"
        for mark, word in ((WIN, "better"), (LOSS, "worse"))
        if (names := [scheme for scheme in tests if results.wilcoxon_mark(scheme) == mark])
    ]
    yield f"{start} {', while '.join(parts) or 'no scheme differs'}."


def unranked(results: Results) -> Iterator[str]:
    """Sentences on the schemes and data sets that are left out of the ranks, or ranked last."""
    ranking = results.ranking
    for names, kept in ((results.schemes, ranking.schemes), (results.sets, ranking.data)):
        if left_out := [name for name in names if name not in kept]:
            yield f"Not ranked, having failed or having no {results.metric}: {_listed(left_out)}."
    last = [
        f"{scheme} on {_listed(lacking)}"
        for scheme in ranking.schemes
        if (lacking := [data for data in ranking.data if results.why_no_mean(data, scheme)])
    ]
    if last:
        yield f"Ranked last, having failed or having no {results.metric}: {'; '.join(last)}."


def notes(results: Results) -> Iterator[str]:
    """Failures, what could not be tested, our best scheme against WEKA's, and the data's notes."""
    for data in results.sets:
        for scheme in results.schemes:
            if error := results.error(data, scheme):
                yield f"{data}: {scheme} failed: {error}"
        if any(np.isnan(results.values(data, s)).any() for s in results.with_mean(data)):
            yield f"{data}: {results.metric} is undefined on some folds, which are left out."
    if results.ranking.schemes and results.baseline not in results.ranking.schemes:
        yield f"{results.baseline} has no results; choose another {argument('baseline')}."
    single = results.measured_once
    if single and len(results.sets) > 1:
        yield f"There is only one measurement on {_listed(single)}, so no t-test is possible there."
    if any(len(results.distinct_splits(d)) < len(results.folds(d)) for d in results.sets):
        yield "Some runs repeat a split. For the t-test, its repeats are averaged and count once."
    yield from (
        f"{name} has no -W, so its learner is WEKA's default, Logistic. That of wekaecoc is J48."
        for name, entry in results.schemes.items()
        if isinstance(entry, Learner) and _leaves_learner_to_weka(entry)
    )
    contests = [contest for data in results.sets if (contest := _against_weka(results, data))]
    yield from contests
    if (
        (contests or len(results.sets) == 1)
        and len(results.schemes) > 2
        and len(single) < len(results.sets)
    ):
        yield "The best of several is picked on the same folds, which flatters its p-value."
    for data in results.sets:
        yield from dict.fromkeys(note for fold in results.folds(data) for note in fold.notes)


def _leaves_learner_to_weka(baseline: Learner) -> bool:
    """Whether it is or holds a MultiClassClassifier with no -W of its own."""
    words = [word.rpartition(".")[2] for word in (baseline.class_name, *baseline.options)]
    wrapper = "MultiClassClassifier"
    return wrapper in words and "-W" not in words[words.index(wrapper) :]


def _against_weka(results: Results, data: str) -> str | None:
    sides = [
        [s for s in results.with_mean(data) if results.is_ours(s) == ours] for ours in (True, False)
    ]
    if not all(sides):
        return None
    ours, weka = (max(side, key=lambda scheme: results.merit(data, scheme)) for side in sides)
    our_mean, weka_mean = (results.shown(results.mean(data, scheme)) for scheme in (ours, weka))
    text = f"{data}: the best scheme of wekaecoc is {ours} ({our_mean}), and "
    theirs = "WEKA's" if results.baselines_are_wekas else "the best of the others"
    text += f"{theirs} is {weka} ({weka_mean})."
    if np.isnan(p := results.p(data, ours, weka)):
        return text
    verdict = "significant" if p <= results.significance else "not significant"
    return f"{text} The difference is {verdict} ({_p(p)})."
