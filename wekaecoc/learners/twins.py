"""WEKA's MultiClassClassifier around a learner, and the schemes of ours that equal it."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

from wekaecoc.errors import InputError, argument
from wekaecoc.jvm.bridge import Java
from wekaecoc.jvm.classes import FILTER, create
from wekaecoc.jvm.filters import Filters
from wekaecoc.learners.learner import Learner
from wekaecoc.learners.weka.classifier import FILTERED, MULTI_FILTER, WekaClassifier, described
from wekaecoc.specs import show_number

MULTICLASS = "weka.classifiers.meta.MultiClassClassifier"
_WRAPPERS = ("MultiClassClassifier", "MultiClassClassifierUpdateable", "QuickECOC")
"""WEKA's classifiers that apply a code of their own."""


def multiclass_around(learner: Learner) -> dict[str, Learner]:
    """WEKA's four methods, by their values of -M. A learner that is not WEKA's has none."""
    if not isinstance(learner, WekaClassifier):
        return {}
    inner = ["-W", learner.class_name]
    if learner.options:
        inner += ["--", *learner.options]
    return {method: WekaClassifier(MULTICLASS, ("-M", method, *inner)) for method in "0123"}


class Twin(NamedTuple):
    """The parts of a scheme that decide its classes, with every option spelt out."""

    code: str
    decoder: str
    learner: WekaClassifier
    filters: Filters

    @classmethod
    def of(cls, code: str, decoder: str, learner: WekaClassifier, filters: Filters) -> "Twin":
        """From a scheme of ours."""
        made = [create(FILTER, name, options) for name, *options in filters]
        return cls(code, decoder, learner.canonical(), _spelt_out(made))


def _spelt_out(filters: Iterable[Java]) -> Filters:
    spelt: Filters = ()
    for one in filters:
        words = described(one)
        is_chain = words.class_name == MULTI_FILTER
        spelt += _spelt_out(one.getFilters()) if is_chain else ((words.class_name, *words.options),)
    return spelt


def twin_of(learner: Learner) -> Twin | None:
    """What equals a MultiClassClassifier, alone or in a FilteredClassifier, at the default seed.

    Any other classifier has no twin, and gives None.
    """
    if not isinstance(learner, WekaClassifier) or learner.class_name not in (MULTICLASS, FILTERED):
        return None
    if (weka := learner.create()).getSeed() != 1:
        return None
    filters: Filters = ()
    if learner.class_name == FILTERED:
        filters, weka = _spelt_out([weka.getFilter()]), weka.getClassifier()
        if described(weka).class_name != MULTICLASS:
            return None
    factor = float(weka.getRandomWidthFactor())
    random = "weka-random" if factor == 2 else f"weka-random:{show_number(factor)}"
    summed = "weka-log-loss" if weka.getLogLossDecoding() else "weka-sum"
    paired = "weka-coupling" if weka.getUsePairwiseCoupling() else "weka-vote"
    methods = [("ova", "weka-sum"), (random, summed), ("exhaustive", summed), ("ovo", paired)]
    code, decoder = methods[int(weka.getMethod().getSelectedTag().getID())]
    return Twin(code, decoder, described(weka.getClassifier()), filters)


def refuse_wrapper(learner: Learner) -> None:
    """Refuses a code's learner that is a whole scheme itself, and names what equals that one."""
    if not isinstance(learner, WekaClassifier):
        return
    inner = learner
    if inner.class_name == FILTERED:
        inner = described(inner.create().getClassifier())
    if inner.short_name not in _WRAPPERS:
        return
    advice = "run it as a baseline of compare"
    if twin := twin_of(learner):
        parts = [("code", twin.code), ("decoder", twin.decoder)]
        parts += [("filters", shlex.join(words)) for words in twin.filters]
        parts += [("learner", str(twin.learner))]
        advice = "use " + " ".join(argument(*part) for part in parts)
    raise InputError(
        f"{inner.short_name} would be the two-class learner inside another code, where its own "
        f"code does nothing; for its own result, {advice}"
    )
