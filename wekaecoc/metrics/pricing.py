"""What the errors cost."""

import numpy as np

from wekaecoc.arrays import Floats, Ints


def total_cost(
    costs: Floats, true_classes: Ints, predicted_classes: Ints, weights: Floats
) -> float:
    """The weighted sum of costs[true class, predicted class], over the rows that have a class.

    As in WEKA, a row that got no class pays the greatest cost in its true class's row.
    """
    with_reject = np.column_stack([costs, costs.max(axis=1)])  # Class -1 finds the last column.
    known = true_classes >= 0
    return float(weights[known] @ with_reject[true_classes[known], predicted_classes[known]])
