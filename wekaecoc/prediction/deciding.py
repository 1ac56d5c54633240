"""The whole way from outputs to a decision: decoder, strategy and reject rule together.

`decide` serves a trained scheme, and `decode` a user's own outputs.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats, Ints, seeded
from wekaecoc.codes import Code
from wekaecoc.codes.coder import as_code
from wekaecoc.decoding import Decoder, Outputs, TrainingSummary
from wekaecoc.decoding.cell_costs import NO_CLASS
from wekaecoc.decoding.decoder import learns
from wekaecoc.decoding.outputs import StoredProbabilities, every_output, positive_probability
from wekaecoc.errors import require
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import Policy, RequestedOutputs
from wekaecoc.prediction.reject import Rule
from wekaecoc.prediction.reject.hamming import HammingRule
from wekaecoc.prediction.scorer import Codebook

_CELLS_AT_ONCE = 1 << 21
"""Rows are decided in chunks of about this many outputs, so memory does not grow with them."""

_NO_ANSWER = "learner"
"""Why a row has no class if no rule rejected it: the learner gave no class any probability."""


def _ceiling(policy: Policy) -> float:
    """The distance past which the reject rule refuses a row, so that a strategy can stop there."""
    ceiling = policy.rule.ceiling if policy.rule else None
    return np.inf if ceiling is None else ceiling


def why_every_column(
    policy: Policy, requested: RequestedOutputs, codebook: Codebook, in_order: bool
) -> str | None:
    """What keeps the strategy from stopping early, if anything does.

    `in_order` says that the dichotomizers must be asked about every row, in order.
    """
    rule, costs = policy.rule, codebook.cell_costs
    name = "internal" if isinstance(rule, HammingRule) else rule and rule.name
    chosen = policy.strategy.chosen(costs, _ceiling(policy)) if costs else policy.strategy
    reasons = {
        f"the strategy is {policy.strategy}": not policy.strategy.stops_early,
        "scores need them all": requested.scores,
        "probabilities need them all": requested.probabilities or policy.least_cost,
        "a ranking of the classes needs them all": requested.top,
        "the ROC area of the unknown classes needs them all": requested.certainty,
        "their outputs were asked for": requested.outputs,
        f"the {name} reject rule needs them all": rule and rule.ceiling is None,
        "this learner remembers the rows that it predicts": in_order,
        f"{policy.decoder} cannot stop early": not policy.decoder.stops_early,
        "there is only one": codebook.code.columns == 1,
        "asking them all is the fastest": not chosen.stops_early,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def decide(
    policy: Policy,
    codebook: Codebook,
    outputs: Outputs,
    rows: int,
    requested: RequestedOutputs,
    *,
    seed: int = 1,
    in_order: bool = False,
    features: Callable[[Ints], Floats | None] = lambda rows: None,
    progress: Callable[[float], None] = lambda share: None,
) -> Decision:
    """Decides the rows from 0 up to `rows`, asking `outputs` and `features` for what it needs."""
    code, rng = codebook.code, seeded(seed)
    if not rows:
        return _of_no_rows(code, requested)
    costs = codebook.cell_costs
    nothing_to_race = costs is None or len(codebook.candidates) < 2 or not costs.cost_range.any()
    in_full = nothing_to_race or why_every_column(policy, requested, codebook, in_order)
    step = max(1, _CELLS_AT_ONCE // max(code.columns, 4 * code.class_count))
    parts = []
    for start in range(0, rows, step):
        chunk = np.arange(start, min(rows, start + step))
        if in_full:
            parts.append(_in_full(policy, codebook, outputs, chunk, features(chunk), requested))
        else:
            parts.append(_stopping_early(policy, codebook, outputs, chunk, rng))
        progress((start + len(chunk)) / rows)
    return Decision.joined(parts)


def _of_no_rows(code: Code, requested: RequestedOutputs) -> Decision:
    none, by_class = np.empty(0, np.intp), np.empty((0, code.class_count))
    return Decision.of(
        none,
        0,
        "",
        by_class if requested.scores else None,
        unrejected=none,
        probabilities=by_class if requested.probabilities else None,
        outputs=np.empty((0, code.columns)) if requested.outputs else None,
        top=np.empty((0, requested.top), np.intp) if requested.top else None,
    )


def _stopping_early(
    policy: Policy, codebook: Codebook, outputs: Outputs, rows: Ints, rng: np.random.Generator
) -> Decision:
    costs, ceiling = codebook.cell_costs, _ceiling(policy)
    assert costs is not None
    result = policy.strategy.chosen(costs, ceiling).decode(costs, outputs, rows, ceiling, rng)
    classes = codebook.class_numbers(result.classes)
    why = policy.rule.name if policy.rule else _NO_ANSWER
    return Decision.of(classes, result.evaluations, why, None)


def _in_full(
    policy: Policy,
    codebook: Codebook,
    outputs: Outputs,
    rows: Ints,
    X: Floats | None,
    requested: RequestedOutputs,
) -> Decision:
    reads_answers = policy.rule or requested.outputs
    totals = None if reads_answers else codebook.totals_by_leaves(outputs, rows)
    if totals is None:
        answers = every_output(outputs, rows, codebook.code.columns)
    else:  # The totals came straight from the trees' leaves, and nothing will read an output.
        answers = np.empty((len(rows), 0, 2))
    scored = policy.scored(codebook, answers, X, totals)
    unrejected = scored.predicted_classes
    classes, why = policy.rule.apply(scored) if policy.rule else (unrejected, _NO_ANSWER)
    why = np.where(unrejected == NO_CLASS, _NO_ANSWER, why)
    return Decision.of(
        classes,
        codebook.code.columns,
        why,
        scored.scores if requested.scores else None,
        unrejected=unrejected,
        probabilities=scored.probabilities if requested.probabilities else None,
        outputs=positive_probability(answers) if requested.outputs else None,
        _rows_tied=scored.count_ties(classes),
        top=scored.ranked(classes, requested.top) if requested.top else None,
        _certainty=(policy.rule or Rule()).certainty(scored) if requested.certainty else None,
    )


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
    """Decodes your own dichotomizers' outputs. Only `weka-coupling` and `weka-log-loss` run Java.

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
    >>> wekaecoc.decode(outputs, 2 * np.eye(3) - 1, reject="external:1").classes
    array([ 0, -1])
    """
    code, probability = as_code(code), np.asarray(probabilities, float)
    require(
        probability.ndim == 2 and len(probability) and probability.shape[1] == code.columns,
        f"the probabilities need at least one row, and the code's {code.columns} columns",
    )
    require(
        ((probability >= 0) & (probability <= 1)).all(), "probabilities must be numbers from 0 to 1"
    )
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
    codebook, requested = (
        Codebook(policy.decoder, code, training),
        RequestedOutputs(scores, class_probabilities),
    )
    return decide(
        policy, codebook, StoredProbabilities(probability), len(probability), requested, seed=seed
    )


def even_training(code: Code) -> TrainingSummary:
    """Stands in where nothing is known of the training rows: one row of each class."""
    k = code.class_count
    return TrainingSummary.of(code, np.arange(k), np.ones(k))
