"""A scheme that is ready for a data set, and the one step that learns."""

from dataclasses import dataclass, field, replace
from typing import Any

from wekaecoc.arrays import Floats, seeded
from wekaecoc.codes import Code, Coder, make_code
from wekaecoc.codes.coder import check_length, coder_for
from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows, inner_folds
from wekaecoc.decoding import TrainingSummary
from wekaecoc.decoding.decoder import learns
from wekaecoc.decoding.learning import fitted_decoder
from wekaecoc.errors import require, whole_number
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.filters import Filters, checked
from wekaecoc.learners import learner_for, policy_for_learner
from wekaecoc.learners.defaults import default_code_spec
from wekaecoc.learners.learner import Learner, filter_words
from wekaecoc.learners.twins import Twin, refuse_wrapper
from wekaecoc.learners.weka.classifier import WekaClassifier
from wekaecoc.prediction.policy import Policy
from wekaecoc.prediction.probabilities import best_temperature
from wekaecoc.reading.labels import in_class_order
from wekaecoc.training.fitted import FittedScheme
from wekaecoc.training.preparation import FoldTrainingSet, Preparation, hold_back, to_encode
from wekaecoc.training.scheme import Scheme, policy_of
from wekaecoc.views.viewer import Viewer, named_viewer, seen_through


@dataclass(frozen=True)
class Plan:
    """A scheme with its specs parsed, its classes found, and all of it checked against the data."""

    coder: Coder
    code: Code | None
    """The code, unless each set of training rows gets its own."""
    policy: Policy
    learner: Learner
    seed: int
    max_columns: int
    calibrate: bool = False
    filters: Filters = ()
    viewer: Viewer | None = None
    encoded: dict[str, str] = field(default_factory=dict, compare=False)
    """The attributes to encode, as in `Origin.raw`."""

    @classmethod
    def of(cls, scheme: Scheme, data: Dataset, seed: int, costs: Floats | None = None) -> "Plan":
        """Refuses all that can be refused before any training."""
        seed, k, limit = whole_number(seed, "seed"), len(data.labels), scheme.max_columns
        learner, viewer = learner_for(scheme.learner).seeded(seed), named_viewer(scheme.views)
        refuse_wrapper(learner)
        policy = replace(policy_of(scheme), costs=costs, least_cost=scheme.least_cost)
        policy = policy_for_learner(
            learner.class_name, learner.options, policy, has_views=bool(viewer)
        )
        is_unnamed = scheme.code in (None, "", "auto")
        coder = coder_for(default_code_spec(learner, k, limit) if is_unnamed else scheme.code, k)
        code = None
        if coder.varies_by_fold(k):
            check_length(str(coder), coder.length(k), k, limit)
        else:
            code = make_code(coder, data.labels, seed=seed, max_columns=limit)
            policy.decoder.check(code)
            code = in_class_order(seen_through(viewer, code), coder, data)
        filters = checked(filter_words(scheme.filters))
        plan = cls(coder, code, policy, learner, seed, limit, scheme.calibrate, filters, viewer)
        plan = replace(plan, encoded=to_encode(data, data.origin.raw, learner))
        if not (filters or plan.encoded):  # Or else it is checked on what they give in each fold.
            plan.check_learner(data)
        return plan

    @property
    def candidates(self) -> tuple["Plan", ...]:
        """The plans that `fit` may train: this one alone, unlike a choice."""
        return (self,)

    @property
    def holds_rows_out(self) -> bool:
        """Whether a temperature or a rule is fitted on held-out training rows."""
        return self.calibrate or self.policy.rule_to_fit is not None

    def check_learner(self, data: Dataset) -> None:
        """Refuses data, once filtered and encoded, that the learner cannot use or weigh."""
        self.learner.check(data)
        is_twin = str(self.policy.decoder).startswith("weka-") and self.viewer is None
        self.learner.check_weights(data, as_weka=is_twin)

    def settings(self) -> dict[str, Any]:
        """What repeats it, in the command line's words, for a result's or a model's record."""
        return {
            "code": self.code.spec if self.code else str(self.coder),
            "views": str(self.viewer) if self.viewer else None,
            **self.policy.settings(),
            "calibrate": self.calibrate,
            "learner": self.learner.class_name,
            "learner_options": list(self.learner.options),
            "filters": [list(words) for words in self.filters],
            **({"encoded": self.encoded} if self.encoded else {}),
            "seed": self.seed,
        }

    def versions(self) -> dict[str, str]:
        """The libraries that its results depend on, beyond those of `about`."""
        return self.learner.versions()

    def as_twin(self, code: str) -> Twin | None:
        """With the code of this spec, what to match against WEKA's schemes, if it could be one."""
        if self.viewer or not isinstance(self.learner, WekaClassifier):
            return None
        return Twin.of(code, str(self.policy.decoder), self.learner, self.filters)

    def fit(
        self, rows: Rows, trainer: FoldTrainer, *, accuracy: bool = False, trial: bool = False
    ) -> FittedScheme:
        """Fits the filters, the encoding, the code and its columns, and then the policy.

        It sees training rows alone, and its inner folds call it again, so nothing can leak.

        Parameters
        ----------
        rows : Rows
            The training rows. Only a filter sees those without a class.
        trainer : FoldTrainer
            Where the learner runs.
        accuracy : bool, default False
            Measure the training accuracy even if this decoder does not need it, as another may.
        trial : bool, default False
            The result will only be asked for every output on some held-out rows.

        Returns
        -------
        FittedScheme
        """
        with_unlabelled = self.learner.with_own_folds(rows)
        rows, rule = labelled_rows(with_unlabelled), self.policy.rule_to_fit
        class_weights, held = rows.class_weights(), None
        if rule and rule.holds_back:
            rows, held = hold_back(rows, self.seed, f"rule '{rule}'")
            with_unlabelled = rows

        policy = self._tuned_on_inner_folds(rows, trainer)
        preparation = Preparation(with_unlabelled, self, trainer)
        if self.holds_rows_out:
            preparation.check_labels("the temperature" if self.calibrate else f"rule '{rule}'")
        code = self.code or self._designed_code(preparation)
        if policy.decoder.reads_features:
            self.learner.check_features(preparation.rows.data, f"decoder '{policy.decoder}'")
        if learns(policy.decoder):
            training = FoldTrainingSet(preparation, self.seed, f"decoder '{policy.decoder}'")
            policy = replace(policy, decoder=fitted_decoder(policy.decoder, training, code))
        accuracy = accuracy or policy.decoder.needs_accuracy
        trained = preparation.train(code, accuracy=accuracy, trial=trial)
        prepared = preparation.prepared

        def summary() -> TrainingSummary:
            classes, weights = prepared.true_classes, prepared.weights
            return TrainingSummary.of(code, classes, weights, trained.accuracy())

        fitted = FittedScheme(
            code,
            trained,
            summary,
            policy,
            rule,
            class_weights,
            self.seed,
            preparation.filter,
            trainer.jobs,
            encoding=preparation.encoding,
        )
        if rule and held is not None:
            return replace(
                fitted, policy=replace(policy, rule=rule.fitted([fitted.held_out(held)]))
            )
        return fitted

    def _tuned_on_inner_folds(self, rows: Rows, trainer: FoldTrainer) -> Policy:
        """The policy with its temperature, and then its rule, fitted on held-out outputs."""
        policy, rule = self.policy, self.policy.rule_to_fit
        rule = None if rule and rule.holds_back else rule
        if not (self.calibrate or rule):
            return policy
        plain = replace(self, policy=replace(policy, rule=None), calibrate=False)
        purpose = f"rule '{rule}'" if rule else "calibration"
        parts = [
            plain.fit(train, trainer, trial=True).held_out(test)
            for train, test in inner_folds(rows, self.seed, purpose)
        ]
        if self.calibrate:
            temperature = best_temperature(
                [part.decoded.codebook.logits(part.decoded.scores) for part in parts],
                [part.true_classes for part in parts],
                [part.weights for part in parts],
            )
            policy = replace(policy, temperature=temperature)
            parts = [replace(p, decoded=replace(p.decoded, temperature=temperature)) for p in parts]
        return replace(policy, rule=rule.fitted(parts)) if rule else policy

    def _designed_code(self, preparation: Preparation) -> Code:
        training = FoldTrainingSet(preparation, self.seed, f"code '{self.coder}'")
        code = self.coder.code_for_rows(training, seeded(self.seed))
        check_length(code.spec, code.columns, code.class_count, self.max_columns)
        self.policy.decoder.check(code)
        return seen_through(self.viewer, code)


def labelled_rows(given: Rows) -> Rows:
    """The training rows that have a class, unless none of them has any weight."""
    rows = given.labelled()
    require(
        rows.weights.any(),
        f"{rows.data.name}: no row of {rows.title} has a class and a weight above zero",
    )
    return rows
