"""Fitting a scheme on all the rows: `train` keeps the model, and `design_code` only its code."""

import warnings
from dataclasses import replace
from functools import partial
from importlib.metadata import version

from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.editing import without_rows
from wekaecoc.data.rows import Rows, inner_folds
from wekaecoc.errors import DataWarning
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.groups import Groups, grouped_rows, groups_setting
from wekaecoc.evaluation.leaks import refuse_leaks
from wekaecoc.execution.runner import Runner
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.bridge import about
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.models.model import Model
from wekaecoc.reading.costs import read_costs
from wekaecoc.reading.load import as_dataset
from wekaecoc.training.choice import AnyPlan, Choice, ChoicePlan, as_scheme, plan_for
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.training.scheme import Scheme


def train(
    data: object,
    scheme: Scheme | Choice | None = None,
    *,
    seed: int = 1,
    costs: object = None,
    groups: Groups = None,
    runner: Runner | None = None,
) -> Model:
    """Trains a scheme on all the rows, in this process.

    Parameters
    ----------
    data : Dataset, or anything that `load` takes
    scheme : Scheme or Choice, optional
        By default, the default code over J48, with `likelihood`. A choice gives its winner.
    seed : int, default 1
        Seeds any random code, and the inner folds.
    costs : path, matrix or data frame, optional
        As in `evaluate`. The model keeps them.
    groups : str, int or array-like of shape (rows,), optional
        As in `evaluate`, for the rows that training holds out. The model does not need them.
    runner : Runner, optional

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the data cannot be read, or the scheme does not fit it.
    LearnerError
        If the learner fails on some column.

    Examples
    --------
    >>> wekaecoc.train("zoo", wekaecoc.Scheme("ovo")).predict("zoo").predicted[:3]
    ['mammal', 'mammal', 'fish']
    """
    dataset = as_dataset(data)
    check_classes(dataset)
    rows, grouped_by = grouped_rows(dataset, groups), groups_setting(dataset, groups)
    matrix = read_costs(costs, dataset)
    plan = plan_for(as_scheme(scheme), rows.data, seed, matrix)
    warn_of_classes(rows.data, 0)
    refuse_leaks(
        rows, partial(inner_folds, rows, seed, "holding rows out") if plan.holds_rows_out else None
    )
    with runner or Runner() as runner:
        return model_of(plan, fitted_to_keep(plan, rows, runner), rows.data, grouped_by)


def fitted_to_keep(plan: AnyPlan, rows: Rows, runner: Runner) -> FittedScheme:
    """A plan that is fitted with live dichotomizers, and holds none of its training rows."""
    trainer = FoldTrainer(runner, live=True, progress=partial(runner.report, rows.data.name))
    fitted = plan.fit(rows, trainer, accuracy=rows.data.given is None)
    asked, chosen, summary = fitted.chosen_by, fitted.policy.rule, fitted.training()
    if asked and chosen and (shortfall := asked.shortfall([chosen])):
        warnings.warn(shortfall, DataWarning, stacklevel=3)
    return replace(fitted, training=lambda: summary)


def model_of(plan: AnyPlan, fitted: FittedScheme, data: Dataset, grouped_by: str | None) -> Model:
    """A fitted plan as a model, with the record of how it was made from this data."""
    chosen = {}
    if isinstance(plan, ChoicePlan):
        assert fitted.chosen
        chosen = {
            "chosen": fitted.chosen.name,
            "chosen_from": list(plan.names),
            "choose_by": str(plan.metric),
        }
        plan, fitted = plan.candidates[fitted.chosen.position], replace(fitted, chosen=None)
    settings = {
        "data": data.name,
        **data.origin.settings,
        "groups": grouped_by,
        "reject_chosen_by": fitted.chosen_by and str(fitted.chosen_by),
        **plan.settings(),
        **fitted.policy.settings(),
        **chosen,
    }
    settings.pop("encoded", None)
    if fitted.encoding:  # A filter may have taken some columns, and others gave no feature.
        used = {one.attribute: plan.encoded[one.attribute] for one in fitted.encoding.columns}
        settings["encoded"] = dict.fromkeys(fitted.encoding.replaced, "none") | used
    # What a scikit-learn caller gave has never met Java, and need not start it.
    versions = about() if data.given is None else {"wekaecoc": version("wekaecoc")}
    header = without_rows(data, data.name)
    return Model(header, fitted, settings, versions | plan.versions())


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
