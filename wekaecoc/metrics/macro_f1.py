"""The F-measure, with every class counting the same."""

from wekaecoc.metrics.metric import Metric, Predictions


class MacroF1(Metric):
    """The mean of 2 hits / (actual + predicted), over the classes that occur or are predicted."""

    name = "macro-f1"
    meaning = "F-measure per class"

    def measure(self, fold: Predictions) -> float:
        sizes = fold.actual + fold.predicted
        return float((2 * fold.hits[sizes > 0] / sizes[sizes > 0]).mean())
