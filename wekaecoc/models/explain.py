"""Why a model answers as it does, in terms of the user's own attributes.

Both methods mix pairs of rows, and ask the whole model about the mixtures, so they need to know
nothing of its filters, encoding, views or learner. Where two rows agree on an attribute, mixing it
changes nothing, and the model is not asked.

Importance is Breiman's permutation importance. A contribution is the interventional Shapley value:
the mean, over the rows of a sample and the orders of the attributes, of the change in probability
when that attribute goes from the sampled row's value to the explained row's.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, repeat
from math import comb
from typing import cast

import numpy as np

from wekaecoc.arrays import Flags, Floats, Ints, dense, seeded
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.data.editing import with_rows
from wekaecoc.errors import argument, require, whole_number
from wekaecoc.evaluation.classes import Labels
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.ensemble import Ensemble
from wekaecoc.learners.learner import Progress
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import RequestedOutputs
from wekaecoc.prediction.probabilities import LEAST_PROBABILITY
from wekaecoc.reading.options import counted, listed
from wekaecoc.reporting.figure import Bars, Figure
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.training.fitted import FittedScheme

_MOST_VALUES = 2 * 10**10
"""The limit on mixed rows times attributes."""
_ROWS_AT_ONCE, _VALUES_AT_ONCE = 10_000, 1 << 22
_MOST_EXACT = 10
"""Where two rows differ in no more attributes than this, every subset of those is tried."""
_MOST_SHOWN, _MOST_BARS, _LONGEST_VALUE = 40, 20, 40


def explanation(
    fitted: FittedScheme,
    data: Dataset,
    own_labels: Labels,
    row: int | None,
    sample: int | None,
    repeats: int,
    seed: int,
    progress: Progress,
) -> Report:
    """The work of `Model.explain`, on what `under_header` gives."""
    if sample is None:
        sample = 1000 if row is None else 100
    require(whole_number(sample, "sample") >= 2, f"{argument('sample')} must be 2 or more")
    require(
        2 <= whole_number(repeats, "repeats") <= 1000,
        f"{argument('repeats')} must be from 2 to 1000",
    )
    rng = seeded(whole_number(seed, "seed"))
    settings = {"row": row and whole_number(row, "row"), "sample": int(sample)}
    settings |= {"repeats": int(repeats), "seed": int(seed)}
    if row is None:
        report = _importance(fitted, data, sample, repeats, rng, progress)
        unknown = [label for label in own_labels[data.true_classes < 0] if label is not None]
        if unknown:
            what = f"{counted(len(unknown), 'row')} of classes that training never saw"
            report = _with_finding(
                report, f"That leaves out {what}: {listed(list(dict.fromkeys(unknown)))}."
            )
    else:
        report = _contributions(fitted, data, row, sample, repeats, rng, progress)
        if own_labels[row - 1] not in (None, report.settings["class"]):
            report = _with_finding(report, f"The row's true class is {own_labels[row - 1]}.")
    return replace(report, settings={"data": data.origin.source, **settings, **report.settings})


def _with_finding(report: Report, finding: str) -> Report:
    return replace(report, findings=[*report.findings, finding], opening=len(report.findings) + 1)


def _decided(fitted: FittedScheme, rows: WekaRows, *, scores: bool = False) -> Decision:
    requested = RequestedOutputs(scores=scores, probabilities=True)
    return fitted.decide(fitted.outputs(rows), rows, requested)


def _probabilities(
    fitted: FittedScheme, data: Dataset, mixed: Iterator[Floats], classes: Ints, progress: Progress
) -> Floats:
    """Each mixed row's probability of its entry in `classes`. Only one batch is held at a time."""
    from scipy.sparse import csr_array

    width, found = data.X.shape[1], np.empty(len(classes))
    step = int(np.clip(_VALUES_AT_ONCE // max(width, len(data.labels)), 1, _ROWS_AT_ONCE))
    for start in range(0, len(classes), step):
        X = np.array(list(islice(mixed, step)))
        batch = with_rows(data, csr_array(X) if data.is_sparse else X)
        probabilities = _decided(fitted, WekaRows.whole(batch, "the mixed rows")).probabilities
        assert probabilities is not None
        part = slice(start, start + len(X))
        found[part] = probabilities[np.arange(len(X)), classes[part]]
        progress(part.stop / len(classes))
    return found


def _values(data: Dataset, row: int) -> Floats:
    return np.array(dense(data.X[row : row + 1])[0], float)


def _differences(
    data: Dataset, pairs: Iterable[tuple[int, int]], rows_for: Callable[[int], int]
) -> list[Ints]:
    """The attributes in which each pair of rows differs. Too much work is refused here.

    `rows_for` gives the number of mixed rows that so many differences call for.
    """
    width, found, work = data.X.shape[1], list[Ints](), 0
    for first, second in pairs:
        a, b = _values(data, first), _values(data, second)
        found.append(np.flatnonzero((a != b) & ~(np.isnan(a) & np.isnan(b))))
        work += width * rows_for(len(found[-1]))
        require(
            work <= _MOST_VALUES,
            f"{data.name}: explaining {width:,} attributes would take mixed rows with over "
            f"{_MOST_VALUES:,} values in all; lower {argument('sample')} or "
            f"{argument('repeats')}, or train on fewer attributes",
        )
    return found


def _importance(
    fitted: FittedScheme,
    data: Dataset,
    sample: int,
    repeats: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Report:
    usable = np.flatnonzero((data.true_classes >= 0) & (data.weights > 0))
    require(
        len(usable) >= 2,
        f"{data.name}: importance needs 2 rows or more that have a class; give such rows, or "
        f"explain one row with {argument('row')}",
    )
    size = min(sample, len(usable))
    drawn = np.array([rng.choice(usable, size, replace=False) for _ in range(repeats)])
    rows, donors = drawn.ravel(), rng.permuted(drawn, axis=1).ravel()
    changed = _differences(data, zip(rows, donors, strict=True), lambda count: count + 1)

    def mixed() -> Iterator[Floats]:
        """Each row as it is, and then with each of its donor's other values in turn."""
        for row, donor, attributes in zip(rows, donors, changed, strict=True):
            own, other = _values(data, row), _values(data, donor)
            yield own
            for attribute in attributes:
                values = own.copy()
                values[attribute] = other[attribute]
                yield values

    counts = [len(attributes) + 1 for attributes in changed]
    found = _probabilities(fitted, data, mixed(), data.true_classes[rows].repeat(counts), progress)
    losses = np.split(-np.log(np.maximum(found, LEAST_PROBABILITY)), np.cumsum(counts)[:-1])
    weights = data.weights[drawn] / data.weights[drawn].sum(axis=1, keepdims=True)
    rises, log_loss = np.zeros((repeats, data.X.shape[1])), 0.0
    for index, (weight, attributes, loss) in enumerate(
        zip(weights.flat, changed, losses, strict=True)
    ):
        rises[index // size, attributes] += weight * (loss[1:] - loss[0])
        log_loss += float(weight * loss[0] / repeats)

    means, deviations = rises.mean(axis=0).tolist(), rises.std(axis=0).tolist()
    names = [attribute.name for attribute in data.header.features]
    ranked = sorted(zip(names, means, deviations, strict=True), key=lambda cells: -cells[1])
    which = f"the {size:,} rows" if size == len(usable) else f"{size:,} of the {len(usable):,} rows"
    note = (
        f"The mean and the standard deviation of {repeats} shuffles, each of {which} with a class."
    )
    columns = [Column("attribute"), Column("importance", ".4f"), Column("deviation", ".4f")]
    what = "rise in log loss when shuffled"
    table = Table("importance", f"Each attribute's {what}", columns, ranked, note)
    finding = f"The log loss is {log_loss:.4f}. No attribute's shuffle raises it."
    if ranked[0][1] > 0:
        finding = f"The log loss is {log_loss:.4f}. Shuffling {ranked[0][0]} raises it most."
    shares = fitted.class_weights[data.true_classes[drawn]] / fitted.class_weights.sum()
    by_shares = -(weights * np.log(np.maximum(shares, LEAST_PROBABILITY))).sum() / repeats
    if by_shares <= log_loss:
        finding += f" The model does no better than training's class shares, at {by_shares:.4f}."
    title = f"Importance of the attributes on {data.name}"
    return _report(title, [finding], table, Bars(ranked[:_MOST_BARS]), what, {"log_loss": log_loss})


def _subsets(count: int) -> Flags:
    """Every subset of so many attributes. Subset n has those whose bits are set in n."""
    return np.asarray((np.arange(2**count)[:, None] >> np.arange(count)) % 2, bool)


def _exact_shapley(by_subset: Floats, count: int) -> Floats:
    """Each attribute's Shapley value, from the probability for each of the `_subsets`."""
    subsets = _subsets(count)
    weights = np.array([1 / (count * comb(count - 1, size)) for size in range(count)])
    values = np.empty(count)
    for attribute in range(count):
        without = np.flatnonzero(~subsets[:, attribute])
        gains = by_subset[without + 2**attribute] - by_subset[without]
        values[attribute] = weights[subsets[without].sum(axis=1)] @ gains
    return values


def _steps(start: Floats, end: Floats, orders: Ints) -> Iterator[Floats]:
    """The mixtures that lie between two rows, given some orders of the attributes that differ.

    They are all the mixtures, if those are few, and else the ones along each order.
    """
    if orders.shape[1] <= _MOST_EXACT:
        for subset in _subsets(orders.shape[1])[1:-1]:
            values, taken = start.copy(), orders[0, subset]
            values[taken] = end[taken]
            yield values
        return
    for order in orders:
        values = start
        for attribute in order[:-1]:
            values = values.copy()
            values[attribute] = end[attribute]
            yield values


def _shapley(
    ask: Callable[[Iterator[Floats], int], Floats],
    data: Dataset,
    rows: Ints,
    probabilities: Floats,
    shares: Floats,
    repeats: int,
    rng: np.random.Generator,
) -> Floats:
    """Repeats by attributes: estimates of the Shapley values of the last row, against the others.

    A repeat takes one random order of the attributes, and its reverse, for each of the others.
    The gains along any order add up to the whole difference, so every estimate does too.
    """

    def rows_for(count: int) -> int:
        return max(0, int(2**count) - 2) if count <= _MOST_EXACT else 2 * repeats * (count - 1)

    *others, row = rows
    changed = _differences(data, ((other, row) for other in others), rows_for)
    forward = [rng.permuted(np.tile(attributes, (repeats, 1)), axis=1) for attributes in changed]
    orders = [np.vstack([own, own[:, ::-1]]) for own in forward]
    end, counts = _values(data, row), [rows_for(len(attributes)) for attributes in changed]
    starts = (_values(data, other) for other in others)
    found = ask(chain.from_iterable(map(_steps, starts, repeat(end), orders)), sum(counts))
    estimates, last = np.zeros((repeats, len(end))), probabilities[-1]
    parts = np.split(found, np.cumsum(counts)[:-1])
    for share, own, first, part in zip(shares, orders, probabilities[:-1], parts, strict=True):
        if own.shape[1] <= _MOST_EXACT:
            estimates[:, own[0]] += share * _exact_shapley(np.r_[first, part, last], own.shape[1])
        else:
            gains = np.diff(part.reshape(len(own), -1), prepend=first, append=last)
            np.add.at(estimates, (np.arange(len(own))[:, None] % repeats, own), share * gains / 2)
    return estimates


def _contributions(
    fitted: FittedScheme,
    data: Dataset,
    row: int,
    sample: int,
    repeats: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Report:
    require(1 <= row <= len(data), f"{data.name} has rows 1 to {len(data)}, and no row {row}")
    background = np.flatnonzero(data.weights > 0)
    require(
        (background != row - 1).any(),
        f"{data.name}: a row is explained against a sample of the other rows, and there are none; "
        "put it in a file with typical rows",
    )
    shares = data.weights[background] / data.weights[background].sum()
    which = f"all {counted(len(background), 'row')}"
    if len(background) > sample:
        background, draws = np.unique(rng.choice(background, sample, p=shares), return_counts=True)
        shares, which = draws / sample, f"a sample of {sample:,} rows"

    rows = np.append(background, row - 1)
    # IBk's answers move with the rows before, so it is asked about them all, as `predict` asks it.
    are_apart = cast(Ensemble, fitted.dichotomizers).answers_rows_apart
    asked = np.unique(rows) if are_apart else np.arange(len(data))
    decision = _decided(fitted, WekaRows.whole(data, data.name).take(asked), scores=True)
    assert decision.probabilities is not None and decision.unrejected is not None
    *_, at = positions = np.searchsorted(asked, rows)
    probabilities, rejected_by = decision.probabilities[at], decision.rejected_by[at]
    target = int(decision.unrejected[at] if rejected_by else decision.classes[at])
    require(target >= 0, f"{data.name}: the learner gives row {row} no class, so none is explained")
    by_rank = np.lexsort((-decision.scores[at], -probabilities))
    runner_up, of_target = by_rank[by_rank != target][0], decision.probabilities[positions, target]
    probability, mean = float(of_target[-1]), float(shares @ of_target[:-1])

    def ask(mixed: Iterator[Floats], count: int) -> Floats:
        return _probabilities(fitted, data, mixed, np.full(count, target), progress)

    estimates = _shapley(ask, data, rows, of_target, shares, repeats, rng)

    label, features = data.labels[target], data.header.features
    values = map(_cell, features, _values(data, row - 1).tolist())
    cells = zip((one.name for one in features), values, estimates.mean(0).tolist(), strict=True)
    ranked = sorted(cells, key=lambda cells: -abs(cells[2]))
    findings = [
        f"Row {row} {'would be' if rejected_by else 'is'} predicted as {label}, with probability "
        f"{probability:.4f}. The runner-up is {data.labels[runner_up]}, with "
        f"{probabilities[runner_up]:.4f}.",
        f"Over {which} of {data.name}, the mean probability of class {label} is {mean:.4f}. "
        f"The contributions add up to the difference, {probability - mean:+.4f}.",
    ]
    if rejected_by:
        findings.insert(0, f"Row {row} is rejected by the rule {fitted.policy.rule}.")
    note = ""
    if np.ptp(estimates, axis=0).max() > 1e-12:
        error = estimates.std(axis=0, ddof=1).max() / np.sqrt(repeats)
        note = f"Estimated from random orders of the attributes. Standard errors reach {error:.4f}."
    columns = [Column("attribute"), Column("value", ".10g"), Column("contribution", "+.4f")]
    what = f"contribution to the probability of class {label}"
    table = Table("contributions", f"Each attribute's {what}", columns, ranked, note)
    bars = [(f"{name} = {_text(value)}", gain, 0.0) for name, value, gain in ranked[:_MOST_BARS]]
    facts = {"class": label, "probability": probability, "mean_probability": mean}
    facts |= {"runner_up": data.labels[runner_up], "rejected_by": rejected_by or None}
    return _report(f"Row {row} of {data.name}", findings, table, Bars(bars), what, facts)


def _cell(attribute: Attribute, value: float) -> Cell:
    """A value as its user wrote it. A long text is cut short."""
    if np.isnan(value):
        return None
    if attribute.kind == "nominal":
        return attribute.labels[int(value)]
    if attribute.kind == "string":
        text = attribute.texts[int(value)]
        return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
    if attribute.kind == "date":
        return str(np.datetime_as_string(np.datetime64(int(value), "ms"), "auto"))
    return "(a bag)" if attribute.bags else value


def _text(cell: Cell) -> str:
    return "?" if cell is None else cell if isinstance(cell, str) else f"{cell:.10g}"


def _report(
    title: str, findings: list[str], table: Table, bars: Bars, axis: str, facts: dict[str, object]
) -> Report:
    caption = f"{table.title}."
    if len(table.rows) > _MOST_BARS:
        caption += f" These are the first {_MOST_BARS} of {len(table.rows):,}."
    figure = Figure(table.name, caption, axis, "", [bars])
    table = replace(table, most_shown=_MOST_SHOWN)
    return Report("explain", title, findings, [table], [figure], facts, opening=len(findings))
