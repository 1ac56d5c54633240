"""An evaluation as text, laid out as WEKA users know it."""

import shlex
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Floats
from wekaecoc.evaluation.classes import UNKNOWN
from wekaecoc.metrics.built_in import weka_by_class
from wekaecoc.metrics.predictions import Predictions, plain, ratio
from wekaecoc.reading.options import counted
from wekaecoc.reporting.table import WIDTH, Cell, Column, Table, fields, printable, wrapped

Facts = Mapping[str, Any]

_MOST_CLASSES = 30
"""With more, the tables by class give way to excerpts."""
_SCREEN = 70
"""The lines that a report with excerpts should keep within."""


_LONGEST_LABEL = 32


_OPTIONAL_LINES = {
    "total_cost": "Total Cost",
    "average_cost": "Average Cost",
    "mean_absolute_error": "Mean absolute error",
    "root_mean_squared_error": "Root mean squared error",
    "relative_absolute_error": "Relative absolute error",
    "root_relative_squared_error": "Root relative squared error",
    "log_loss": "Log loss",
    "brier": "Brier score",
}


def _number(value: float | None, places: int = 4) -> str:
    return "?" if value is None else f"{value:.{places}f}".rstrip("0").rstrip(".")


def _encoded(settings: Facts) -> dict[str, str]:
    """How a table's dates, text and many labels were taken, and how to test on new ones."""
    kinds = settings.get("encoded", {})
    names = {kind: [name for name in kinds if kinds[name] == kind] for kind in kinds.values()}
    later = "; to test on the last rows, give --split and --preserve-order"
    new = "; to test on new labels alone, give --groups"
    ways = {
        "date": (
            "Dates",
            f"as time, month, weekday and hour{later if settings.get('folds') else ''}",
        ),
        "text": ("Text", "as class scores from its words, where those tell the classes apart"),
        "none": ("Not used", "whose values never repeat, or tell nothing of the class"),
        "labels": (
            "Many labels",
            "as each label's class shares and frequency, where those tell the classes apart"
            + ("" if settings.get("groups") else new),
        ),
    }
    return {ways[kind][0]: f"{', '.join(own)}, {ways[kind][1]}" for kind, own in names.items()}


def scheme_fields(settings: Facts, columns: float, varies: bool = False) -> dict[str, str]:
    length = f"{_number(columns, 1)} {'columns' if columns > 1 else 'column'}"
    if varies:
        length += " on average"
    shown = {"Groups": f"by {settings['groups']}"} if settings.get("groups") else {}
    shown |= _encoded(settings)
    if "choose" in settings:
        how = f"by {settings['choose_by']} on {settings['choose_folds']} inner folds"
        shown |= {"Choice": f"of {len(settings['choose'])} schemes, {how}", "Code": length}
        return shown | ({"Reject": settings["reject"]} if settings["reject"] else {})
    if "chosen_from" in settings:
        shown["Choice"] = f"the best of {len(settings['chosen_from'])} by {settings['choose_by']}"
    filters = settings.get("filters", ())
    for number, words in enumerate(filters, 1):
        shown[f"Filter {number}" if len(filters) > 1 else "Filter"] = shlex.join(words)
    shown |= {
        "Learner": shlex.join([settings["learner"], *settings["learner_options"]]),
        "Code": f"{settings['code']} ({length})",
        **({"Views": settings["views"]} if settings.get("views") else {}),
        "Decoder": settings["decoder"],
        "Strategy": settings["strategy"],
    }
    if settings.get("calibrate"):
        shown["Decoder"] += ", calibrated"
    if settings.get("least_cost"):
        shown["Decoder"] += ", then the class of least expected cost"
    return shown | ({"Reject": settings["reject"]} if settings["reject"] else {})


def _data(settings: Facts, classes: int) -> str:
    """The training data. A model of release 1 recorded only its name."""
    size = f"{classes} classes"
    if "class_attribute" in settings:
        rows, attributes = settings["data_rows"], settings["data_attributes"]
        size = f"{counted(rows, 'row')}, {counted(attributes, 'attribute')} plus the class "
        size += f"{settings['class_attribute']}; {classes} classes"
    return f"{settings.get('data', 'data')} ({size})"


def _testing(settings: Facts, rows: int) -> str:
    seed = f"seed {settings['seed']}"
    if settings.get("folds_from"):
        return f"{settings['folds']} folds from {settings['folds_from']}"
    if settings.get("folds"):
        return f"{settings['folds']}-fold stratified cross-validation, {seed}"
    if settings.get("split"):
        order = "order preserved" if settings["preserve_order"] else seed
        return f"{settings['split']:g}% to train and the other {rows} rows to test, {order}"
    return f"{settings['test']} ({rows} rows)"


def _run(facts: Facts) -> str:
    settings = facts["settings"]
    shown = {"Data": _data(settings, len(facts["labels"]))}
    shown["Test"] = _testing(settings, facts["rows"])
    shown |= scheme_fields(settings, facts["columns"], facts["columns_vary"])
    if facts["every_column_because"]:
        shown.pop("Strategy", None)
    if facts["constant_columns"] or facts["repeated_columns"]:
        shown["Columns"] = (
            f"{_number(facts['constant_columns'], 1)} constant, "
            f"{_number(facts['repeated_columns'], 1)} repeated"
        )
    seconds = facts["seconds"]
    shown["Seconds"] = f"{seconds['predict']:.2f} to predict"
    if seconds["train"]:  # A model that only predicts has not trained.
        shown["Seconds"] = f"{seconds['train']:.2f} to train, {shown['Seconds']}"
    notes = facts["notes"]
    shown |= {f"Note {n}" if len(notes) > 1 else "Note": note for n, note in enumerate(notes, 1)}
    return fields(shown)


def _line(name: str, value: float | None, after: str = "") -> str:
    whole, point, fraction = _number(value).partition(".")
    return f"{name:<35}{whole:>7}{point + fraction:<8}{after}".rstrip()


def areas_count_every_row(settings: Facts) -> bool:
    """WEKA's areas take a row with no class for a negative of every class. Its twins follow it."""
    return settings["decoder"].startswith("weka-") and not settings.get("calibrate")


def _asked_for(facts: Facts) -> Iterator[str]:
    """The lines of the costs and of the probabilities, where the run had them."""
    for key, name in _OPTIONAL_LINES.items():
        if key in facts and "relative" in key:
            yield _line(name, None if facts[key] is None else 100 * facts[key], "%")
        elif key in facts:
            yield _line(name, facts[key])


def _top(facts: Facts) -> Iterator[str]:
    if (share := facts.get("top_accuracy")) is not None:
        name = f"Correct among the best {facts['settings']['top']}"
        yield _line(name, share * facts["instances"], f"{_number(100 * share):>14} %")


def _kappa(facts: Facts) -> Iterator[str]:
    """WEKA's kappa leaves rejected rows out, and the metric of `compare` counts them as wrong."""
    if facts["rejected"]:
        yield _line("Kappa statistic of accepted rows", facts["kappa"])
        yield _line("Kappa statistic of all rows", facts["kappa_of_all_rows"])
    else:
        yield _line("Kappa statistic", facts["kappa"])


def _for_comparison(facts: Facts) -> Iterator[str]:
    """The accuracy of the majority class, and that on the rows which the model has not seen."""
    if (majority := facts["majority_accuracy"]) is not None:
        yield _percentage("Accuracy of the commonest class", majority)
        if facts["accuracy"] <= majority + 1e-12:
            unless = ", where a reject counts as wrong" if facts["rejected"] else ""
            yield f"The model does no better than always answering that class{unless}."
    if (without_copies := facts["accuracy_without_copies"]) is not None:
        yield _percentage("Accuracy without copies", without_copies)
        yield f"That leaves out the {facts['rows_with_copies']} rows that have a copy in training."
    elif facts["rows_with_copies"] == facts["rows"]:
        yield "Every row has a copy in training, so this says little of new rows."


def _evaluations(facts: Facts) -> Iterator[str]:
    """What early stopping saved, or why a strategy that was named could save nothing."""
    mean, columns = facts["mean_evaluations"], facts["columns"]
    if not (why := facts["every_column_because"]):
        share = f"of {_number(columns, 1)} ({mean / columns:.1%})"
        yield _line("Mean evaluations per row", round(mean, 2), share)
    elif facts["settings"]["strategy"] not in ("fastest", "full", "chosen"):
        yield f"Every dichotomizer was evaluated: {why}."


def _percentage(name: str, share: float) -> str:
    return f"{name:<50}{_number(100 * share):>14} %"


def _totals(facts: Facts) -> str:
    def share(name: str, key: str) -> str:
        return _line(name, facts[key], f"{_number(100 * facts[key] / facts['instances']):>14} %")

    if facts["instances"]:
        lines = [
            share("Correctly Classified Instances", "correct"),
            share("Incorrectly Classified Instances", "incorrect"),
            *_top(facts),
            *_kappa(facts),
            *_asked_for(facts),
            share("UnClassified Instances", "rejected"),
            _line("Total Number of Instances", facts["instances"]),
        ]
        if facts["without_class"]:
            lines.append(_line("Ignored Class Unknown Instances", facts["without_class"]))
        rightly_rejected = facts.get("unknown_rejected", 0)
        accepted = facts["correct"] - rightly_rejected + facts["incorrect"]
        if (facts["rejected"] or rightly_rejected) and accepted:
            lines.append(_line("Error rate among accepted rows", facts["incorrect"] / accepted))
        if "unknown_rows" in facts:
            lines += [
                _line("Rows of unknown classes", facts["unknown_rows"]),
                _line("Of those, rejected and so correct", rightly_rejected),
                _line("ROC area of finding them", facts["unknown_roc_area"]),
                _line("Rows rejected in all", facts["rows_rejected"]),
            ]
    else:
        lines = [
            _line("Rows predicted", facts["rows"]),
            _line("Rows rejected", facts["rows_rejected"]),
        ]
    lines += _evaluations(facts)
    lines += _for_comparison(facts)
    if facts.get("unknown_rows"):
        lines.append(
            "UnClassified, Kappa and the tables by class leave out the rows of unknown classes."
        )
    if facts["without_class"] and "roc_area" in facts and areas_count_every_row(facts["settings"]):
        lines.append("As in WEKA, the ROC and PRC areas count rows with no class as negatives.")
    if facts["rejected"] and "total_cost" in facts:
        lines.append("As in WEKA, an unclassified row costs as much as its class's worst error.")
    return "\n".join(lines)


def _by_fold(what: str, values: Sequence[str], brief: bool) -> str:
    if brief and len(values) > 1:
        return wrapped(f"{what} by fold, chosen on held-out rows: {'; '.join(values)}")
    names = [f"fold {n:<3}" for n in range(1, len(values) + 1)] if len(values) > 1 else [""]
    lines = [f"  {name}{value}" for name, value in zip(names, values, strict=True)]
    return "\n".join([f"{what}, chosen on rows held out from training:", *lines])


def _cost(cost: Facts, brief: bool) -> str:
    lines = [
        _line("Cost per row", cost["per_row"]),
        _line("Cost per row with no reject", cost["per_row_without_reject"]),
        "",
        _by_fold("Thresholds", [chosen["rule"] for chosen in cost["thresholds"]], brief),
    ]
    return "\n".join(lines)


def _promise(facts: Facts, brief: bool) -> str:
    what, shown = "Rules", [chosen["rule"] for chosen in facts["thresholds"]]
    if shown[0].startswith("risk:"):
        least = [chosen.get("threshold") for chosen in facts["thresholds"]]
        shown = ["none: it rejects every row" if p is None else f"{p:.6g}" for p in least]
        what = "The least top probability to accept"
    parts = [wrapped(facts["promise"]), _by_fold(what, shown, brief)]
    if shortfall := facts["shortfall"]:
        parts.append(wrapped(f"The {shortfall}."))
    return "\n\n".join(parts)


def chosen_table(candidates: Sequence[dict[str, Any]], metric: str) -> Table:
    """The `candidates` of `chosen_facts`, as a table."""
    rows: list[list[Cell]] = [list(candidate.values()) for candidate in candidates]
    columns = [Column("scheme"), Column("chosen", "d"), Column(f"inner {metric}", ".4g")]
    note = "The inner figure made the choice, so the winner's flatters it, and is not to be quoted."
    return Table("chosen", "How often each scheme was chosen", columns, rows, note)


def _by_class(labels: Sequence[str], measures: Mapping[str, Floats]) -> str:
    """A line for each class, which is never wrapped, so that it can be read as WEKA's is."""
    columns = []
    for name, values in measures.items():
        cells = [name, *("?" if np.isnan(value) else f"{value:.3f}" for value in values)]
        columns.append([cell.rjust(max(map(len, cells))) for cell in cells])
    rows = list(zip(*columns, ["Class", *map(printable, labels), "Weighted Avg."], strict=True))
    gap = "  " if all(len("  ".join(row)) <= WIDTH for row in rows) else " "
    return "\n".join(gap.join(row) for row in rows)


def _letters(number: int) -> str:
    rounds, own = divmod(number, 26)
    return (_letters(rounds - 1) if rounds else "") + string.ascii_lowercase[own]


def _confusion(labels: Sequence[str], counts: Predictions) -> str:
    """Where it would be too wide, it comes in blocks of columns."""
    names = [_letters(number) for number in range(len(labels))]
    cells = [[_number(value, 2) for value in row] for row in counts.confusion]
    width = 1 + max(len(cell) for row in [names, *cells] for cell in row)
    keys = [f" | {n:>2} = {printable(label)}" for n, label in zip(names, labels, strict=True)]
    heading = "   <-- classified as"
    across = max(5, (WIDTH - max(map(len, [heading, *keys]))) // width)
    blocks = []
    for start in range(0, len(labels), across):
        rows = zip([names, *cells], [heading, *keys], strict=True)
        lines = [
            "".join(c.rjust(width) for c in row[start : start + across]) + k for row, k in rows
        ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _cut(label: str) -> str:
    """Long labels lose their middle, since those of one set often share a start or an end."""
    label, half = printable(label), (_LONGEST_LABEL - 3) // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}...{label[-half:]}"


def _text(columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> str:
    return Table("", "", columns, rows).text()


def worst_classes(labels: Sequence[str], rows: Predictions, count: int) -> str:
    """The classes of least F-measure, where a rejected row counts against its class."""
    precision = ratio(rows.hits, rows.predicted)
    measures = {"Rows": rows.actual, "Precision": precision, "Recall": rows.recall}
    measures["F-Measure"] = rows.f_measure
    order = np.lexsort((-rows.actual, rows.f_measure))  # A class that took no part has NaN.
    worst = order[rows.f_measure[order] < 1][:count]
    columns = [Column(name, "g" if name == "Rows" else ".3f") for name in measures]
    lines: list[list[Cell]] = [
        [*(float(of[c]) for of in measures.values()), _cut(labels[c])] for c in worst
    ]
    return _text([*columns, Column("Class")], lines) if lines else "None has an error."


def confused_pairs(labels: Sequence[str], rows: Predictions, count: int) -> str:
    """The greatest cells of the confusion matrix, off its diagonal."""
    pairs = np.array([rows.true_classes, rows.predicted_classes])
    confused = (pairs[0] != pairs[1]) & (rows.accepted.weights > 0)
    (true, predicted), which = np.unique(pairs[:, confused], axis=1, return_inverse=True)
    weights = np.bincount(which.ravel(), rows.weights[confused])
    lines: list[list[Cell]] = [
        [plain(weights[pair]), _cut(labels[true[pair]]), _cut(labels[predicted[pair]])]
        for pair in np.argsort(-weights, kind="stable")[:count]
    ]
    columns = [Column("Rows", "g"), Column("Class"), Column("Classified as")]
    return _text(columns, lines) if lines else "No class was taken for another."


def first_predictions(columns: Mapping[str, NDArray[Any]], count: int | None) -> str:
    """The first rows' numbers and classes, or all for None, from the predictions' columns."""
    shown = [columns[name][:count] for name in columns if name.startswith("predicted")]
    numbers, total = columns["row"][:count], len(columns["row"])
    width = len(str(numbers.max(initial=0)))
    lines = [
        f"{number:>{width}}  {printable(', '.join(classes))}"
        for number, *classes in zip(numbers, *shown, strict=True)
    ]
    if total > len(lines):
        lines.append(f"and {total - len(lines):,} more rows")
    return "\n".join(lines)


def _joined(sections: Mapping[str, str]) -> str:
    return "\n\n".join(f"=== {title} ===\n\n{body}" for title, body in sections.items())


def _excerpts(
    labels: Sequence[str], counts: Predictions, totals: Predictions, lines: int
) -> dict[str, str]:
    """The worst classes and the most confused pairs, with as many as fit in so many lines."""
    count = int(np.clip((lines - 10) // 2, 2, 10))  # Headings and the last line take 10.
    whole = "For the whole tables, give --full-report, or call to_text(full_report=True)."
    shown = {}
    if counts.instances:
        shown[f"The Worst of {len(labels)} Classes"] = worst_classes(labels, counts, count)
    pairs = confused_pairs([*labels, UNKNOWN], totals, count)
    return shown | {"The Most Confused Pairs": f"{pairs}\n\n{whole}"}


def summary(
    facts: Facts,
    counts: Predictions,
    totals: Predictions,
    areas: Mapping[str, Floats],
    predictions: Mapping[str, NDArray[Any]],
    *,
    whole: bool,
) -> str:
    """The report, from a result's facts, its counts, any areas by class, and any rows to list.

    `counts` has the rows of known classes. `totals` has the unknown ones too, as one more class.
    """
    brief = not whole and len(facts["labels"]) > _MOST_CLASSES
    sections = {"Run information": _run(facts), "Summary": _totals(facts)}
    if "chosen" in facts:
        sections["Choice"] = chosen_table(
            facts["candidates"], facts["settings"]["choose_by"]
        ).text()
    if facts["cost"]:
        sections["Cost"] = _cost(facts["cost"], brief)
    if facts.get("promise"):
        sections["Promise"] = _promise(facts, brief)
    if "temperatures" in facts:
        temperatures = ["none" if t is None else f"{t:.3g}" for t in facts["temperatures"]]
        sections["Calibration"] = _by_fold("Temperatures", temperatures, brief)
    lines_left = _SCREEN - len(_joined(sections).splitlines())
    if predictions:
        count = None if whole else max(lines_left - 5, 10)
        sections["Predicted Classes"] = first_predictions(predictions, count)
    elif brief:
        sections |= _excerpts(facts["labels"], counts, totals, lines_left)
    elif counts.instances:
        measures = {**weka_by_class(counts), **areas}
        sections["Detailed Accuracy By Class"] = _by_class(facts["labels"], measures)
        sections["Confusion Matrix"] = _confusion(facts["labels"], counts)
    return _joined(sections)
