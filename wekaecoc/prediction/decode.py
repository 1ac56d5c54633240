"""`decode`: the method on a user's own outputs."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.codes import Code
from wekaecoc.codes.coder import as_code
from wekaecoc.decoding import Decoder, TrainingSummary
from wekaecoc.decoding.decoder import learns
from wekaecoc.decoding.outputs import StoredChances
from wekaecoc.errors import require
from wekaecoc.prediction.deciding import decide
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import Kept, Policy
from wekaecoc.prediction.reject import Rule
from wekaecoc.prediction.scorer import Scorer


def decode(
    probabilities: ArrayLike,
    code: Code | ArrayLike,
    decoder: str | Decoder | None = None,
    *,
    strategy: str = "fastest",
    reject: str | Rule | None = None,
    scores: bool = False,
    accuracy: ArrayLike | None = None,
    seed: int = 1,
    class_probabilities: bool = False,
) -> Decision:
    """Decodes your own dichotomizers' outputs. No Java runs, but for `weka-coupling`.

    Parameters
    ----------
    probabilities : array of shape (rows, n)
        Each column's probability of +1.
    code : Code or array of shape (k, n)
    decoder : str or Decoder, optional
        As in `Scheme`.
    strategy : str, default "fastest"
        Decides which outputs count as evaluated. Here the fastest is to read them all.
    reject : str or Rule, optional
        A rule that needs no training rows.
    scores : bool, default False
        Keep every class's score.
    accuracy : array of shape (k, n), optional
        Each dichotomizer's training accuracy on each class, which `loss-weighted` needs.
    seed : int, default 1
        Seeds the strategy `sample`.
    class_probabilities : bool, default False
        Keep every class's probability, in the result's `probabilities`.

    Returns
    -------
    Decision

    Raises
    ------
    InputError
        If the shapes do not fit, a probability is outside 0 to 1, or a spec is wrong.

    Examples
    --------
    >>> outputs = [[0.9, 0.2, 0.1], [0.6, 0.1, 0.7]]
    >>> wekaecoc.decode(outputs, 2 * np.eye(3) - 1, reject="external:1").predicted_classes
    array([ 0, -1])
    """
    code, chance = as_code(code), np.asarray(probabilities, float)
    require(
        chance.ndim == 2 and len(chance) and chance.shape[1] == code.columns,
        f"the probabilities need at least one row, and the code's {code.columns} columns",
    )
    require(((chance >= 0) & (chance <= 1)).all(), "probabilities must be numbers from 0 to 1")
    policy = Policy.of(decoder, strategy, reject)
    require(
        not policy.rule_to_fit,
        f"rule '{policy.rule}' needs training rows; give a rule with its thresholds instead",
    )
    require(
        not (learns(policy.decoder) or policy.decoder.reads_features),
        f"decoder '{decoder}' needs the rows themselves; use it in evaluate or train instead",
    )
    require(
        np.shape(accuracy) == code.matrix.shape  # type: ignore[arg-type]
        or (accuracy is None and not policy.decoder.needs_accuracy),
        f"decoder '{decoder}' needs accuracy=, a matrix of the code's shape",
    )
    training = even_training(code)
    if accuracy is not None:
        training = replace(training, accuracy=np.array(accuracy, float))
    scorer, kept = Scorer(policy.decoder, code, training), Kept(scores, class_probabilities)
    return decide(policy, scorer, StoredChances(chance), len(chance), kept, seed=seed)


def even_training(code: Code) -> TrainingSummary:
    """Stands in where nothing is known of the training rows: one row of each class."""
    k = code.class_count
    return TrainingSummary.of(code, np.arange(k), np.ones(k))
