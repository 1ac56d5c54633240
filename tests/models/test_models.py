import json
import pickle
import zipfile
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from support import CLEAN, COMMAND, DATA, INPUTS, random_arff, read_csv, saved, spawn

from wekaecoc import Decoder, InputError, Scheme, evaluate, load, load_model, train
from wekaecoc.jvm.bridge import java
from wekaecoc.models import archive

FIRST = DATA / "model-v1.ecoc"


def altered(folder, name, change, model=FIRST):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(folder / "m.ecoc", "w") as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return folder / "m.ecoc"


def test_the_first_format_still_loads_whole():
    model = load_model(FIRST)
    assert model.header.labels == ("alder", "birch", "cedar")
    assert model.settings["reject_chosen_by"] == "cost:0.3"
    result = model.predict(INPUTS / "string_attr.arff")
    assert (result.correct, result.rejected) == (45, 0)
    assert model.predict(CLEAN, decoder="loss-weighted", reject="none").correct == 45


@pytest.mark.slow
@pytest.mark.parametrize(
    "scheme",
    [
        ["--reject", "cost:0.2"],
        ["--code", "ternary:3", "--reject", "cascade:0.1,5", "-W", "RandomForest", "--", "-I", "5"],
        ["--code", "weka-random", "--reject", "external:1", "-W", "ModestAdaBoost"],
    ],
)
def test_a_new_process_predicts_as_evaluate_does(cli, tmp_path, scheme):
    data = saved(tmp_path, random_arff(1, weights=True, missing=0.05))
    test = saved(tmp_path, random_arff(2), "t.arff")
    assert cli("train", data, "-o", "m.ecoc", *scheme).status == 0
    cli("evaluate", data, "-T", test, "--predictions", "a.csv", *scheme)
    ran = spawn(*COMMAND, "predict", "m.ecoc", test, "--predictions", "b.csv", cwd=tmp_path)
    assert "UnClassified Instances" in ran.stdout, ran.stderr
    assert read_csv("a.csv") == read_csv("b.csv")
    assert "?" in {row["predicted"] for row in read_csv("b.csv")}


@pytest.mark.parametrize(
    "learner",
    [
        "SMO",
        "NaiveBayes",
        "Logistic",
        "IBk",
        "JRip",
        "PART",
        "BayesNet",
        "KStar",
        "SimpleLogistic",
        "AdaBoostM1",
        "Bagging",
        "FilteredClassifier",
        "DecisionTable",
        "MultilayerPerceptron -N 5",
    ],
)
def test_other_learners_pass_the_filter(learner):
    model = train(CLEAN, Scheme("ovo", "linear-loss", learner=learner))
    before, after = (
        m.predict(CLEAN, scores=True) for m in (model, pickle.loads(pickle.dumps(model)))
    )
    assert (before.decision.scores == after.decision.scores).all()


@pytest.mark.parametrize(
    "override",
    [
        {"decoder": "loss-weighted"},
        {"decoder": "weka-coupling"},
        {"strategy": "batch"},
        {"reject": "internal:0.2"},
    ],
)
def test_overrides_need_no_training(tmp_path, override):
    train("glass", Scheme("ovo")).save(tmp_path / "m")
    direct = evaluate("glass", Scheme("ovo", **override), test="glass")
    assert (
        load_model(tmp_path / "m").predict("glass", **override).to_frame().equals(direct.to_frame())
    )


@pytest.mark.parametrize("strategy", ["full", "quick", "batch", "sample:0.05"])
def test_java_makes_no_more_calls_than_are_counted(strategy):
    model = train("glass", Scheme("ternary:4", strategy=strategy))
    counted = model.predict("glass").decision.evaluations.sum()
    assert model._ensemble.calls == counted
    assert (counted == 214 * 245) == (strategy == "full")


def test_rows_without_a_class(cli, tmp_path):
    head, rows = CLEAN.read_text().split("@data\n")
    bare = [row.rpartition(",")[0] for row in rows.split()]
    files = {
        "a.arff": f"{head}@data\n" + "".join(f"{row},?\n" for row in bare),
        "b.arff": head[: head.index("@attribute kind")] + "@data\n" + "\n".join(bare),
        "c.csv": "\n".join(["girth,knots,soil,lean", *bare]),
    }
    for name, text in files.items():
        shown = cli("predict", FIRST, saved(tmp_path, text, name), "--predictions", "p.csv").out
        assert "Rows predicted" in shown
        assert [r["predicted"] for r in read_csv("p.csv")] == [
            r.split(",")[-1] for r in rows.split()
        ]


def test_predict_says_how_to_get_the_classes(cli):
    assert "add --predictions FILE" in cli("predict", FIRST, CLEAN).err
    load(CLEAN).to_frame().iloc[:, :-1].to_csv("new.csv", index=False)
    assert "add --predictions FILE" in cli("predict", FIRST, "new.csv", "--json").err
    assert "add --predictions" not in cli("predict", FIRST, CLEAN, "--predictions", "p.csv").err


def test_what_predict_refuses(cli):
    cli("predict", FIRST, CLEAN, "--reject", "cost:0.1").refused("training")
    cli("predict", FIRST, CLEAN, "--decoder", "laplacian").refused("Hamming")
    cli("predict", FIRST, INPUTS / "class_one_row.arff").refused("'damson' does not fit")
    cli("predict", CLEAN, CLEAN).refused("not a wekaecoc model")
    cli("predict", "none.ecoc", CLEAN).refused("cannot read")
    cli("show", FIRST, "--column", 9).refused("columns 1 to 3")


def test_show(cli):
    shown = cli("show", FIRST, "--column", 2).out
    assert all(part in shown for part in ("cascade:", "birch - - +", "J48 pruned tree", "pos_1_3"))


def test_a_cut_or_damaged_file_is_refused_or_unharmed(tmp_path):
    rng, whole, refused = np.random.default_rng(0), FIRST.read_bytes(), 0
    variants = [whole[:end] for end in range(0, len(whole), 97)]
    for at in rng.integers(len(whole), size=250):
        variants.append(whole[:at] + bytes([whole[at] ^ 1 << rng.integers(8)]) + whole[at + 1 :])
    for content in variants:
        (tmp_path / "m").write_bytes(content)
        try:
            assert load_model(tmp_path / "m").predict(CLEAN).correct == 45
        except InputError:
            refused += 1
    assert refused > 200


def test_a_newer_format_is_named(cli, tmp_path):
    path = altered(tmp_path, "manifest.json", lambda old: json.dumps({"format": 99}))
    cli("show", path).refused("format 99", "upgrade")


def test_the_check_notices_other_predictions(cli, tmp_path):
    def shifted(old):
        check = json.loads(old)
        check["outputs"][3][1] += 1e-6
        return json.dumps(check)

    cli("show", altered(tmp_path, "check.json", shifted)).refused("predicts differently")


def test_a_foreign_class_is_not_loaded(tmp_path):
    foreign = bytes(java("wekaecoc.ensemble.Serial").write(java("java.awt.Point")(1, 2)))
    with pytest.raises(InputError, match=r"holds a java\.awt\.Point"):
        load_model(altered(tmp_path, "dichotomizers.ser", lambda old: foreign))


def test_a_huge_declared_array_is_not_allocated(tmp_path):
    empty = bytes(java("wekaecoc.ensemble.Serial").write(java("java.lang.Object")[0]))
    with pytest.raises(InputError, match="too large an array"):
        load_model(altered(tmp_path, "dichotomizers.ser", lambda old: empty[:-4] + b"\x7f\0\0\0"))


def swapped_rows(old):
    first, second, *rest = old.split()
    return b"\n".join([second, first, *rest])


def with_json(change):
    def changed(old):
        change(content := json.loads(old))
        return json.dumps(content)

    return changed


@pytest.mark.parametrize(
    "model", [FIRST, *sorted(DATA.glob("release-1/*.ecoc"))], ids=lambda p: p.stem
)
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("code.csv", swapped_rows),
        ("code.csv", lambda old: old.replace(b"-1", b"0", 1)),
        ("training.json", with_json(lambda t: t["accuracy"][0].__setitem__(0, None))),
        ("training.json", with_json(lambda t: t["accuracy"][0].__setitem__(0, 7))),
        ("training.json", with_json(lambda t: t["class_weights"].__setitem__(0, 99))),
        ("training.json", with_json(lambda t: t["trained"].__setitem__(0, False))),
        ("manifest.json", with_json(lambda m: m["scheme"].update(seed=None))),
        ("manifest.json", with_json(lambda m: m["scheme"].update(strategy=None))),
        ("manifest.json", with_json(lambda m: m.update(own_labels=not m["own_labels"]))),
        ("manifest.json", with_json(lambda m: m.update(versions={}))),
        ("header.arff", lambda old: old.replace(b"alder,birch", b"birch,alder")),
    ],
)
def test_the_first_formats_entries_must_fit_each_other(tmp_path, model, name, change):
    with pytest.raises(InputError):
        load_model(altered(tmp_path, name, change, model))


def test_a_change_to_any_entry_is_noticed(tmp_path):
    train(CLEAN).save(new := tmp_path / "new.ecoc")
    for name in set(zipfile.ZipFile(new).namelist()) - {"checksums.json"}:
        with pytest.raises(InputError, match=f"its {name} changed"):
            load_model(altered(tmp_path, name, lambda old: old + b" ", new))
    with pytest.raises(InputError, match="changed"):
        load_model(altered(tmp_path, "manifest.json", with_json(lambda m: m.update(format=1)), new))


def test_any_label_or_name_survives_saving_and_pickling(tmp_path):
    labels = ["a\x1bb", "", "?", "'", "\\n", " x", "\x00"]
    frame = pd.DataFrame({"w\x07": labels * 3, "x": range(21)})
    (model := train(load(frame, labels * 3, feature=1), Scheme("ova", learner="IBk"))).save(
        tmp_path / "m"
    )
    for again in (load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert again.header.attributes == model.header.attributes
        assert again.predict(frame).predicted == model.predict(frame).predicted


def test_saving_and_pickling_refuse_what_loading_would(monkeypatch, tmp_path):
    model = train(CLEAN)
    monkeypatch.setattr(archive, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="the limit for a model"):
        model.save(tmp_path / "m")
    monkeypatch.setattr(archive, "passes", lambda *given: False)
    with pytest.raises(InputError, match="predicts differently"):
        pickle.dumps(model)


def test_a_decoder_never_comes_back_as_another(tmp_path, monkeypatch):
    monkeypatch.setattr(Decoder, "members", dict(Decoder.members))
    train(CLEAN, Scheme(decoder="hinge-loss")).save(tmp_path / "built-in")
    expected = load_model(tmp_path / "built-in").predict(CLEAN, scores=True).to_frame()

    class Mine(Decoder):
        name = "hinge-loss"

        def __init__(self, power=1):
            self.power = power

        def cost(self, cell, p):
            return np.abs(cell - p) ** float(self.power)

    assert load_model(tmp_path / "built-in").predict(CLEAN, scores=True).to_frame().equals(expected)
    for name, decoder in {"plain": Mine(), "cubic": Mine(3), "special": Mine(Fraction(2))}.items():
        train(CLEAN, Scheme(decoder=decoder)).save(tmp_path / name)
    assert load_model(tmp_path / "plain").predict(CLEAN).instances == 45
    cubic = load_model(tmp_path / "cubic").predict
    assert (
        cubic(CLEAN, scores=True)
        .to_frame()
        .equals(cubic(CLEAN, scores=True, decoder=Mine(3)).to_frame())
    )
    with pytest.raises(InputError, match="give a decoder"):
        load_model(tmp_path / "special").predict(CLEAN)
    Decoder.members["hinge-loss"] = Decoder.built_in["hinge-loss"]
    with pytest.raises(InputError, match="define that class"):
        load_model(tmp_path / "plain").predict(CLEAN)


@pytest.mark.parametrize("reject", ["risk:0.6", "cost:0.2"])
def test_a_model_keeps_its_temperature_threshold_and_costs(tmp_path, reject):
    data = saved(tmp_path, random_arff(1, rows=240, weights=True))
    test, costs = saved(tmp_path, random_arff(2), "t.arff"), (1 - np.eye(4)) * [1, 1, 2, 3]
    scheme = Scheme("ovo", "bradley-terry", reject=reject, calibrate=True, least_cost=True)
    train(data, scheme, costs=costs).save(tmp_path / "m")
    model, direct = load_model(tmp_path / "m"), evaluate(data, scheme, test=test, costs=costs)
    assert model.predict(test).to_frame().equals(direct.to_frame())
    ours, theirs = model.predict(test).to_dict(), direct.to_dict()
    for key in ("total_cost", "log_loss", "relative_absolute_error", "temperatures"):
        assert ours[key] == theirs[key]
    for change in ({"decoder": "hamming"}, {"least_cost": False}, {"costs": 1 - np.eye(4)}):
        with pytest.raises(InputError, match="would not hold"):
            model.predict(test, **change)
    other = model.predict(test, decoder="hamming", reject="none")
    assert other.probabilities is None and "hamming is not calibrated" in str(other)
