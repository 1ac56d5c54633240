"""Weighted counts, and the statistics that WEKA derives from them."""

from dataclasses import dataclass

import numpy as np

from wekaecoc.arrays import Floats, Ints


def plain(weight: float) -> float:
    """A sum of weights, as an integer where it is one."""
    return int(weight) if float(weight).is_integer() else float(weight)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(np.divide(above, below, out=np.full(len(above), np.nan), where=below != 0))


@dataclass(frozen=True, eq=False)
class Counts:
    """Rows without a class are left out. Rejected rows are outside the confusion matrix."""

    confusion: Floats
    rejected: float

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, weights: Floats, classes: int) -> "Counts":
        cells = (actual + 1) * (classes + 1) + predicted + 1
        table = np.bincount(cells, weights, (classes + 1) ** 2).reshape(classes + 1, -1)
        return cls(table[1:, 1:].astype(float), float(table[1:, 0].sum()))

    @property
    def correct(self) -> float:
        return float(np.trace(self.confusion))

    @property
    def incorrect(self) -> float:
        return float(self.confusion[~np.eye(len(self.confusion), dtype=bool)].sum())

    @property
    def instances(self) -> float:
        return self.correct + self.incorrect + self.rejected

    @property
    def accuracy(self) -> float:
        return self.correct / self.instances if self.instances else np.nan

    @property
    def kappa(self) -> float:
        if not (total := self.confusion.sum()):
            return np.nan
        chance = self.confusion.sum(axis=0) @ self.confusion.sum(axis=1) / total**2
        return float((self.correct / total - chance) / (1 - chance)) if chance < 1 else 1.0

    def by_class(self) -> dict[str, Floats]:
        """Each measure for each class, then its mean weighted by class size. NaN is undefined."""
        actual, predicted = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        hits, total = np.diag(self.confusion), self.confusion.sum()
        others, unpredicted = np.maximum(total - actual, 0), np.maximum(total - predicted, 0)
        recall, precision = _ratio(hits, actual), _ratio(hits, predicted)
        measures = {
            "TP Rate": recall,
            "FP Rate": _ratio(predicted - hits, others),
            "Precision": precision,
            "Recall": recall,
            "F-Measure": np.where(
                np.isnan(precision + recall), np.nan, 2 * _ratio(hits, actual + predicted)
            ),
            "MCC": _ratio(
                hits * total - actual * predicted,
                np.sqrt(actual * predicted * others * unpredicted),
            ),
        }
        used = actual > 0
        return {
            name: np.append(values, values[used] @ actual[used] / total if total else np.nan)
            for name, values in measures.items()
        }
