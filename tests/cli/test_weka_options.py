"""Every option of WEKA's command line works, or gets one line with our equivalent."""

import re
from importlib.metadata import version

import pytest
from support import TWINS

from wekaecoc import InputError, Scheme, load
from wekaecoc.cli.options import as_flag
from wekaecoc.errors import arguments_spelt
from wekaecoc.jvm.bridge import java
from wekaecoc.training.plan import Plan

WORKING = {"-t", "-T", "-c", "-x", "-s", "-W", "-m", "-h", "-help", "-v", "-o"}
WORKING |= {"-split-percentage", "-preserve-order", "-no-predictions", "-force-batch-training"}


def wekas_options(name):
    """Those in WEKA's own help, up to the options of the nested learner or filter."""
    with pytest.raises(java("java.lang.Exception")) as raised:
        java("weka.classifiers.Evaluation").evaluateModel(java(name)(), ["-h"])
    parts = str(raised.value.getMessage()).split("Options specific to")
    return set(re.findall(r"(?:^| or )(-[\w-]+)", parts[0] + parts[1], re.MULTILINE))


def test_every_option_in_wekas_help_is_answered(cli):
    options = wekas_options("weka.classifiers.meta.MultiClassClassifier")
    options |= wekas_options("weka.classifiers.meta.FilteredClassifier")
    assert len(options) > 40
    for option in sorted(options - WORKING):
        cli("evaluate", "-t", "glass", option, "1").refused(f"{option} is an option of WEKA's; ")


@pytest.mark.parametrize("method", TWINS)
def test_a_method_is_answered_with_its_twin(cli, method):
    advice = "--code {} --decoder {}".format(*TWINS[method])
    cli("evaluate", *method.split(), "-t", "glass").refused(f"{advice} -W Logistic;")
    cli("train", "glass", *method.split(), "-W", "J48").refused(f"{advice};")


def test_values_and_the_learners_options_are_left_alone(cli):
    ran = cli(
        "evaluate", "-tzoo", "-v", "-o", "-x2", "--json", "--predictions", "-p", "--", "-M", 3
    )
    assert (ran.json["settings"]["folds"], ran.json["settings"]["learner_options"]) == (
        2,
        ["-M", "3"],
    )


def test_slips_get_one_line(cli):
    cli("evaluate", "glass", "-seed", 3).refused("write --seed")
    cli("evaluate", "glass", "-code", "ovo").refused("write --code")
    cli("evaluate", "glass", "-stemmer", "x").refused("no such option: -stemmer")
    cli("evaluate", "glass", "-M", 7).refused("--code and --decoder")
    cli("train", "glass", "-split-percentage", 66).refused("train takes no -split-percentage")
    cli("-t", "glass").refused("wekaecoc evaluate -t")
    cli("weka.classifiers.meta.MultiClassClassifier", "-t", "glass").refused("wekaecoc evaluate")


def test_version_and_help(cli):
    ran = cli("--version")
    assert (ran.status, ran.out) == (0, f"wekaecoc {version('wekaecoc')}\n")
    assert cli("evaluate", "-help").out == cli("evaluate", "--help").out != ""
    assert "--version" in cli("-help").out


@pytest.mark.parametrize(("method", "code"), [([], "ova"), (["-M", "3"], "ovo")])
def test_a_pasted_class_name_is_answered_with_its_twin(cli, method, code):
    ran = cli("evaluate", "weka.classifiers.meta.MultiClassClassifier", *method, "-t", "glass")
    ran.refused("leave out weka.", f"--code {code} ", "-W Logistic")


STUMP = "weka.classifiers.trees.DecisionStump"
MULTICLASS = "weka.classifiers.meta.MultiClassClassifier"
FILTER = "weka.filters.AllFilter"


@pytest.mark.parametrize(
    ("learner", "advice"),
    [
        (
            f"{MULTICLASS} -M 0 -R 2.0 -S 1 -W {STUMP}",
            f"--code ova --decoder weka-sum --learner {STUMP}",
        ),
        (
            f"FilteredClassifier -F {FILTER} -W {MULTICLASS} -- -M 3 -W {STUMP}",
            f"--code ovo --decoder weka-vote --filter {FILTER} --learner {STUMP}",
        ),
        (f"{MULTICLASS} -M 1 -S 5 -W {STUMP}", "as a baseline of compare"),
        (f"{MULTICLASS}Updateable", "as a baseline of compare"),
        (f"QuickECOC -W {STUMP}", "as a baseline of compare"),
    ],
)
def test_a_multiclass_wrapper_as_the_learner_is_refused(learner, advice):
    with arguments_spelt(as_flag), pytest.raises(InputError, match="two-class learner") as caught:
        Plan.of(Scheme(learner=learner), load("vehicle"), 1)
    assert str(caught.value).endswith(advice)


@pytest.mark.filterwarnings("error::wekaecoc.errors.DataWarning")
@pytest.mark.parametrize("learner", ["FilteredClassifier", "Bagging"])
def test_other_wrappers_are_ordinary_learners(learner):
    assert Plan.of(Scheme(learner=learner), load("vehicle"), 1).learner.short_name == learner


def test_a_twin_does_not_drop_the_seed_in_silence(cli):
    cli("evaluate", "glass", "-M", 1, "-S", 5, "-W", "J48").refused("weka-random", "for -S 5, give")
    assert "-S" not in cli("evaluate", "glass", "-M", 1, "-S", 1, "-W", "J48").err


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("--code ovo --decoder weka-vote -W J48 -C 0.25 -M 2", "-C"),
        ("--code=ovo --learner J48 -M 2", "-M"),
        ("-M 3 -W SMO -L 0.001 -N 0", "-L"),
        ("-W IBk -x 3 -K 3", "-K"),
        ("-U", "-U"),
    ],
)
def test_a_learners_option_without_the_two_dashes_is_answered_with_them(cli, words, first):
    ran = cli("evaluate", "glass", *words.split())
    ran.refused(f"{first} seems to be the learner's", "after --")
    assert "MultiClassClassifier" not in ran.err
