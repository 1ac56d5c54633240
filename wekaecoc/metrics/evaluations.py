"""The work of predicting."""

from wekaecoc.metrics.metric import Metric, Predictions


class Evaluations(Metric):
    """How many columns a row used under the scheme's own strategy, whatever the row's weight."""

    name = "evaluations"
    meaning = "number of columns evaluated per row"
    less_is_better = True
    needs = "evaluations"
    decimals = 1

    def measure(self, fold: Predictions) -> float:
        assert fold.evaluations is not None
        return float(fold.evaluations.mean())
