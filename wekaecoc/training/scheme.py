"""A scheme: all the choices that decide a result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from wekaecoc.codes import MAX_COLUMNS, Code, Coder
from wekaecoc.codes.coder import CodeLike, as_code, named_coder
from wekaecoc.decoding import Decoder
from wekaecoc.errors import require
from wekaecoc.learners.learner import PYTHON, filter_words, learner_words
from wekaecoc.pickles import Lasting
from wekaecoc.prediction.policy import Policy, default_decoder
from wekaecoc.prediction.reject import Rule
from wekaecoc.specs import PLACEHOLDER
from wekaecoc.views.viewer import named_viewer

PRESETS: Mapping[str, Mapping[str, Any]] = {
    "accurate": {
        "code": "long",
        "views": "oblique:8,share=0.6,sums=0.3,most=30",
        "decoder": "bradley-terry:1.5,steps=5",
        # Fully grown trees that cut midway between two values. The code evens out their noise,
        # and Laplace's correction keeps a leaf of one noisy row from ruling a class out.
        "learner": "J48 -U -A -O -J -M 1 -doNotMakeSplitPointActualValue",
    },
    "many-classes": {"code": "confusion", "decoder": "linear-loss"},
    "quickecoc": {"code": "default", "decoder": "hamming", "strategy": "quick"},
}
"""Each one's arguments, which `Scheme` and `ECOCClassifier` both take."""


def preset_arguments(name: str | None, changes: Mapping[str, Any]) -> dict[str, Any]:
    """A preset's arguments with some changed. With no name, there are only the changes."""
    if name is None:
        return dict(changes)
    require(name in PRESETS, f"unknown preset '{name}'; choose from {', '.join(PRESETS)}")
    return {**PRESETS[name], **changes}


@dataclass(frozen=True)
class Scheme(Lasting):
    """A code, a decoder, a strategy, a reject rule and a learner, in the command line's words.

    Parameters
    ----------
    code : str, Coder, Code or matrix, optional
        A spec such as "ovo" or "bch:31", or your own. Unnamed, it suits the learner. A single
        tree or a rule learner gets "default": `exhaustive` up to 8 classes, and a BCH code beyond.
        Any other gets "ovo", or "ova" above 50 classes.
    decoder : str or Decoder, optional
        How the dichotomizers' outputs become a class. Unnamed, it is "likelihood", or "hamming"
        under a reject rule that is defined on Hamming distances.
    strategy : str, default "fastest"
        Which outputs are asked for: "full", "quick", "batch", "fastest" or "sample:RISK".
    reject : str or Rule, optional
        When to give no answer, such as "external:3" or "cost:0.2".
    learner : str, list of str, Classifier or estimator, default "J48"
        A WEKA class with its options, a python-weka-wrapper3 Classifier, or a scikit-learn
        estimator, which may also be written out: "python:sklearn.svm.SVC C=10".
    max_columns : int, default 100000
        A longer code is refused.
    calibrate : bool, default False
        Fit the probabilities' temperature on held-out training rows. It changes no class.
    least_cost : bool, default False
        Predict the class of least expected cost. The run must be given `costs`.
    filters : str, or list of str, optional
        WEKA filters with their options, written as a WEKA learner is. They are fitted in order on
        each set of training rows, ahead of the code, and then applied to the test rows.
    views : str, optional
        Gives groups of columns their own features: "oblique", "rotation" or "subspace:SHARE".

    Raises
    ------
    InputError
        If a spec cannot be read, or the parts do not go together.

    Examples
    --------
    >>> print(wekaecoc.Scheme("ovo", "weka-vote", learner="J48 -U"))
    ovo weka-vote J48 -U
    """

    code: CodeLike = None
    decoder: str | Decoder | None = None
    strategy: str = "fastest"
    reject: str | Rule | None = None
    learner: str | Sequence[str] | Any = "J48"
    max_columns: int = MAX_COLUMNS
    calibrate: bool = False
    least_cost: bool = False
    filters: str | Sequence[Any] = ()
    views: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.code, str | Coder | None):  # As a Code, it compares and hashes.
            object.__setattr__(self, "code", as_code(self.code))
        object.__setattr__(self, "filters", filter_words(self.filters))
        if not has_placeholder(self):
            check_specs(self)  # Or else `compare` does, once it has filled the placeholders.
            object.__setattr__(self, "views", self.views if named_viewer(self.views) else None)

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        """A whole scheme by name.

        Parameters
        ----------
        name : str
            "accurate" is the most accurate scheme that we know for tables. "many-classes" is a
            short code for hundreds of classes, with any learner. "quickecoc" is the setting of
            Park and Fürnkranz's study.
        **changes
            Arguments of `Scheme`, in place of the preset's.

        Returns
        -------
        Scheme

        Raises
        ------
        InputError
            If there is no such preset.

        Examples
        --------
        >>> print(wekaecoc.Scheme.preset("accurate", code="ovo", decoder="hamming", learner="SMO"))
        ovo oblique:8,share=0.6,sums=0.3,most=30 hamming SMO
        """
        return cls(**preset_arguments(name, changes))

    def __str__(self) -> str:
        return scheme_name(self)


def scheme_name(scheme: Scheme, *, with_learner: bool = True) -> str:
    """What tables call a scheme. An unnamed code is "auto", but beside J48 that is "default"."""
    learner = learner_words(scheme.learner)
    code = scheme.code.spec if isinstance(scheme.code, Code) else scheme.code
    unnamed_code = "default" if _short(learner[:1]) == "J48" else "auto"
    decoder = scheme.decoder or default_decoder(scheme.reject)
    words = [code or unnamed_code, scheme.views, decoder, scheme.strategy, scheme.reject]
    if scheme.calibrate:
        words.append("calibrated")
    if scheme.least_cost:
        words.append("least-cost")
    if with_learner:
        words.append(_short(learner))
    if scheme.filters:
        words.append("after " + ", ".join(map(_short, scheme.filters)))
    return " ".join(str(word) for word in words if word not in (None, "fastest", "J48"))


def _short(words: Sequence[str]) -> str:
    return " ".join([words[0].removeprefix(PYTHON).rpartition(".")[2], *words[1:]])


def has_placeholder(scheme: Scheme) -> bool:
    """Whether some spec has a placeholder, as `random:{n}` does, and so cannot be read yet."""
    specs = scheme.code, scheme.views, scheme.decoder, scheme.strategy, scheme.reject
    return any(isinstance(spec, str) and PLACEHOLDER.search(spec) for spec in specs)


def check_specs(scheme: Scheme) -> None:
    """Refuses a spec that cannot be read, and parts that do not go together."""
    named_coder(scheme.code)
    named_viewer(scheme.views)
    policy_of(scheme)


def policy_of(scheme: Scheme) -> Policy:
    """The scheme's decoder, strategy and rule, parsed."""
    return Policy.of(scheme.decoder, scheme.strategy, scheme.reject)
