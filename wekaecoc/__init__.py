"""Error-correcting output codes over WEKA's learners, with QuickECOC and reject rules.

The names in `__all__`, and `wekaecoc.sklearn.ECOCClassifier`, are the public interface. Each is
imported on first use, so that the command line starts at once.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wekaecoc.codes import Code, Coder, make_code
    from wekaecoc.decoding import Decoder
    from wekaecoc.errors import DataWarning, EcocError, InputError, LearnerError
    from wekaecoc.evaluation.comparison import compare
    from wekaecoc.evaluation.crossvalidation import evaluate, evaluate_all
    from wekaecoc.evaluation.experiment import run_experiment
    from wekaecoc.evaluation.result import Evaluation
    from wekaecoc.evaluation.runner import Runner
    from wekaecoc.evaluation.scheme import Scheme
    from wekaecoc.evaluation.sweep import curve
    from wekaecoc.jvm.about import about
    from wekaecoc.jvm.dataset import Dataset
    from wekaecoc.models.model import Model, load_model, train
    from wekaecoc.reading.bundled import datasets
    from wekaecoc.reading.load import load
    from wekaecoc.reject.decision import Decision, decode
    from wekaecoc.reporting.report import Report
    from wekaecoc.studies import replicate

_HOMES = {
    "codes": "Code Coder make_code",
    "decoding": "Decoder",
    "errors": "DataWarning EcocError InputError LearnerError",
    "evaluation.comparison": "compare",
    "evaluation.crossvalidation": "evaluate evaluate_all",
    "evaluation.experiment": "run_experiment",
    "evaluation.result": "Evaluation",
    "evaluation.runner": "Runner",
    "evaluation.scheme": "Scheme",
    "evaluation.sweep": "curve",
    "jvm.about": "about",
    "jvm.dataset": "Dataset",
    "models.model": "Model load_model train",
    "reading.bundled": "datasets",
    "reading.load": "load",
    "reject.decision": "Decision decode",
    "reporting.report": "Report",
    "studies": "replicate",
}

__all__ = [
    "Code", "Coder", "DataWarning", "Dataset", "Decision", "Decoder", "EcocError", "Evaluation",
    "InputError", "LearnerError", "Model", "Report", "Runner", "Scheme", "about", "compare",
    "curve", "datasets", "decode", "evaluate", "evaluate_all", "load", "load_model", "make_code",
    "replicate", "run_experiment", "train",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(importlib.import_module(f"wekaecoc.{home}"), name)
        raise AttributeError(f"module 'wekaecoc' has no attribute '{name}'")


def __dir__() -> list[str]:
    return list(__all__)
