"""A trained model: predicting with it, saving it and loading it."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib.util import find_spec
from typing import Any, cast

from wekaecoc.codes import Code
from wekaecoc.data.dataset import Dataset
from wekaecoc.decoding import Decoder
from wekaecoc.errors import EcocError, InputError, argument, require, user_path
from wekaecoc.evaluation.classes import under_header
from wekaecoc.evaluation.result import Evaluation, FoldResult, pooled
from wekaecoc.evaluation.summary import scheme_fields
from wekaecoc.execution.runner import Runner
from wekaecoc.files import is_model, write_whole
from wekaecoc.jvm.bridge import check_usable, is_usable, python_versions
from wekaecoc.jvm.classes import trusted_patterns
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.ensemble import Ensemble
from wekaecoc.learners.learner import Jobs
from wekaecoc.models import archive
from wekaecoc.models.check import check_entry
from wekaecoc.models.explain import explanation
from wekaecoc.models.export import export
from wekaecoc.models.overrides import overridden
from wekaecoc.models.own_parts import check_storable
from wekaecoc.pickles import Lasting
from wekaecoc.prediction.decision import Decision
from wekaecoc.prediction.policy import RequestedOutputs, checked_top
from wekaecoc.prediction.reject import Rule
from wekaecoc.reading.costs import read_costs
from wekaecoc.reading.load import as_dataset, load
from wekaecoc.reading.options import Choice, counted
from wekaecoc.reporting.report import Report
from wekaecoc.reporting.table import fields
from wekaecoc.training.fitted import FittedScheme

_ALL = ["*"]
"""A pickle can run any code, so a filter on its classes would guard nothing."""


class Model(Lasting):
    """Trained dichotomizers with their scheme. Get one from `train` or `load_model`.

    It can be pickled.

    Examples
    --------
    >>> model = wekaecoc.train("zoo", wekaecoc.Scheme("ova"))
    >>> model.code.columns, model.predict("zoo").correct
    (7, 97)
    """

    header: Dataset
    """The training data's attributes, with no rows: the `like` for `load`."""

    def __init__(
        self,
        header: Dataset,
        fitted: FittedScheme,
        settings: Mapping[str, Any],
        versions: Mapping[str, str],
    ) -> None:
        self.header, self._fitted = header, fitted
        self._settings, self._versions = settings, versions

    @property
    def _ensemble(self) -> Ensemble:
        return cast(Ensemble, self._fitted.dichotomizers)

    @cached_property
    def _check(self) -> dict[str, Any]:
        """Made-up rows with their outputs. Those of a loaded file are never carried on."""
        return check_entry(self.header, self._fitted)

    def _entries(self, *, pickled: bool) -> dict[str, Any]:
        return archive.entries(
            self.header, self._fitted, self._settings, self._versions, self._check, pickled=pickled
        )

    @property
    def code(self) -> Code:
        """The code that was trained."""
        return self._fitted.code

    @property
    def settings(self) -> Mapping[str, Any]:
        """The scheme. Where training fitted the rule, `reject` has its thresholds."""
        return dict(self._settings)

    def dichotomizer(self, column: int) -> str:
        """A column's model as its learner prints it. Columns count from 1."""
        return self._ensemble.describe(self._index_of(column))

    def view(self, column: int) -> str:
        """The features that a column sees: the attributes kept, and sums of attributes.

        Parameters
        ----------
        column : int
            Columns count from 1.

        Returns
        -------
        str

        Raises
        ------
        InputError
            If the model has no views, or no such column.

        Examples
        --------
        >>> model = wekaecoc.train("glass", wekaecoc.Scheme("ova", views="subspace:1"))
        >>> print(model.view(1))
        kept: RI, Na, Mg, Al, Si, K, Ca, Ba, Fe
        """
        index, views = self._index_of(column), self._ensemble.views
        if views is None:
            raise InputError(f"the model has no views; train it with {argument('views')}")
        header = self._fitted.transformed(WekaRows.whole(self.header)).data.header
        return "\n".join(views.each[index // views.columns].describe(header))

    def _index_of(self, column: int) -> int:
        count = self.code.columns
        require(1 <= column <= count, f"the code has columns 1 to {count}, and no column {column}")
        return column - 1

    def predict(
        self,
        data: object,
        *,
        decoder: str | Decoder | None = None,
        strategy: str | None = None,
        reject: str | Rule | None = None,
        scores: bool = False,
        probabilities: bool = False,
        outputs: bool = False,
        costs: object = None,
        least_cost: bool | None = None,
        runner: Runner | None = None,
        top: int | None = None,
        unknown_classes: bool = False,
        id: Choice | Sequence[Choice] = (),
    ) -> Evaluation:
        """Decides rows, with or without a class, as `evaluate` would with `test`.

        Parameters
        ----------
        data : Dataset, or anything that `load` takes
            It is matched to the training header. A dict or a Series is one row, and a list of
            dicts a batch. A model of one text takes a list of texts too.
        decoder, strategy, reject, costs, least_cost : optional
            In place of the model's own. `reject="none"` turns its rule off.
        scores, probabilities, outputs : bool, default False
            What to keep of each row, as in `evaluate`. A calibrated model keeps probabilities.
        runner : Runner, optional
            Only its threads and its callback count here.
        top, unknown_classes
            As in `evaluate`.
        id : str, int or a list of them
            Columns to copy to the predictions, in place of those that training had as IDs.

        Returns
        -------
        Evaluation

        Raises
        ------
        InputError
            If the rows do not fit the header, a rule or a decoder needs training, or the model's
            fitted threshold would not hold after the change that is asked for.

        Examples
        --------
        >>> model = wekaecoc.train("zoo", wekaecoc.Scheme("ovo"))
        >>> model.predict("zoo", probabilities=True).probabilities.shape
        (101, 7)
        """
        runner = runner or Runner()
        matrix = read_costs(costs, self.header)
        policy = overridden(
            self._fitted, self._settings, decoder, strategy, reject, matrix, least_cost
        )
        probabilities = probabilities or policy.temperature is not None
        top = checked_top(top, len(self.header.labels))
        requested = RequestedOutputs(scores, probabilities, outputs, top, unknown_classes)
        if id:
            data = load(data, like=self.header, id=id, unknown_classes=unknown_classes)
        data, own_labels = under_header(data, self.header) if unknown_classes else (data, None)
        dataset = as_dataset(data, like=self.header)
        result = FoldResult.of(
            self._fitted.under(policy, runner.jobs),
            WekaRows.whole(dataset, dataset.name),
            requested,
            progress=partial(runner.report, dataset.name),
        )
        chosen_by = self._fitted.chosen_by
        is_promised = reject is None and chosen_by and chosen_by.holds_back
        result = replace(
            result,
            chosen_by=chosen_by if is_promised else None,
            seconds={**result.seconds, "train": 0.0},
            sources=Counter(),
        )
        settings = {**self._settings, **policy.settings()}
        settings |= {"folds": None, "test": dataset.origin.source or dataset.name}
        settings |= {"calibrate": policy.temperature is not None}
        settings |= {"top": top, "unknown_classes": bool(unknown_classes)}
        notes = list(dataset.origin.notes)
        if policy.temperature != self._fitted.policy.temperature:
            notes.append(f"{policy.decoder} is not calibrated, as the model's own decoder is")
        versions = {**self._versions, **python_versions(), **self._ensemble.versions()}
        return pooled([result], settings, versions, notes, own_labels)

    def explain(
        self,
        data: object,
        row: int | None = None,
        *,
        sample: int | None = None,
        repeats: int = 5,
        seed: int = 1,
        runner: Runner | None = None,
    ) -> Report:
        """Which of the user's attributes the model relies on, or why it gave a row its class.

        Parameters
        ----------
        data : Dataset, or anything that `load` takes
            As in `predict`. Importance uses the rows that have one of training's classes.
        row : int, optional
            The row to explain, from 1.
        sample : int, optional
            The most rows that each shuffle takes, 1,000 by default; or that `row` is explained
            against, 100 by default.
        repeats : int, default 5
            How many shuffles there are, or random orders of the attributes for each sampled row.
        seed : int, default 1
        runner : Runner, optional
            Only its threads and its callback count here.

        Returns
        -------
        Report
            Its table `importance` has the rise in log loss when each attribute is shuffled. With
            `row`, its table `contributions` has each attribute's Shapley value instead. Those add
            up to the probability of the row's predicted class, less the sample's mean.

        Raises
        ------
        InputError
            If the rows do not fit the header, lack what is asked for, or are too wide.

        Examples
        --------
        >>> model = wekaecoc.train("glass")
        >>> model.explain("glass").to_frame()["attribute"][0]
        'Mg'
        >>> list(model.explain("glass", row=7, sample=10).to_frame())
        ['attribute', 'value', 'contribution']
        """
        runner, (dataset, own_labels) = runner or Runner(), under_header(data, self.header)
        fitted = self._fitted.under(overridden(self._fitted, self._settings), runner.jobs)
        progress = partial(runner.report, f"explaining {dataset.name}")
        report = explanation(fitted, dataset, own_labels, row, sample, repeats, seed, progress)
        versions = {**self._versions, **python_versions(), **self._ensemble.versions()}
        made_by = {"model": self.settings, "versions": versions}
        return replace(report, settings={**report.settings, **made_by})

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Writes the model to a file, whole or not at all, for `load_model` to open.

        Raises
        ------
        EcocError
            If the file cannot be written or was read as data, the learner's models could not be
            read back, or what a user's decoder learned would be lost.
        """
        fitted = self._fitted
        check_storable(fitted.policy.decoder)
        content = archive.pack(self._entries(pickled=False))
        users = archive.UsersParts(rule=fitted.policy.rule, chosen_by=fitted.chosen_by)
        archive.unpack(content, str(path), _ALL, users)  # One that would not load is refused now.
        path = user_path(path)
        write_whole(path, content, over_input=is_model(path))  # It may be saved where it was.

    def export_to_weka(
        self,
        path: "str | os.PathLike[str]",
        *,
        decoder: str | Decoder | None = None,
        strategy: str | None = None,
        reject: str | Rule | None = None,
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
            If WEKA could not decide as the model does: under a decoder other than `likelihood` or
            `hamming`, a reject rule, the strategy `sample`, a calibrated temperature or least cost.

        Examples
        --------
        >>> import tempfile
        >>> model = wekaecoc.train("zoo", wekaecoc.Scheme("bch:15", reject="external:2"))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     model.export_to_weka(f"{folder}/zoo.model", reject="none")
        """
        policy = overridden(self._fitted, self._settings, decoder, strategy, reject, None, None)
        export(
            self.header,
            self._fitted.under(policy, None),
            self._settings,
            user_path(path),
            probabilities=probabilities,
        )

    def export_to_onnx(
        self,
        path: "str | os.PathLike[str]",
        *,
        decoder: str | Decoder | None = None,
        strategy: str | None = None,
        reject: str | Rule | None = None,
    ) -> None:
        """Write a model of J48 as an ONNX graph: views, trees, decoder, temperature and threshold.

        It needs the extra `onnx`. Where all attributes are numeric, the input is `X`, rows by
        attributes in doubles. Otherwise each attribute is an input of its own name, a column of
        doubles or of strings. The outputs are `label`, which is empty for a row with no class,
        and `probabilities`.

        Parameters
        ----------
        path : str or path
            The file to write.
        decoder, strategy, reject : str, optional
            In place of the model's own, as in `predict`.

        Raises
        ------
        InputError
            If the graph could not decide as the model does. The message names the part.

        Examples
        --------
        >>> import tempfile, onnxruntime
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     wekaecoc.train("glass").export_to_onnx(f"{folder}/glass.onnx")
        ...     session = onnxruntime.InferenceSession(f"{folder}/glass.onnx")
        >>> session.run(["label"], {"X": wekaecoc.load("glass").X[:1]})[0].tolist()
        ['build wind float']
        """
        require(
            find_spec("onnx"), "an export to ONNX needs wekaecoc's onnx extra: pip install onnx"
        )
        from wekaecoc.models import onnx_graph

        policy = overridden(self._fitted, self._settings, decoder, strategy, reject)
        onnx_graph.export(self.header, self._fitted.under(policy, None), user_path(path))

    def __getstate__(self) -> dict[str, Any]:
        fitted = self._fitted
        parts: tuple[Any, ...] = fitted.policy.decoder, fitted.policy.rule, fitted.chosen_by
        users = [None if type(one).__module__.startswith("wekaecoc.") else one for one in parts]
        entries = self._entries(pickled=True)
        archive.opened(entries, _ALL, archive.UsersParts(*users))  # As `save` does.
        return {"entries": entries, "users": users}

    def _restore(self, state: dict[str, Any]) -> None:
        """Where Java cannot run, as after a fork, its first use raises the bridge's error.

        Raising during unpickling would instead leave a `multiprocessing.Pool` waiting for ever.
        """
        try:
            users = archive.UsersParts(*state["users"])
            Model.__init__(self, *archive.opened(state["entries"], _ALL, users))
        except EcocError:
            if is_usable():
                raise

    def __getattr__(self, name: str) -> Any:
        if name in ("header", "_fitted", "_settings"):
            check_usable()
        raise AttributeError(f"'Model' object has no attribute '{name}'")

    def __repr__(self) -> str:
        fitted = self._fitted
        attributes = counted(len(self.header.attributes) - 1, "attribute")
        size = f"{attributes}, {self.code.class_count} classes"
        shown = {"Data": f"{self._settings['data']} ({size})"}
        shown |= scheme_fields(self._settings, self.code.columns)
        if fitted.chosen_by and fitted.policy.rule:
            shown["Chosen by"] = str(fitted.chosen_by)
            if promise := fitted.chosen_by.explain([fitted.policy.rule]):
                shown["Promise"] = promise
        if fitted.policy.temperature is not None:
            shown["Temperature"] = f"{fitted.policy.temperature:.3g}"
        return fields(shown | {"Made with": archive.made_with(self._versions)})


def decide(model: Model, data: Dataset, requested: RequestedOutputs, jobs: Jobs) -> Decision:
    """The model's own decision on rows under its header."""
    fitted = model._fitted.under(overridden(model._fitted, model._settings), jobs)
    rows = WekaRows.whole(data, data.name)
    return fitted.decide(fitted.outputs(rows), rows, requested)


def _unpickled(content: bytes, decoder: Decoder | None) -> Model:
    """The pickles of the first two releases call this very function."""
    model = Model.__new__(Model)
    model.__setstate__({"file": content, "decoder": decoder})
    return model


def load_model(path: "str | os.PathLike[str]", *, trust: str | Iterable[str] = ()) -> Model:
    """Open a saved model. One of J48 or of an estimator needs no Java, unless it has filters.

    A model of J48 with no filters is plain data, and safe to load whoever made it. Load any other
    only if you trust it: the filter on classes is no sandbox.

    Parameters
    ----------
    path : str or path
        A file that `Model.save` or `wekaecoc train` wrote.
    trust : str or iterable of str
        Classes that the model may hold beyond WEKA's, the installed ones, a few of Java's own and
        scikit-learn's: a full name, `java.net.*` for a package, or `*` for all. With "none", only a
        model that is plain data is opened.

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
    return Model(*archive.read(user_path(path), trusted_patterns(trust)))
