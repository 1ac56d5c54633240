"""Installed learners with the habits of LibLINEAR and LibSVM. Each case runs in a new process."""

import json
import os
import shutil
import sys
import textwrap

import pytest
from support import CLEAN, COMMAND, DATA, ROOT, spawn
from user_classes import install

from wekaecoc.jvm.launch import weka_class_path

pytestmark = pytest.mark.slow

PRELUDE = f"""
import json, pathlib, pickle, sys, warnings
sys.path.append({str(ROOT / "tests")!r})
import wekaecoc
from wekaecoc import Runner, Scheme

warnings.simplefilter("ignore", wekaecoc.DataWarning)
CLEAN = {str(CLEAN)!r}
ROLLING, BAYES = "net.example.Rolling", "weka.classifiers.bayes.NaiveBayes"

def run(learner, filters=(), **runner):
    scheme = Scheme("ovo", "linear-loss", learner=learner, filters=filters)
    return wekaecoc.evaluate(CLEAN, scheme, folds=2, scores=True, runner=Runner(**runner))

def cached(learner):
    return run(learner, cache="kept").to_dict()["dichotomizers"]["cached"]

def say(*values):
    print(json.dumps(values))
"""


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    if not shutil.which("javac"):
        pytest.skip("needs javac")
    folder = tmp_path_factory.mktemp("classes")
    ran = spawn("javac", "-cp", weka_class_path(), "-d", folder, *(DATA / "static_state").iterdir())
    assert ran.returncode == 0, ran.stderr
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory, classes):
    """The generator is in a jar under the package's lib/."""
    return install(classes, tmp_path_factory.mktemp("weka") / "home")


def python(program, folder, **variables):
    texts = {name: str(value) for name, value in {"WEKA_HOME": folder / "no", **variables}.items()}
    ran = spawn(sys.executable, "-c", PRELUDE + textwrap.dedent(program), cwd=folder, **texts)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_a_static_generator_gives_one_threads_answers_by_every_path(tmp_path, home):
    program = """
        from every_path import disagreements
        say(*disagreements(ROLLING, CLEAN, CLEAN, pathlib.Path()))
    """
    assert python(program, tmp_path, WEKA_HOME=home) == []


def test_a_static_generator_is_undisturbed_wherever_it_is_nested(tmp_path, classes):
    """Rolling equals NaiveBayes for as long as it gets its own numbers."""
    program = """
        from concurrent.futures import ThreadPoolExecutor

        def scores(name):
            learners = [name, f"Bagging -I 3 -num-slots 3 -W {name}", f"LWL -K 40 -W {name}"]
            nested = f"weka.classifiers.meta.QuickECOC -- -code ternary:2 -num-slots 2 -W {name}"
            learners.append(f"Bagging -I 1 -W {nested}")
            adding = [f"AddClassification -classification -W {name}"]
            work = [(one, ()) for one in learners] + [(BAYES, adding), ("LibSVM", ())]
            with ThreadPoolExecutor(len(work)) as pool:
                results = pool.map(lambda one: run(*one, jobs=3), work)
                return [result.decision.scores.tolist() for result in results]

        say(*[ours == right for ours, right in zip(scores(ROLLING), scores(BAYES))])
    """
    assert python(program, tmp_path, CLASSPATH=classes) == [True] * 6


def test_only_the_keys_of_learners_that_draw_have_changed(tmp_path, classes):
    """A cache is filled under the keys that did not tell of turns."""
    program = """
        from wekaecoc.learners.weka.classifier import WekaClassifier

        learners = [ROLLING, f"Bagging -I 2 -W {ROLLING}", "LibSVM -B", "LibSVM", BAYES]
        draws = getattr(WekaClassifier, "draws_shared_numbers", None)
        WekaClassifier.draws_shared_numbers = lambda self: False
        list(map(cached, learners))
        WekaClassifier.draws_shared_numbers = draws
        say(*map(cached, learners * 2))
    """
    assert python(program, tmp_path, CLASSPATH=classes) == [0, 0, 0, 6, 6] + [6] * 5


def test_a_file_in_the_working_folder_loses_the_cache_only_if_it_may_be_read(tmp_path, classes):
    program = """
        svm = "weka.classifiers.functions.LibSVM"
        learners = [svm, f"{svm} -model .", f"{svm} -model out.txt", f"Bagging -I 2 -W {svm}"]
        learners += [f"FilteredClassifier -F AddClassification -W {svm}", f"{svm}$Reader"]
        list(map(cached, learners))
        pathlib.Path("result.csv").write_text("new")
        say(*map(cached, learners))
    """
    assert python(program, tmp_path, CLASSPATH=classes) == [6] * 5 + [0]


def test_a_column_with_one_side_answers_that_side_if_the_learner_refuses_it(tmp_path, home):
    program = """
        text = "@relation r\\n@attribute x numeric\\n@attribute c {a,empty,b}\\n@data\\n"
        pathlib.Path("d.arff").write_text(text + "1,a\\n2,a\\n3,a\\n21,b\\n22,b\\n23,b\\n")

        def scores(model):
            return model.predict("d.arff", scores=True).decision.scores.round(2).tolist()

        def trained(learner):
            return wekaecoc.train("d.arff", Scheme("ovo", "linear-loss", learner=learner))

        model = trained(ROLLING)
        model.save("m.ecoc")
        texts = [one.dichotomizer(1) for one in (model, trained(BAYES))]
        say(scores(model), scores(wekaecoc.load_model("m.ecoc")), scores(trained("J48")), texts)
    """
    ours, loaded, certain, (text, bayes) = python(program, tmp_path, WEKA_HOME=home)
    assert ours == loaded == certain
    assert "the answer is always a" in text and "Naive Bayes" in bayes


def test_a_learners_chatter_is_given_once(home):
    words = ["evaluate", CLEAN, "-W", "Rolling", "--code", "ovo", "--jobs", 2, "--json"]
    ran = spawn(*COMMAND, *words, WEKA_HOME=str(home))
    assert json.loads(ran.stdout)["correct"] > 0
    said = [line for line in ran.stderr.splitlines() if "Zero" in line or "training." in line]
    assert said == ["Zero Weights processed", "training..."]


def test_chatter_is_given_once_in_the_users_own_jvm_whose_other_lines_all_stay(classes):
    program = f"""
import jpype, wekaecoc
jpype.startJVM(classpath={[*weka_class_path().split(os.pathsep), str(classes)]!r})
wekaecoc.evaluate({str(CLEAN)!r}, wekaecoc.Scheme(learner="net.example.Rolling"), folds=2)
for _ in range(2):
    jpype.JClass("java.lang.System").out.println("mine")
"""
    said = spawn(sys.executable, "-c", program).stdout.splitlines()
    assert said == ["Zero Weights processed", "mine", "mine"]
