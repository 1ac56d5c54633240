"""The result of deciding some rows."""

import html
import os
import re
import time
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Flags, Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.errors import DataWarning, InputError, argument, require, user_path
from wekaecoc.evaluation.classes import (
    Labels,
    as_one_more_class,
    has_label,
    unknown_labels,
    unknown_measures,
)
from wekaecoc.evaluation.summary import areas_count_every_row, summary
from wekaecoc.jvm.classes import J48
from wekaecoc.learners.learner import Progress, silent
from wekaecoc.metrics.built_in import (
    AverageCost,
    Brier,
    Kappa,
    LogLoss,
    areas,
    total_cost,
    weka_by_class,
    weka_errors,
    weka_kappa,
)
from wekaecoc.metrics.predictions import Predictions, finite, plain
from wekaecoc.pickles import Lasting
from wekaecoc.prediction.decision import Decision, certainty_of
from wekaecoc.prediction.policy import Policy, RequestedOutputs
from wekaecoc.prediction.reject import Rule
from wekaecoc.reporting.figure import Confusion, Figure
from wekaecoc.reporting.report import json_text
from wekaecoc.reporting.table import Column, Table, id_names, in_notebook, write_columns
from wekaecoc.training.fitted import Chosen, FittedScheme

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd

_MOST_TABULATED, _MOST_PLOTTED = 100, 1000
_SUMMARY = {
    "instances": "rows with a class",
    "correct": "correct",
    "incorrect": "incorrect",
    "rejected": "rejected",
    "accuracy": "accuracy",
    "majority_accuracy": "accuracy of the commonest class",
    "accuracy_without_copies": "accuracy on rows with no copy in training",
    "top_accuracy": "accuracy among the best classes",
    "kappa_of_all_rows": "kappa",
    "log_loss": "log loss",
    "average_cost": "average cost",
    "mean_evaluations": "mean evaluations per row",
}
"""The facts that a notebook shows, with their names there."""


@dataclass(frozen=True, eq=False)
class FoldResult:
    """The outcome on one split's test rows, of a fitted scheme or of a baseline."""

    rows: Rows
    decision: Decision
    seconds: Mapping[str, float]
    class_weights: Floats
    """The summed weights of each class's training rows."""
    code: Code | None = None
    """A baseline has none, and no policy either."""
    policy: Policy | None = None
    """With its fitted temperature and reject rule."""
    chosen_by: Rule | None = None
    every_column: str | None = None
    """Why every dichotomizer was evaluated, if it was."""
    sources: Counter[str] = field(default_factory=Counter)
    chosen: Chosen | None = None
    has_copy: Flags | None = None
    """For each row, whether a training row has the same features, where that is known."""
    twin: object = None
    """In a comparison, equal for a scheme and a method of WEKA's that should agree on every row."""

    @classmethod
    def of(
        cls,
        fitted: FittedScheme,
        rows: Rows,
        requested: RequestedOutputs,
        fit_seconds: float = 0.0,
        progress: Progress = silent,
    ) -> "FoldResult":
        """Decides the rows. The result holds no dichotomizers, so that they can be let go."""
        outputs = fitted.outputs(rows)
        trained, start = fitted.dichotomizers, time.perf_counter()
        decision = fitted.decide(outputs, rows, requested, progress)
        seconds = {"train": fit_seconds + trained.seconds, "predict": time.perf_counter() - start}
        return cls(
            rows,
            decision,
            seconds,
            fitted.class_weights,
            fitted.code,
            fitted.policy,
            fitted.chosen_by,
            fitted.why_every_column(requested),
            Counter(trained.sources),
            fitted.chosen,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Lasting):
    """Every test row's outcome, in the input's order. It prints as WEKA's kind of report.

    `evaluate` and `Model.predict` return one.

    Attributes
    ----------
    labels : tuple of str
        The class labels. A class's number is its index here.
    code : Code
        The first fold's code. `codes` has every fold's.
    decision : Decision
        Each row's class, evaluations and so on, as arrays.
    seconds : dict
        The time to "train" and to "predict".
    settings : dict
        What repeats the run.

    Examples
    --------
    >>> result = wekaecoc.evaluate("zoo", wekaecoc.Scheme("ovo"))
    >>> result.correct, result.instances, result.predicted[:2]
    (92, 101, ['mammal', 'mammal'])
    """

    labels: tuple[str, ...]
    code: Code
    decision: Decision
    seconds: Mapping[str, float]
    settings: Mapping[str, Any]
    _actual: Ints
    _weights: Floats
    _folds: Ints
    _every_column: str | None
    _sources: Mapping[str, int] = field(default_factory=dict)
    _cost: Mapping[str, Any] | None = None
    _versions: Mapping[str, str] = field(default_factory=dict)
    _codes: tuple[Code, ...] = ()
    _numbers: Ints | None = None
    """Where each row stands in the input."""
    _priors: Floats | None = None
    """Folds by classes: the training rows' class frequencies, each count raised by one."""
    _costs: Floats | None = None
    _learned: Mapping[str, Any] | None = None
    """The schemes, temperatures and thresholds that the folds chose, and what those promise."""
    _notes: Sequence[str] = ()
    """Warnings about the data."""
    _unknown: Labels | None = None
    """Where they are counted, each row's class if training never saw it. `_actual` is then -1."""
    _has_copy: Flags | None = None
    """For each row, whether one of its training rows has the same features."""
    _ids: Mapping[str, NDArray[Any]] | None = None
    _index: "pd.Index | None" = None
    """Each row's entry in the index of the frame that it came from."""

    @property
    def codes(self) -> tuple[Code, ...]:
        """Each fold's code. They differ under `weka-random`, a designed code or a choice."""
        return self._codes or (self.code,)

    @cached_property
    def _predictions(self) -> Predictions:
        rows = self._actual, self.decision.classes, self._weights
        return Predictions(len(self.labels), *rows, self.probabilities, self._costs).labelled()

    @cached_property
    def _is_unknown(self) -> Flags:
        if self._unknown is None:
            return np.zeros(len(self._actual), bool)
        return has_label(self._unknown)

    def _answered(self, predicted: Ints) -> Predictions:
        """Every row with these answers."""
        return Predictions(len(self.labels), self._actual, predicted, self._weights)

    def _counted(self, predicted: Ints) -> Predictions:
        """The rows that have a class, known or not, with these answers."""
        return as_one_more_class(self._answered(predicted), self._is_unknown).labelled()

    @cached_property
    def _totals(self) -> Predictions:
        return self._counted(self.decision.classes)

    @property
    def instances(self) -> float:
        """The summed weights of the rows that have a class."""
        return plain(self._totals.instances)

    @property
    def correct(self) -> float:
        """The summed weights of the rows that got their own class, or, being unknown, none."""
        return plain(self._totals.correct)

    @property
    def incorrect(self) -> float:
        """The summed weights of the rows that got another class."""
        return plain(self._totals.incorrect)

    @property
    def rejected(self) -> float:
        """The summed weights of the rows that have a known class and got none.

        It is 0 for rows with no class. To count every rejected row, as a service would, take
        `predicted.count(None)`, which is `rows_rejected` in the JSON.
        """
        return plain(self._totals.rejected)

    @property
    def accuracy(self) -> float:
        """Correct over instances, so a reject counts against it. NaN if no row has a class."""
        return self._totals.share(self._totals.correct)

    @property
    def mean_evaluations(self) -> float:
        """How many columns a row used, on average."""
        return float(self.decision.evaluations.sum() / max(1, len(self._actual)))

    @property
    def predicted(self) -> list[str | None]:
        """Each row's label, or None where it was rejected."""
        return list(self._named(self.decision.classes, None))

    @property
    def probabilities(self) -> Floats | None:
        """Rows by classes, if `probabilities=True` asked for them."""
        return self.decision.probabilities

    @property
    def outputs(self) -> Floats | None:
        """Rows by columns: each one's probability of +1, if `outputs=True` asked for them.

        A row's columns are those of its own fold's code. Where that is shorter than the longest,
        the row ends in NaN.
        """
        return self.decision.outputs

    def _named(self, classes: Ints, no_class: str | None) -> NDArray[Any]:
        return np.array([*self.labels, no_class], object)[classes]

    def _columns(self, no_class: str | None) -> dict[str, NDArray[Any]]:
        columns = {
            "row": 1 + (np.arange(len(self._actual)) if self._numbers is None else self._numbers),
            "fold": self._folds,
            "actual": self._named(self._actual, no_class),
            "predicted": self._named(self.decision.classes, no_class),
            "evaluations": self.decision.evaluations,
            "rejected_by": self.decision.rejected_by,
        }
        if self._unknown is not None:
            columns["actual"] = np.where(self._is_unknown, self._unknown, columns["actual"])
        if self.decision.top is not None:
            for rank, classes in enumerate(self.decision.top.T[1:], 2):
                columns[f"predicted_{rank}"] = self._named(classes, no_class)
        if (self._weights != 1).any():
            columns["weight"] = self._weights
        scores = zip(self.labels, self.decision.scores.T, strict=False)
        columns |= {f"score_{label}": values for label, values in scores}
        if self.probabilities is not None:
            names = [f"probability_{label}" for label in self.labels]
            columns |= dict(zip(names, self.probabilities.T, strict=True))
        ids = self._ids or {}
        renamed = {new: ids[old] for old, new in id_names(ids, columns).items()}
        return {"row": columns["row"], **renamed, **columns}

    def to_frame(self, table: str = "predictions") -> "pd.DataFrame":
        """The predictions, a row each, or the confusion matrix.

        Parameters
        ----------
        table : {"predictions", "confusion"}
            The predictions have the index of the frame that the rows came from, and any IDs.
            The matrix has the true classes down and the predicted ones across. Its cells are
            summed weights, and as in WEKA a rejected row is in none of them.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> int(wekaecoc.evaluate("zoo").to_frame("confusion").loc["bird", "bird"])
        20
        """
        import pandas as pd

        if table == "predictions":
            return pd.DataFrame(self._columns(None), self._index)
        require(
            table == "confusion", f"unknown table '{table}'; choose from predictions, confusion"
        )
        counts = self._predictions.confusion
        frame = pd.DataFrame(counts, list(self.labels), list(self.labels))
        frame = frame.rename_axis(index="actual", columns="predicted")
        return frame if (counts % 1).any() or counts.max() > 2**53 else frame.astype(int)

    def plot(self) -> "matplotlib.figure.Figure":
        """Draws the confusion matrix. A cell's colour is its share of its true class's rows.

        Returns
        -------
        matplotlib.figure.Figure

        Raises
        ------
        InputError
            If no row has a class, or there are over 1,000 classes.

        Examples
        --------
        >>> wekaecoc.evaluate("iris").plot().axes[0].get_ylabel()
        'true class'
        """
        rows = self._predictions
        require(rows.instances, "no row has a known class, so there is no confusion matrix to draw")
        require(
            len(self.labels) <= _MOST_PLOTTED,
            f"over {_MOST_PLOTTED:,} classes cannot be drawn; take to_frame('confusion') instead",
        )
        matrix = Confusion(self.labels, rows.confusion, rows.actual)
        return Figure("confusion", "", "predicted class", "true class", [matrix]).plot()

    def write_predictions(self, path: "str | os.PathLike[str]") -> None:
        """Writes the predictions as CSV, with ? for no class, or as Parquet if so named."""
        write_columns(user_path(path), self._columns("?"))

    def write_outputs(self, path: "str | os.PathLike[str]") -> None:
        """Writes `outputs` as CSV: `row`, `fold`, `actual`, and then `column_1` and so on."""
        if self.outputs is None:
            raise InputError(f"this result holds no outputs; run with {argument('outputs', True)}")
        known = self._columns("?")
        columns = {name: known[name] for name in ("row", "fold", "actual")}
        columns |= {f"column_{n}": values for n, values in enumerate(self.outputs.T, 1)}
        write_columns(user_path(path), columns)

    @cached_property
    def _probability_measures(self) -> tuple[dict[str, float], dict[str, Floats]]:
        """The measures of the probabilities: over all the rows, and the areas by class."""
        known = self._actual >= 0
        if self.probabilities is None or self._priors is None or not self._weights[known].any():
            return {}, {}
        rows, priors = self._predictions, self._priors[self._folds[known] - 1]
        counted = known | areas_count_every_row(self.settings)
        by_class = areas(self.probabilities[counted], self._actual[counted], self._weights[counted])
        overall = {
            "log_loss": LogLoss().of(rows),
            "brier": Brier().of(rows),
            "roc_area": float(by_class["ROC Area"][-1]),
            "prc_area": float(by_class["PRC Area"][-1]),
        }
        # WEKA has no reject rules, so the rows that ours reject are left out of its lines.
        judged = rows.weights * np.isin(self.decision.rejected_by[known], ("", "learner"))
        return overall | weka_errors(replace(rows, weights=judged), priors), by_class

    def _priced(self) -> dict[str, float]:
        if self._costs is None or not self._predictions.instances:
            return {}
        rows = self._predictions
        return {"total_cost": plain(total_cost(rows)), "average_cost": AverageCost().of(rows)}

    def _majority_accuracy(self) -> float | None:
        """The accuracy of always answering the commonest class of a row's training rows."""
        if self._priors is None:
            return None
        rows = self._counted(self._priors.argmax(axis=1)[self._folds - 1])
        return finite(rows.share(rows.correct))

    def _without_copies(self) -> dict[str, float | None]:
        """Where over a tenth of the rows have a copy in training, the accuracy on the others."""
        has_class = (self._actual >= 0) | self._is_unknown
        copies = None if self._has_copy is None else int(np.sum(self._has_copy & has_class))
        accuracy = None
        if self._has_copy is not None and 10 * (copies or 0) > has_class.sum():
            others = replace(self, _weights=self._weights * ~self._has_copy)
            accuracy = finite(others.accuracy)
        return {"rows_with_copies": copies, "accuracy_without_copies": accuracy}

    def _top_accuracy(self) -> dict[str, float | None]:
        if (top := self.decision.top) is None:
            return {}
        is_listed = (top == self._actual[:, None]).any(axis=1) & (self._actual >= 0)
        rows = self._counted(np.where(is_listed, self._actual, self.decision.classes))
        return {"top_accuracy": finite(rows.share(rows.correct))}

    def _of_unknown_classes(self) -> dict[str, Any]:
        if (certainty := certainty_of(self.decision)) is None:
            return {}
        rows = self._answered(self.decision.classes)
        chosen = np.array((self._learned or {}).get("chosen", [""] * len(self.codes)))
        return unknown_measures(rows, self._is_unknown, certainty, chosen[self._folds - 1])

    def _mean_over_codes(self, measure: Callable[[Code], int]) -> float:
        """Folds that share their code share the work of measuring it too."""
        measured = {code: measure(code) for code in set(self.codes)}
        return plain(float(np.mean([measured[code] for code in self.codes])))

    def _j48(self) -> str | None:
        ran = [source for source in ("tuned", "stock") if self._sources.get(source)]
        if self.settings["learner"] != J48 or not ran:
            return None
        return ran[0] if len(ran) == 1 else "mixed"

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Measures of probabilities and of costs are there if asked for."""
        measures = weka_by_class(self._predictions).items()
        return self._facts() | {
            "by_class": {
                re.sub("[ -]", "_", name.lower()): list(map(finite, values[:-1].tolist()))
                for name, values in measures
            },
            "confusion": [list(map(plain, row)) for row in self._predictions.confusion.tolist()],
        }

    def _facts(self) -> dict[str, Any]:
        """`to_dict` without its two tables, which take long for many classes."""
        overall, by_class = self._probability_measures
        return {
            "instances": self.instances,
            "correct": self.correct,
            "incorrect": self.incorrect,
            "rejected": self.rejected,
            "accuracy": finite(self.accuracy),
            "majority_accuracy": self._majority_accuracy(),
            **self._without_copies(),
            **self._top_accuracy(),
            **self._of_unknown_classes(),
            "kappa": finite(weka_kappa(self._predictions)),
            "kappa_of_all_rows": finite(Kappa().of(self._totals)),
            **{name: finite(value) for name, value in overall.items()},
            **{
                f"{name[:3].lower()}_area_by_class": list(map(finite, values[:-1].tolist()))
                for name, values in by_class.items()
            },
            **self._priced(),
            **(self._learned or {}),
            "rows": len(self._actual),
            "rows_rejected": int(np.count_nonzero(self.decision.classes < 0)),
            "rows_tied": self.decision._rows_tied,
            "without_class": plain(self._weights[(self._actual < 0) & ~self._is_unknown].sum()),
            "columns": self._mean_over_codes(lambda code: code.columns),
            "columns_vary": len({code.columns for code in self.codes}) > 1,
            "constant_columns": self._mean_over_codes(lambda code: code.constant.sum()),
            "repeated_columns": self._mean_over_codes(lambda code: code.repeated.sum()),
            "mean_evaluations": self.mean_evaluations,
            "every_column_because": self._every_column,
            "cost": self._cost,
            "labels": list(self.labels),
            "seconds": dict(self.seconds),
            "j48": self._j48(),
            "dichotomizers": {s: self._sources.get(s, 0) for s in ("tuned", "stock", "cached")},
            "notes": list(self._notes),
            "settings": dict(self.settings),
            "versions": dict(self._versions),
        }

    def to_json(self) -> str:
        """`to_dict`, as JSON text."""
        return json_text(self.to_dict())

    def to_text(self, *, full_report: bool = False) -> str:
        """The report, as it prints.

        Parameters
        ----------
        full_report : bool, default False
            Give whole tables. Otherwise a report on over 30 classes shows only the worst ones and
            the most confused pairs, and one on rows with no class only the first rows' classes.

        Examples
        --------
        >>> "=== Confusion Matrix ===" in wekaecoc.evaluate("zoo").to_text(full_report=True)
        True
        """
        listed = {} if self.instances else self._columns("?")
        by_class = self._probability_measures[1]
        counts = self._predictions, self._totals
        return summary(self._facts(), *counts, by_class, listed, whole=full_report)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        """The summary and the confusion matrix, above the printed report, which is folded away."""
        text = f"<pre>{html.escape(repr(self))}</pre>"
        if not self.instances:
            return text
        facts = self._facts()
        if self._every_column:
            del facts["mean_evaluations"]
        rows = [
            (_SUMMARY[key], round(facts[key], 4)) for key in _SUMMARY if facts.get(key) is not None
        ]
        columns = [Column("measure"), Column("value", ".10g")]
        note = "; ".join(filter(None, [*self._notes, facts.get("shortfall")]))
        parts = [Table("summary", "Summary", columns, rows, note).html()]
        if len(self.labels) <= _MOST_TABULATED:
            columns = [Column("true \\ predicted"), *(Column(one, ".10g") for one in self.labels)]
            by_class = zip(self.labels, self._predictions.confusion.round(2).tolist(), strict=True)
            counts = [[label, *cells] for label, cells in by_class]
            note = "Rejected rows are in no cell." if self.rejected else ""
            parts.append(Table("confusion", "Confusion matrix", columns, counts, note).html())
        parts.append(f"<details><summary>The whole report</summary>{text}</details>")
        return in_notebook("\n".join(parts))


def pooled(
    folds: Sequence[FoldResult],
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
    notes: Sequence[str] = (),
    own_labels: Labels | None = None,
) -> Evaluation:
    """A scheme's folds as one result. `own_labels` are those that `under_header` gave."""
    numbers = np.concatenate([fold.rows.indices for fold in folds])
    order = np.argsort(numbers, kind="stable")
    actual = np.concatenate([fold.rows.true_classes for fold in folds])[order]
    weights = np.concatenate([fold.rows.weights for fold in folds])[order]
    fold_numbers = np.repeat(np.arange(1, len(folds) + 1), [len(fold.rows) for fold in folds])
    decision, first = Decision.joined([fold.decision for fold in folds], order), folds[0]
    codes = tuple(fold.code for fold in folds if fold.code is not None)
    policies = [fold.policy for fold in folds if fold.policy]
    unknown, is_unknown = None, np.zeros(len(actual), bool)
    if certainty_of(decision) is not None:
        by_fold = [unknown_labels(fold.rows, fold.class_weights, own_labels) for fold in folds]
        unknown = np.concatenate(by_fold)[order]
        is_unknown = has_label(unknown)
        actual[is_unknown] = -1

    def mean_cost(predicted: Ints, price: float) -> float | None:
        rows = Predictions(codes[0].class_count, actual, predicted, weights)
        rows = as_one_more_class(rows, is_unknown).labelled()
        return finite(rows.share(rows.incorrect + price * rows.rejected))

    cost = None
    asked = first.chosen_by or policies[0].rule
    if asked and (price := asked.price) is not None and decision.unrejected is not None:
        cost = {
            "of_a_reject": price,
            "per_row": mean_cost(decision.classes, price),
            "per_row_without_reject": mean_cost(decision.unrejected, price),
            "thresholds": [_thresholds(policy.rule) for policy in policies],
        }
    copies = [fold.has_copy for fold in folds if fold.has_copy is not None]
    priors = np.array([fold.class_weights + 1 for fold in folds])
    data = first.rows.data
    return Evaluation(
        data.labels,
        codes[0],
        decision,
        {part: sum(fold.seconds[part] for fold in folds) for part in ("train", "predict")},
        settings,
        _actual=actual,
        _weights=weights,
        _folds=fold_numbers[order],
        _every_column=first.every_column if all(fold.every_column for fold in folds) else None,
        _sources=sum((fold.sources for fold in folds), Counter[str]()),
        _cost=cost,
        _versions=versions,
        _codes=codes,
        _numbers=numbers[order],
        _priors=priors / priors.sum(axis=1, keepdims=True),
        _costs=policies[0].costs,
        _learned=_learned(first.chosen_by, policies)
        | chosen_facts([fold.chosen for fold in folds if fold.chosen]),
        _notes=list(notes),
        _unknown=unknown,
        _has_copy=np.concatenate(copies)[order] if copies else None,
        _ids={name: values[numbers[order]] for name, values in (data.ids or {}).items()},
        _index=None if data.index is None else data.index[numbers[order]],
    )


def chosen_facts(folds: Sequence[Chosen]) -> dict[str, Any]:
    """For a result's `to_dict`: each fold's winner, and each scheme's record over the folds."""
    if not folds:
        return {}
    winners = [fold.name for fold in folds]
    candidates = []
    for name in folds[0].measures:
        inner = finite(float(np.mean([fold.measures[name] for fold in folds])))
        candidates.append({"scheme": name, "times_chosen": winners.count(name), "inner": inner})
    return {"chosen": winners, "candidates": candidates}


def _learned(asked: Rule | None, fitted: Sequence[Policy]) -> dict[str, Any]:
    learned: dict[str, Any] = {}
    if any(policy.temperature is not None for policy in fitted):
        learned["temperatures"] = [policy.temperature for policy in fitted]
    if asked:
        rules = [policy.rule for policy in fitted if policy.rule]
        learned["thresholds"] = list(map(_thresholds, rules))
        learned["promise"] = asked.explain(rules) or None
        learned["shortfall"] = asked.shortfall(rules) or None
        if learned["shortfall"]:
            warnings.warn(learned["shortfall"], DataWarning, stacklevel=4)
    return learned


def _thresholds(rule: Rule | None) -> dict[str, Any]:
    """A fitted rule's numbers by name, and its spec."""
    numbers = {name: value for name, value in vars(rule).items() if isinstance(value, float)}
    return {name: finite(value) for name, value in numbers.items()} | {"rule": str(rule)}
