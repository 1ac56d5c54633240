"""`design_code`: the code that a scheme makes for a data set, without training it."""

from dataclasses import replace

from wekaecoc.codes import Code
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.leaks import refuse_leaks
from wekaecoc.execution.runner import Runner
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.reading.load import as_dataset
from wekaecoc.training.choice import Choice, plan_for
from wekaecoc.training.scheme import Scheme


def design_code(
    data: object,
    scheme: Scheme | Choice | str | None = None,
    *,
    seed: int = 1,
    runner: Runner | None = None,
) -> Code:
    """The code that a scheme makes from all these rows, as `train` does.

    It is for looking at. To evaluate a designed code, give `evaluate` its spec: this matrix has
    seen every row, so testing it on the same data would flatter it.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes
    scheme : Scheme, Choice, or a code's spec, optional
        Its learner matters only to a coder that tries columns, such as `ecoc-one`. A choice gives
        the code of its winner.
    seed : int, default 1
        Seeds any random choice, and the inner folds.
    runner : Runner, optional
        Where any columns are tried.

    Returns
    -------
    Code
        Its rows are in the order of the data's `labels`.

    Raises
    ------
    InputError
        If the data cannot be read, or the code does not fit it.
    LearnerError
        If the learner fails on a column that is tried.

    Examples
    --------
    >>> code = wekaecoc.design_code("glass", "decoc")
    >>> code.columns, [wekaecoc.load("glass").labels[c] for c in code.left_out]
    (5, ['vehic wind non-float'])
    """
    dataset = as_dataset(data)
    check_classes(dataset)
    refuse_leaks(WekaRows.whole(dataset))
    if not isinstance(scheme, Choice):  # How a choice's schemes decide may change its winner.
        scheme = scheme if isinstance(scheme, Scheme) else Scheme(scheme)
        scheme = replace(scheme, reject=None, calibrate=False, least_cost=False)
    plan = plan_for(scheme, dataset, seed)
    warn_of_classes(dataset, 0)
    with runner or Runner() as runner:
        # This trainer trains a column only when its outputs are asked for.
        trainer = FoldTrainer(runner, live=False)
        return plan.fit(WekaRows.whole(dataset), trainer).code
