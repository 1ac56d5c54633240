"""Train once, predict later."""

import os
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.editing import without_rows
from wekaecoc.decoding import Decoder, Strategy
from wekaecoc.errors import DataWarning, require
from wekaecoc.evaluation.classes import check_classes, warn_of_classes
from wekaecoc.evaluation.groups import Groups, grouped_rows, groups_setting
from wekaecoc.evaluation.plans import WekaPlan, policy_settings
from wekaecoc.evaluation.result import Evaluation, FoldResult, outcome_of, pooled
from wekaecoc.evaluation.summary import scheme_fields
from wekaecoc.execution.runner import Runner, executing, local_executor
from wekaecoc.execution.trainer import WekaLearner, kept_in_java
from wekaecoc.jvm.about import about
from wekaecoc.jvm.bridge import check_usable, is_usable
from wekaecoc.jvm.classes import J48, trusting
from wekaecoc.jvm.decoders import in_java
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.models import archive, check
from wekaecoc.models.contents import Contents, usable
from wekaecoc.models.export import export
from wekaecoc.models.overrides import overridden
from wekaecoc.prediction.deciding import decide, why_every_column
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.doubts import warn_of_doubts
from wekaecoc.prediction.policy import Kept, Policy
from wekaecoc.prediction.scorer import Scorer
from wekaecoc.reading.costs import read_costs
from wekaecoc.reading.load import as_dataset
from wekaecoc.reporting.files import write_whole
from wekaecoc.reporting.table import fields
from wekaecoc.training.fit import fit
from wekaecoc.training.scheme import Scheme


class Model:
    """Trained dichotomizers with their scheme. Get one from `train` or `load_model`.

    It can be pickled, by way of its own file format.

    Examples
    --------
    >>> model = wekaecoc.train("zoo", wekaecoc.Scheme("ova"))
    >>> model.code.columns, model.predict("zoo").correct
    (7, 91)
    """

    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    @property
    def header(self) -> Dataset:
        """The training data's attributes, with no rows: the `like` for `load`."""
        return self._contents.header

    @property
    def code(self) -> Code:
        """The code that was trained."""
        return self._contents.code

    @property
    def settings(self) -> Mapping[str, Any]:
        """The scheme. Where training fitted the rule, `reject` has its thresholds."""
        return dict(self._contents.settings)

    def dichotomizer(self, column: int) -> str:
        """A column's model as WEKA prints it. Columns count from 1."""
        count = self.code.columns
        require(1 <= column <= count, f"the code has columns 1 to {count}, and no column {column}")
        return self._contents.ensemble.describe(column - 1)

    @cached_property
    def _scorer(self) -> Scorer:
        """For the model's own decoder, kept so that a call for one row costs little."""
        own = self._contents
        return Scorer(in_java(usable(own.policy.decoder)), own.code, own.training)

    @cached_property
    def _uncounted_policy(self) -> Policy:
        """Asking a J48 tree costs less than choosing which to ask, so all of them are asked."""
        own = self._contents
        policy = overridden(own, None, None, None, None, None)
        is_exact = policy.strategy.name in ("quick", "batch")
        if is_exact and own.ensemble.learner.class_name == J48:
            return replace(policy, strategy=Strategy.parse("full"))
        return policy

    def predict(
        self,
        data: object,
        *,
        decoder: str | Decoder | None = None,
        strategy: str | None = None,
        reject: str | None = None,
        scores: bool = False,
        probabilities: bool = False,
        outputs: bool = False,
        costs: object = None,
        least_cost: bool | None = None,
        runner: Runner | None = None,
    ) -> Evaluation:
        """Decides rows, with or without a class, as `evaluate` would with `test`.

        Parameters
        ----------
        data : Dataset, or anything that `load` takes
            It is matched to the training header.
        decoder, strategy, reject, costs, least_cost : optional
            In place of the model's own. `reject="none"` turns its rule off.
        scores, probabilities, outputs : bool, default False
            What to keep of each row, as in `evaluate`. A calibrated model keeps probabilities.
        runner : Runner, optional
            Only its threads and its callback count here.

        Returns
        -------
        Evaluation

        Raises
        ------
        InputError
            If the rows do not fit the header, a rule needs training, or the model's fitted
            threshold would not hold after the change that is asked for.

        Examples
        --------
        >>> model = wekaecoc.train("zoo", wekaecoc.Scheme("ovo"))
        >>> model.predict("zoo", probabilities=True).probabilities.shape
        (101, 7)
        """
        own, executor = self._contents, local_executor(runner)
        matrix = read_costs(costs, own.header.labels)
        policy = overridden(own, decoder, strategy, reject, matrix, least_cost)
        probabilities = probabilities or policy.temperature is not None
        kept, in_order = (
            Kept(scores, probabilities, outputs),
            own.ensemble.learner.needs_every_row(),
        )
        dataset, start = as_dataset(data, like=own.header), time.perf_counter()
        rows = WekaRows.whole(dataset, dataset.name)
        decision = decide(
            policy,
            Scorer(policy.decoder, own.code, own.training) if decoder else self._scorer,
            own.outputs(rows, executor.threads),
            len(rows),
            kept,
            seed=own.seed,
            in_order=in_order,
            progress=partial(executor.report, dataset.name),
        )
        seconds = {"train": 0.0, "predict": time.perf_counter() - start}
        settings = {**own.settings, **policy_settings(policy)}
        settings |= {"folds": None, "test": dataset.origin.settings.get("data", dataset.name)}
        settings |= {"calibrate": policy.temperature is not None}
        promised = reject is None and own.chosen_by and own.chosen_by.holds_back
        learned = own.code, policy, own.chosen_by if promised else None, own.class_weights
        why = why_every_column(policy, kept, own.code, in_order)
        result = FoldResult(rows, *learned, why, decision, seconds, Counter())
        warn_of_doubts([outcome_of([result])], stacklevel=2)
        return pooled([result], settings, dataset.origin.notes)

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Writes the model to a file, whole or not at all, for `load_model` to open.

        Raises
        ------
        EcocError
            If the file cannot be written, or the learner's models could not be read back.
        """
        write_whole(Path(path), self._packed(str(path)))

    def export_to_weka(
        self,
        path: "str | os.PathLike[str]",
        *,
        decoder: str | Decoder | None = None,
        strategy: str | None = None,
        reject: str | None = None,
        probabilities: bool = False,
    ) -> None:
        """Write the model as a QuickECOC classifier, for WEKA's own tools to open.

        Any code, learner and filter carry over. WEKA needs the package from `write_weka_package`.

        Parameters
        ----------
        path : str or path
            The file to write. WEKA's Explorer looks for names that end in `.model`.
        decoder, strategy, reject : str, optional
            In place of the model's own, as in `predict`.
        probabilities : bool, default False
            Have it evaluate every column and give probabilities, as it does under the strategy
            `full`. Otherwise it stops early, as `quick` does.

        Raises
        ------
        InputError
            If WEKA could not decide as the model does: under a decoder other than `hamming`, a
            reject rule, the strategy `sample`, a calibrated temperature or least cost.

        Examples
        --------
        >>> import tempfile
        >>> model = wekaecoc.train("zoo", wekaecoc.Scheme("bch:15", reject="external:2"))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     model.export_to_weka(f"{folder}/zoo.model", reject="none")
        """
        policy = overridden(self._contents, decoder, strategy, reject, None, None)
        export(self._contents, policy, Path(path).expanduser(), probabilities=probabilities)

    def _packed(self, name: str) -> bytes:
        content = archive.pack(self._contents)
        with trusting("*"):  # Its classes are already running in this process.
            archive.unpack(content, name)  # A model that could not be loaded is refused now.
        return content

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._packed("the pickled model"), self._contents.policy.decoder)

    def __repr__(self) -> str:
        own = self._contents
        size = f"{len(own.header.attributes) - 1} attributes, {own.code.class_count} classes"
        shown = {"Data": f"{own.settings['data']} ({size})"}
        shown |= scheme_fields(own.settings, own.code.columns)
        shown |= {"Chosen by": rule} if (rule := own.settings["reject_chosen_by"]) else {}
        if own.chosen_by and own.policy.rule and (text := own.chosen_by.explain([own.policy.rule])):
            shown["Promise"] = text
        if own.policy.temperature is not None:
            shown["Temperature"] = f"{own.policy.temperature:.3g}"
        return fields(
            shown | {"Made with": "wekaecoc {wekaecoc}, WEKA {weka}".format(**own.versions)}
        )


def decide_quickly(model: Model, data: Dataset, runner: Runner, **kept: Any) -> Decision:
    """The model's own decision on rows under its header, where nobody counts evaluations.

    `kept` says what to keep of each row, by the `Policy`'s names.
    """
    own, rows = model._contents, WekaRows.whole(data, data.name)
    in_order = own.ensemble.learner.needs_every_row()
    outputs = own.outputs(rows, local_executor(runner).threads)
    return decide(
        model._uncounted_policy,
        model._scorer,
        outputs,
        len(rows),
        Kept(**kept),
        seed=own.seed,
        in_order=in_order,
    )


class _WithoutJava(Model):
    """A model that was sent to a forked process, where any use of it raises the bridge's error.

    Raising during unpickling would instead leave a `multiprocessing.Pool` waiting for ever.
    """

    def __getattr__(self, name: str) -> Any:
        check_usable()


def _unpickled(content: bytes, decoder: Decoder | None) -> Model:
    """A pickle carries the decoder itself, which may be a user's class that no spec names."""
    if not is_usable():
        return _WithoutJava.__new__(_WithoutJava)
    with trusting("*"):  # A pickle can run any code, so a filter on its classes guards nothing.
        contents = archive.unpack(content, "the pickled model")
    policy = replace(contents.policy, decoder=decoder or contents.policy.decoder)
    return Model(replace(contents, policy=policy))


def load_model(path: "str | os.PathLike[str]", *, trust: str | Iterable[str] = ()) -> Model:
    """Open a saved model. Load only models that you trust: the filter on classes is no sandbox.

    Parameters
    ----------
    path : str or path
        A file that `Model.save` or `wekaecoc train` wrote.
    trust : str or iterable of str
        Java classes that the model may hold beyond WEKA's, the installed ones and a few of Java's
        own: a full name, `java.net.*` for a package, or `*` for all.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the file is no model, is damaged, holds a class that is absent or not trusted, or
        predicts otherwise than when it was saved.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wekaecoc.train("zoo", wekaecoc.Scheme("ova")).save(f"{folder}/zoo.ecoc")
    ...     load_model(f"{folder}/zoo.ecoc").code.columns
    7
    """
    with trusting(trust):
        return Model(archive.read(Path(path).expanduser()))


def train(
    data: object,
    scheme: Scheme | None = None,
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
    scheme : Scheme, optional
        By default, the default code over J48, with Hamming decoding.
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
    dataset = rows.data
    one = WekaPlan.of(scheme or Scheme(), dataset, seed, read_costs(costs, dataset.labels))
    warn_of_classes(dataset, 0)
    with executing(runner) as executor:
        progress = partial(executor.report, dataset.name)
        learner = WekaLearner(one.classifier, executor, live=True, progress=progress)
        fitted = fit(one.plan, rows, learner, accuracy=True)
        training = fitted.training()
    ensemble, fitted_filter = kept_in_java(fitted.dichotomizers)
    chosen_by = fitted.chosen_by
    if chosen_by and fitted.policy.rule and (text := chosen_by.shortfall([fitted.policy.rule])):
        warnings.warn(text, DataWarning, stacklevel=2)
    settings = {
        "data": dataset.name,
        **dataset.origin.settings,
        "groups": grouped_by,
        "reject_chosen_by": chosen_by and str(chosen_by),
    }
    contents = Contents(
        header=without_rows(dataset, dataset.name),
        code=fitted.code,
        training=training,
        ensemble=ensemble,
        filter=fitted_filter,
        policy=fitted.policy,
        chosen_by=chosen_by,
        class_weights=fitted.class_weights,
        seed=fitted.seed,
        check_rows=check.synthetic_rows(dataset),
        settings=settings | one.settings() | policy_settings(fitted.policy),
        versions=about(),
    )
    return Model(contents)
