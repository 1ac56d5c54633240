"""Our WEKA package, installed offline and run with WEKA's jars alone."""

import csv
import io
import json
import os
import re
import zipfile

import pytest
from support import COMMAND, ROOT, printed_by, read_csv, spawn
from user_classes import compiled

import wekaecoc
from wekaecoc import Scheme
from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.launch import JAR, weka_jars
from wekaecoc.learners.weka.classifier import WekaClassifier

GLASS = ROOT / "arff" / "glass.arff"
QUICKECOC = "weka.classifiers.meta.QuickECOC"


def study(**changes):
    """The scheme that QuickECOC runs by default."""
    return Scheme.preset("quickecoc", **changes)


def weka(home, *words, beside=()):
    """What one of WEKA's programs prints, with no jar of ours but those beside it."""
    jars = [jar for jar in weka_jars() if "wrapper" not in jar.name]
    java_command = ["java", "-XX:TieredStopAtLevel=1", "-Dweka.packageManager.offline=true"]
    class_path = os.pathsep.join(map(str, [*beside, *jars]))
    ran = spawn(*java_command, "-cp", class_path, *words, WEKA_HOME=str(home))
    assert (ran.returncode, "Exception" in ran.stderr) == (0, False), ran.stderr
    return ran.stdout


def predicted_in_weka(home, *options, beside=()):
    as_csv = ["-classifications", "weka.classifiers.evaluation.output.prediction.CSV"]
    printed = weka(home, "weka.Run", ".QuickECOC", *as_csv, *options, beside=beside)
    return re.findall(r"^\d+,[^,]+,'?\d+:([^,']+)", printed, re.M)


def correct(summary):
    return float(re.findall(r"Correctly Classified Instances +(\S+)", summary)[-1])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A WEKA_HOME that holds our package alone."""
    folder = tmp_path_factory.mktemp("package")
    wekaecoc.write_weka_package(folder / "wekaecoc.zip")
    manager = ["weka.core.WekaPackageManager", "-offline"]
    weka(folder / "home", *manager, "-install-package", folder / "wekaecoc.zip")
    return folder / "home"


def test_the_command_writes_the_same_package_every_time(cli, tmp_path):
    assert "wekaecoc.zip" in cli("package").out
    cli("package", "-o", "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == (tmp_path / "wekaecoc.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "again.zip") as package:
        assert package.read("wekaecoc.jar") == JAR.read_bytes()
        assert (
            f"Version={wekaecoc.about()['wekaecoc']}\n"
            in package.read("Description.props").decode()
        )


def test_a_package_that_weka_could_not_install_is_refused(cli, tmp_path):
    cli("package", "-o", "wekaecoc.jar").refused(".zip")
    cli("package", "-o", "absent/wekaecoc.zip").refused("cannot write")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("learner", ["QuickECOC", "QuickECOC -full -code ovo -W .OneR"])
def test_check_classifier(learner):
    check = java("weka.classifiers.CheckClassifier")()
    check.setClassifier(WekaClassifier.parse(learner).create())
    answers = [line for line in printed_by(check).splitlines() if "..." in line]
    assert "basic predict (nominal class, numeric predictors)...yes" in answers
    # What is left is what it is not, and data that it declines with a proper message.
    assert [line for line in answers if not line.endswith(("yes", "no (OK error message)"))] == [
        "updateable classifier...no",
        "multi-instance classifier...no",
    ]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("QuickECOC", ""),
        ("QuickECOC", "-code ternary:3 -full -num-slots 2 -W .Bagging -- -I 3 -W .J48 -- -U"),
        ("ModestAdaBoost", "-I 7 -N 2"),
    ],
)
def test_check_option_handler_and_check_goe(name, options):
    handler, editor = java("weka.core.CheckOptionHandler")(), java("weka.core.CheckGOE")()
    handler.setOptionHandler(WekaClassifier.parse(name).create())
    handler.setUserOptions(options.split())
    editor.setObject(WekaClassifier.parse(name).create())
    for check in (handler, editor):
        report = printed_by(check)
        assert check.getSuccess(), report


@pytest.mark.slow
def test_the_experimenter_reads_the_mean_evaluations(tmp_path):
    results = tmp_path / "results.csv"
    experiment = java("weka.experiment.Experiment")()
    options = ["-L", "1", "-U", "1", "-T", str(GLASS)]
    options += ["-D", f"weka.experiment.CSVResultListener -O '{results}'".replace("'", '"')]
    options += ["-P", "weka.experiment.CrossValidationResultProducer", "--", "-X", "3"]
    options += ["-W", "weka.experiment.ClassifierSplitEvaluator", "--", "-W", QUICKECOC]
    experiment.setOptions([*options, "--", "-code", "ovo"])
    experiment.initialize()
    experiment.runExperiment(False)
    experiment.postProcess()
    folds = list(csv.DictReader(io.StringIO(results.read_text()), quotechar="'"))
    total = sum(
        float(fold["measureMeanEvaluations"]) * float(fold["Number_of_testing_instances"])
        for fold in folds
    )
    ours = wekaecoc.evaluate(GLASS, study(code="ovo"), folds=3)
    assert round(total) == ours.decision.evaluations.sum()
    assert {float(fold["measureColumns"]) for fold in folds} == {21}


@pytest.mark.slow
@pytest.mark.parametrize("beside", [(), (JAR,)], ids=["alone", "beside our jar"])
def test_weka_run_gives_our_counts(home, beside):
    run = ["weka.Run", ".QuickECOC", "-t", GLASS, "-x", "3", "-v", "-o"]
    plain = weka(home, *run, beside=beside)
    assert correct(plain) == wekaecoc.evaluate(GLASS, study(), folds=3).correct
    boosted = weka(
        home, *run, "-code", "ovo", "-W", ".ModestAdaBoost", "--", "-I", "5", beside=beside
    )
    ours = wekaecoc.evaluate(GLASS, study(code="ovo", learner="ModestAdaBoost -I 5"), folds=3)
    assert correct(boosted) == ours.correct


@pytest.mark.slow
@pytest.mark.parametrize(("release", "tuned"), [("3-9-7", True), ("3-8-6", False)])
def test_only_the_verified_weka_loads_the_tuned_j48(home, tmp_path, release, tuned):
    """WEKA reads its release from this file. Older ones cannot load the tuned classes at all."""
    (tmp_path / "weka" / "core").mkdir(parents=True)
    (tmp_path / "weka" / "core" / "version.txt").write_text(release)
    run = ["-verbose:class", "weka.Run", ".QuickECOC", "-t", GLASS, "-no-cv", "-o", "-code", "ova"]
    printed = weka(home, *run, beside=[tmp_path])
    assert ("wekaecoc.j48.RankSelection " in printed) == tuned
    assert correct(printed) == wekaecoc.train(GLASS, study(code="ova")).predict(GLASS).correct


@pytest.mark.slow
@pytest.mark.parametrize("ignore", [(), ("RI",)])
def test_weka_opens_an_exported_model_and_gives_our_predictions(home, tmp_path, ignore):
    data = wekaecoc.load(GLASS, ignore=ignore, drop_empty_classes=bool(ignore))
    model = wekaecoc.train(data, Scheme("bch:15", learner="ModestAdaBoost -I 5"))
    model.export_to_weka(tmp_path / "glass.model")
    predicted = predicted_in_weka(home, "-l", tmp_path / "glass.model", "-T", GLASS)
    assert predicted == model.predict(GLASS).predicted


@pytest.mark.slow
def test_a_users_learner_that_remembers_rows_gives_our_predictions(home, tmp_path):
    classes, learner = compiled(tmp_path), ["-W", "net.example.Counting"]
    evaluate = ["evaluate", GLASS, "-T", GLASS, "--code", "ovo", "--predictions", "ours.csv"]
    evaluate += ["--preset", "quickecoc"]
    ran = spawn(*COMMAND, *evaluate, *learner, cwd=tmp_path, CLASSPATH=str(classes))
    assert ran.returncode == 0, ran.stderr
    run = ["-t", GLASS, "-T", GLASS, "-code", "ovo", *learner]
    ours = [row["predicted"] for row in read_csv(tmp_path / "ours.csv")]
    assert predicted_in_weka(home, *run, beside=[classes]) == ours


@pytest.mark.slow
def test_wekas_chooser_lists_both_classifiers(home, tmp_path):
    (tmp_path / "Choices.java").write_text(
        """class Choices {
          public static void main(String[] arguments) {
            weka.gui.GenericObjectEditor.determineClasses();
            System.out.println(weka.core.PluginManager.getPluginNamesOfType(arguments[0]));
          }
        }"""
    )
    listed = weka(home, tmp_path / "Choices.java", "weka.classifiers.Classifier")
    assert {QUICKECOC, "wekaecoc.ModestAdaBoost"} <= set(re.findall(r"[\w.]+", listed))


@pytest.mark.slow
def test_our_commands_work_with_our_package_installed(home, tmp_path):
    """A short name that is nested makes them load WEKA's packages."""

    def ours(*words):
        ran = spawn(*COMMAND, *words, cwd=tmp_path, WEKA_HOME=str(home))
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    learner = "Bagging -I 2 -W .ModestAdaBoost -- -I 3"
    name, *options = learner.split()
    ours("train", GLASS, "--code", "ovo", "-o", "m.ecoc", "-W", name, "--", *options)
    expected = wekaecoc.train(GLASS, Scheme("ovo", learner=learner)).predict(GLASS)
    assert correct(ours("predict", "m.ecoc", GLASS)) == expected.correct
    scheme = ["--scheme", "QuickECOC -code ovo -W .J48"]
    (result,) = json.loads(ours("compare", GLASS, "-x", "3", *scheme, "--json"))["tables"][
        "results"
    ]
    in_python = json.loads(wekaecoc.compare(GLASS, [study(code="ovo")], folds=3).to_json())
    assert result["accuracy"] == in_python["tables"]["results"][0]["accuracy"]
