"""Runs one learner by every path that the product has, and lists those that disagree."""

import pickle

import numpy as np

from wekaecoc import Runner, Scheme, compare, evaluate, load, load_model, train
from wekaecoc.learners.weka.classifier import WekaClassifier

EXACT_STRATEGIES = ["quick", "batch", "full"]


def disagreements(learner, data, test, folder, code="ovo", jobs=3):
    """The names of the paths that differ, on any row, from full decoding on one thread."""
    data = load(data)
    test = load(test, like=data)
    one, many, cached = Runner(jobs=1), Runner(jobs), Runner(jobs, cache=folder / "cache")

    def scheme(strategy="full", decoder="loss-weighted"):  # It also measures training accuracy.
        return Scheme(code, decoder, strategy, learner=learner)

    def tested(runner, strategy="full", **more):
        return evaluate(
            data, scheme(strategy, **more), test=test, scores=strategy == "full", runner=runner
        )

    reference = tested(one)
    paths = {"threads": tested(many), "cold cache": tested(cached), "warm cache": tested(cached)}
    assert paths["warm cache"].to_dict()["dichotomizers"]["stock"] == 0
    paths |= {strategy: tested(many, strategy) for strategy in EXACT_STRATEGIES[:-1]}
    model = train(data, scheme(), runner=many)
    paths["model, early"] = model.predict(test, strategy="quick")
    paths["model"] = model.predict(test, scores=True)
    model.save(folder / "model")
    paths["saved model"] = load_model(folder / "model").predict(test, scores=True)
    paths["pickled model"] = pickle.loads(pickle.dumps(model)).predict(test, strategy="batch")
    found = [name for name, result in paths.items() if not _agree(result, reference)]

    # A decoder that measures nothing must find the same outputs in the cache.
    unmeasured = [tested(runner, decoder="linear-loss") for runner in (one, cached)]
    found += ["measuring"] * (not _agree(*unmeasured))

    if hasattr(learner, "fit"):  # An estimator has no twin, so compare must agree with evaluate.
        report = compare(data, [scheme(), scheme("quick")], test=test, predictions=True)
        predicted = report.to_frame("predictions")["predicted"].tolist()
        return found + ["compare"] * (predicted != 2 * reference.predicted)

    # Compare shares outputs among its schemes, and counts the rows on which a twin equals WEKA.
    parsed = WekaClassifier.parse(learner)
    weka = ["MultiClassClassifier", "-M", "3", "-W", parsed.class_name, "--", *parsed.options]
    schemes = [scheme(), Scheme("ovo", "weka-vote", learner=learner), weka]
    report = compare(data, schemes, folds=2, runner=many)
    twins = [row[-2:] for table in report.tables if table.name == "twins" for row in table.rows]
    return found + ["compare"] * (twins != [[len(data)] * 2])


def _agree(result, reference):
    scores = result.decision.scores
    return result.predicted == reference.predicted and (
        scores.size == 0 or np.array_equal(scores, reference.decision.scores)
    )
