"""An estimator's result follows from its code, its rows and the seed, wherever it runs."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, RepeatedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import ExtraTreeClassifier
from support import CLEAN, spawn

from wekaecoc import Choice, Coder, Runner, Scheme, evaluate, load, train
from wekaecoc.learners.hashes import is_younger_than_process
from wekaecoc.sklearn import ECOCClassifier

Y = np.arange(120) % 4
X = np.random.default_rng(0).normal(Y[:, None], size=(120, 3))


@pytest.mark.parametrize(
    "splitter", [KFold(2, shuffle=True), RepeatedKFold(n_splits=2, n_repeats=1)]
)
def test_the_seed_reaches_a_searchs_splitter_and_candidates(splitter):
    grid = {"last": [ExtraTreeClassifier()]}
    search = GridSearchCV(Pipeline([("last", GaussianNB())]), grid, cv=splitter)
    fitted = ECOCClassifier("ova", learner=search, random_state=7).fit(X, Y % 2).estimators_[0]
    assert (fitted.cv.random_state, fitted.best_estimator_[-1].random_state) == (7, 7)
    assert splitter.random_state is grid["last"][0].random_state is None


@pytest.mark.parametrize(
    "parts",
    [
        {"code": "ova", "decoder": "stacked"},
        {"code": "ova", "decoder": "linear-loss", "calibrate": True},
        {"code": "ovo", "decoder": "linear-loss", "reject": "risk:0.6"},
        {"code": "weka-random", "decoder": "linear-loss"},
    ],
    ids=str,
)
def test_the_classifier_and_train_hold_out_the_same_rows(parts):
    ours = ECOCClassifier(**parts, learner=GaussianNB(), random_state=3).fit(X, Y)
    model = train(load(X, Y), Scheme(**parts, learner=GaussianNB()), seed=3)
    assert model.predict(X, probabilities=True).probabilities == pytest.approx(
        ours.predict_proba(X)
    )


def test_a_mixed_choice_sees_no_row_that_its_winner_holds_back():
    seen = []

    class Noting(Coder):
        def design(self, training, rng):
            seen.append(set(training.X[:, 0]))
            return 2 * np.eye(4) - 1

    learners = ("ZeroR", GaussianNB())
    choice = Choice([Scheme(Noting(), reject="risk:0.6", learner=one) for one in learners])
    train(load(X, Y), choice)
    *tried, winners = seen
    assert len(winners) == 90 and set().union(*tried) <= winners


class DrawsSharedNumbers(GaussianNB):
    def fit(self, X, y):
        np.random.seed(len(y))  # noqa: NPY002
        time.sleep(0.005)
        self.drawn_ = np.random.random()  # noqa: NPY002
        return super().fit(X, y)


def test_threads_do_not_take_each_others_random_numbers():
    def drawn(count):
        model = ECOCClassifier("ova", learner=DrawsSharedNumbers()).fit(X[:count], Y[:count])
        return [one.drawn_ for one in model.estimators_]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(drawn, (60, 120))) == [drawn(60), drawn(120)]


def test_a_learner_may_fit_our_classifier_on_threads_of_its_own():
    from joblib import parallel_config

    bagged = BaggingClassifier(ECOCClassifier("ova", learner=LogisticRegression()), 2, n_jobs=2)
    with parallel_config("threading"):
        assert ECOCClassifier("ovo", learner=bagged).fit(X, Y).score(X, Y) > 0.6


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_dask_worker_with_two_threads_changes_no_answer():
    from distributed import LocalCluster

    scheme = Scheme("ova", "linear-loss", learner=LinearSVC(dual=True))
    own = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, **own) as cluster:
        runner = Runner(scheduler=cluster.scheduler_address)
        remote = evaluate("vehicle", scheme, folds=3, runner=runner)
    assert remote.predicted == evaluate("vehicle", scheme, folds=3).predicted


FILES = {
    "base.py": "from sklearn.tree import DecisionTreeClassifier\n"
    "class Base(DecisionTreeClassifier): pass\n",
    "constants.py": "SCALE = 1\n",
    "mine.py": "from base import Base\nfrom constants import SCALE\nclass Mine(Base): pass\n",
}


@pytest.mark.slow
def test_the_cache_sees_an_edit_to_a_base_class_or_an_imported_file(tmp_path):
    def cached():
        program = (
            "import wekaecoc as w, mine\n"
            "scheme, runner = w.Scheme('ova', learner=mine.Mine()), w.Runner(cache='c')\n"
            f"result = w.evaluate({str(CLEAN)!r}, scheme, folds=2, runner=runner)\n"
            "print(result.to_dict()['dichotomizers']['cached'])"
        )
        return int(spawn(sys.executable, "-c", program, cwd=tmp_path).stdout)

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    assert [cached(), cached()] == [0, 6]
    for name in ("base.py", "constants.py"):
        (tmp_path / name).write_text(FILES[name] + "EDITED = True\n")
        assert cached() == 0


def test_an_edit_counts_where_ctime_is_the_time_of_creation():
    edited = SimpleNamespace(stat=lambda: SimpleNamespace(st_ctime=0, st_mtime=time.time()))
    assert is_younger_than_process(edited)


KILLED = """
import sys, numpy as np
from sklearn.naive_bayes import GaussianNB
from wekaecoc.sklearn import ECOCClassifier
ECOCClassifier("ova", learner=GaussianNB(), n_jobs=2).fit(np.eye(9), np.arange(9) % 3)
print("fitted", flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
def test_workers_end_after_a_kill():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", KILLED], start_new_session=True, **pipes) as run:
        assert run.stdout.readline() == b"fitted\n"
        run.kill()
        try:
            run.communicate(timeout=60)  # The pipes close only once every worker has ended.
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            raise
