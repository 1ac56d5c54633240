"""A raw table's dates, text and many labels, as a user meets them."""

import json
import pickle
import warnings
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from support import sweep

import wekaecoc
from wekaecoc import Choice, InputError, Runner, Scheme
from wekaecoc.data.dataset import Attribute
from wekaecoc.data.editing import with_attributes
from wekaecoc.data.rows import Rows
from wekaecoc.encoding import Encoding
from wekaecoc.execution.trainer import FoldTrainer
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.models import archive
from wekaecoc.sklearn import ECOCClassifier
from wekaecoc.training.plan import Plan
from wekaecoc.training.preparation import Preparation

OVA = Scheme("ova")
KINDS = np.array(["ash", "elm", "oak"])


def table(seed, rows=240, columns=("name", "town", "note", "size")):
    """The town and the note each give the class in most rows. Names and one word never repeat."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=rows)

    def mostly():
        return np.where(rng.random(rows) < 0.7, y, rng.integers(3, size=rows))

    filler = rng.integers(15, size=(rows, 4))
    frame = pd.DataFrame(
        {
            "name": [f"secret{seed}x{n}" for n in range(rows)],
            "town": [f"Town{n}" for n in mostly() + 3 * rng.integers(8, size=rows)],
            "note": [
                f"{KINDS[c]}leaf {' '.join(f'w{n}' for n in own)} private{seed}x{row}"
                for row, (c, own) in enumerate(zip(mostly(), filler, strict=True))
            ],
            "size": rng.normal(size=rows).round(4),
        }
    )
    return frame[list(columns)].assign(kind=KINDS[y])


def fitted(rows):
    return Encoding.fit(rows, rows.data.origin.raw)


def names_of(rows):
    return [attribute.name for attribute in rows.data.header.features]


@pytest.mark.parametrize("column", ["town", "note"])
def test_a_column_is_learned_from_and_new_values_pass_in_silence(column):
    train, test = table(1, columns=[column]), table(2, columns=[column])
    test.loc[:4, column] = "never seen"
    with warnings.catch_warnings(action="error"):
        assert wekaecoc.evaluate(train, OVA, test=test).accuracy > 0.7


def test_names_that_never_repeat_change_nothing():
    def outputs(columns):
        train, test = table(1, columns=columns), table(2, columns=columns)
        return wekaecoc.evaluate(train, OVA, test=test, outputs=True).outputs

    assert np.array_equal(outputs(["name", "town", "size"]), outputs(["town", "size"]))
    assert wekaecoc.evaluate(table(1, columns=["name"]), OVA, folds=2).accuracy < 0.45


def test_full_names_give_no_feature_though_their_parts_repeat():
    frame = table(1, columns=["size"])
    frame.insert(0, "who", [f"First{n % 16} Last{n // 16}" for n in range(len(frame))])
    assert names_of(fitted(Rows.whole(wekaecoc.load(frame)))[1]) == ["size"]


def test_a_training_row_does_not_see_its_own_class():
    frame = table(1)
    other = frame.assign(kind=frame.kind.mask(frame.index == 9, KINDS[frame.kind[9] != KINDS][0]))
    before, after = (fitted(Rows.whole(wekaecoc.load(one)))[1] for one in (frame, other))
    assert names_of(before) == names_of(after)
    change = after.features() - before.features()
    # The prior is in every row's scores alike, and moves by one row's share.
    assert abs(change[9]).max() < 1.01 / len(frame)
    assert abs(change).max() > 0.05


@pytest.mark.parametrize("seed", sweep(range(5)))
def test_random_labels_score_at_chance_even_on_the_training_rows(seed):
    frame = table(seed, 300, ["name", "town", "note"])
    frame["kind"] = np.random.default_rng(seed).permutation(frame.kind)
    unpruned = Scheme("ova", learner="J48 -U -M 1")
    assert wekaecoc.evaluate(frame, unpruned, folds=3).accuracy < 0.42
    assert wekaecoc.evaluate(frame, unpruned, test=frame).accuracy < 0.5


def repeated(times=4):
    """Rows of random classes, each of which comes several times with its own name and text."""
    return (
        table(1, 60, ["name", "note", "size"])
        .assign(kind=np.random.default_rng(5).choice(KINDS, 60))
        .loc[np.arange(60).repeat(times)]
        .reset_index(drop=True)
    )


def prepared(rows, **scheme):
    plan = Plan.of(Scheme("ova", **scheme), rows.data, 1)
    return Preparation(rows, plan, FoldTrainer(Runner(), live=False)).rows


def test_copies_of_a_row_do_not_pass_on_their_class():
    assert names_of(prepared(WekaRows.whole(wekaecoc.load(repeated())))) == ["size"]


def test_nor_do_the_copies_that_a_filter_makes():
    rows = WekaRows.whole(wekaecoc.load(table(1, columns=["name"])))
    rows.data.origin.raw["name"] = "labels"
    resample = "unsupervised.instance.Resample -Z 500"
    assert names_of(prepared(rows, filters=resample)) == ["(no feature)"]


@pytest.mark.parametrize("filters", [(), "unsupervised.instance.Randomize"])
def test_nor_do_the_rows_of_a_group(filters):
    frame = repeated(6).drop(columns="note")
    rows = WekaRows.whole(wekaecoc.load(frame.assign(size=np.arange(len(frame)))))
    assert "name (score of oak)" in names_of(prepared(rows, filters=filters))
    grouped = replace(rows, groups=np.arange(60).repeat(6))
    assert names_of(prepared(grouped, filters=filters)) == ["size"]


def test_scores_are_weighted_shares_shrunk_to_the_prior():
    frame = table(1, columns=["town"])
    weights = np.random.default_rng(0).choice([0.5, 1.5], len(frame))
    weights /= weights.mean()
    rows = Rows.whole(wekaecoc.load(frame, weights=weights))
    encoded = fitted(rows)[0].apply(rows)
    is_oak, is_here = (frame.kind == "oak").to_numpy(), (frame.town == frame.town[0]).to_numpy()
    prior = np.average(is_oak, weights=weights)
    expected = (weights @ (is_oak & is_here) + 5 * prior) / (weights @ is_here + 5)
    place = names_of(encoded).index("town (score of oak)")
    assert encoded.features()[0, place] == pytest.approx(expected, abs=1e-4)


def test_many_classes_give_a_bounded_number_of_features():
    y = np.arange(800) % 80
    frame = pd.DataFrame({"note": [f"about topic{c} row{n}" for n, c in enumerate(y)], "kind": y})
    data = wekaecoc.load(frame, target="kind")
    encoding, train = fitted(Rows.whole(data))
    assert train.features().shape == (800, 32)
    tree = DecisionTreeClassifier(random_state=0).fit(train.features(), y)
    assert tree.score(encoding.apply(Rows.whole(data)).features(), y) > 0.9


def test_a_date_gives_its_parts():
    times = pd.to_datetime(["2020-01-01 00:00", "2021-07-04 18:30", "1969-12-31 23:00", None])
    values = np.where(times.isna(), np.nan, times.as_unit("ms").asi8)
    data = wekaecoc.load(pd.DataFrame({"at": values, "kind": list("abab")}))
    rows = Rows.whole(with_attributes(data, {0: Attribute("at", "date")}))
    encoded = Encoding.fit(rows, {"at": "date"})[1]
    assert names_of(encoded) == ["at (time)", "at (month)", "at (weekday)", "at (hour)"]
    expected = [[51, 1, 3, 0], [52.5, 7, 7, 18.5], [1, 12, 3, 23], [np.nan] * 4]
    np.testing.assert_allclose(encoded.features(), expected, atol=0.01)


def test_a_row_gets_the_same_numbers_alone_and_from_json():
    data = wekaecoc.load(table(1))
    encoding, test = fitted(Rows.whole(data))[0], table(2, 12)
    batch = encoding.apply(Rows.whole(wekaecoc.load(test, like=data))).features()
    stored = Encoding.from_json(encoding.to_json())
    for n in range(len(test)):
        row = wekaecoc.load(test[n : n + 1].assign(town=test.town[n].lower()), like=data)
        assert np.array_equal(stored.apply(Rows.whole(row)).features()[0], batch[n])


def test_declared_columns_go_to_the_learner_as_they_are():
    frame = table(1, columns=["town", "size"])
    model = wekaecoc.train(wekaecoc.load(frame, nominal="town"), OVA)
    assert "encoded" not in model.settings
    assert "town = Town" in model.dichotomizer(1)
    with pytest.raises(InputError, match="cannot use the string attribute town"):
        wekaecoc.train(wekaecoc.load(frame, string="town"), OVA)


def test_test_rows_that_were_loaded_apart_match_in_either_kind():
    frame = table(1, columns=["town"])
    few, labelled = wekaecoc.load(frame[:9]), wekaecoc.load(frame, nominal="town")
    assert few.attributes[0].kind == "nominal"
    for train, test, rows in [(frame, few, frame[:9]), (labelled, wekaecoc.load(frame), frame)]:
        model = wekaecoc.train(train, OVA)
        assert model.predict(test).predicted == model.predict(rows).predicted


def test_a_pipeline_gets_the_frame_and_a_text_learner_the_text():
    categories = make_column_selector(dtype_include="category")
    by_town = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), categories))
    for learner, column in [
        (make_pipeline(by_town, LogisticRegression()), "town"),
        ("NaiveBayesMultinomialText", "note"),
    ]:
        result = wekaecoc.evaluate(table(1, columns=[column]), Scheme(learner=learner), folds=2)
        assert "encoded" not in result.settings
        assert result.accuracy > 0.55


def category_codes(X):
    return X.town.cat.codes.to_frame()


@pytest.mark.parametrize("cached", [False, True])
def test_a_pipeline_gets_training_s_category_codes_in_test_rows(cached, tmp_path):
    learner = make_pipeline(FunctionTransformer(category_codes), DecisionTreeClassifier())
    train, test = table(1, columns=["town"]), table(2, columns=["town"])
    runner = Runner(cache=tmp_path if cached else None)
    assert (
        wekaecoc.evaluate(train, Scheme("ova", learner=learner), test=test, runner=runner).accuracy
        > 0.7
    )


def test_the_classifier_encodes_a_frame_for_weka():
    train, test = table(1), table(2)
    model = ECOCClassifier("ova").fit(train.iloc[:, :-1], train.kind)
    assert model.score(test.iloc[:, :-1], test.kind) > 0.65
    days = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=140)})
    is_weekend = days.day.dt.day_of_week > 4
    assert model.fit(days[:100], is_weekend[:100]).score(days[100:], is_weekend[100:]) == 1


@pytest.mark.parametrize(
    "scheme",
    sweep(
        [
            Scheme("ecoc-one", filters="unsupervised.instance.Resample"),
            Scheme("ova", filters="Remove -R 1", calibrate=True, reject="cost:0.4"),
            Scheme("decoc", views="oblique:2"),
            Scheme("ova", filters="StringToWordVector -R 3"),
            Scheme("ova", learner=LogisticRegression()),
            Choice([OVA, Scheme("ovo", learner="NaiveBayes")]),
        ]
    ),
    ids=str,
)
def test_every_part_of_a_scheme_works_behind_it(scheme):
    result = wekaecoc.evaluate(table(1), scheme, test=table(2))
    assert result.accuracy > 0.62
    assert "Many labels: town" in " ".join(str(result).split())


@pytest.mark.slow
def test_so_do_curves_and_the_diagnosis():
    """They equal those of the same table without its names."""
    for command in (wekaecoc.curve, wekaecoc.diagnose):
        both = table(1), table(1).drop(columns="name")
        one, other = (command(frame, OVA, folds=2).to_frame() for frame in both)
        assert len(one) and one.equals(other)


@pytest.mark.parametrize("filters", sweep([None, "Remove -R 3"]))
def test_a_baseline_gets_the_same_encoding_as_its_twin(filters):
    weka = "MultiClassClassifier -W weka.classifiers.trees.J48"
    report = wekaecoc.compare(table(1), [weka, Scheme("ova", "weka-sum")], folds=2, filters=filters)
    assert report.to_frame("twins")[["agree", "rows"]].to_numpy().tolist() == [[240, 240]]


def test_the_cache_tells_encodings_apart(tmp_path):
    frame = table(1, columns=["town", "size"])
    folds, towns = np.arange(len(frame)) % 2, frame.town + (frame.index % 2).astype(str)
    for groups in (None, towns.to_numpy(), None):
        how = {"folds": folds, "groups": groups, "outputs": True}
        cached = wekaecoc.evaluate(frame, OVA, runner=Runner(cache=tmp_path), **how)
        assert np.array_equal(cached.outputs, wekaecoc.evaluate(frame, OVA, **how).outputs)
    assert cached.to_dict()["dichotomizers"]["cached"] == 6


def test_a_column_that_marks_groups_is_still_refused():
    frame = repeated(6).drop(columns="note")
    frame["size"] = np.random.default_rng(0).normal(size=len(frame))
    with pytest.raises(InputError, match="name marks groups"):
        wekaecoc.evaluate(frame[::2], OVA, test=frame[::-2])


def with_dates(frame, start):
    return frame.assign(day=pd.date_range(start, periods=len(frame)).strftime("%d/%m/%Y"))


def test_a_saved_model_predicts_new_names_and_later_dates_with_no_flag(cli):
    with_dates(table(1), "2020-01-01").to_csv("train.csv", index=False)
    with_dates(table(2), "2024-01-01").to_csv("new.csv", index=False)
    assert cli("train", "train.csv", "-c", "kind", "--code", "ova", "-o", "m.ecoc").status == 0
    predicted = cli("predict", "m.ecoc", "new.csv", "--json")
    tested = cli(
        *["evaluate", "train.csv", "-c", "kind", "--code", "ova", "-T", "new.csv", "--json"]
    )
    assert predicted.json["correct"] == tested.json["correct"] > 170
    assert predicted.messages == tested.messages == []
    shown = " ".join(cli("show", "m.ecoc").out.split())
    for line in ("Not used: name,", "Many labels: town,", "Text: note,", "Dates: day,", "--groups"):
        assert line in shown
    cli("export", "m.ecoc", "-o", "m.model").refused("WEKA cannot encode name, town")


@pytest.mark.parametrize(
    "scheme",
    sweep(
        [
            OVA,
            Scheme("ova", learner="IBk", views="oblique:2"),
            Scheme("ova", filters="Normalize"),
            Scheme("ova", filters=["unsupervised.instance.Resample", "Remove -R 4"]),
            Scheme("ova", learner=LogisticRegression()),
        ]
    ),
    ids=str,
)
def test_a_model_holds_no_rare_label_or_word(scheme, tmp_path):
    frame = table(1)
    frame.loc[:1, "town"] = "secrettown"
    model = wekaecoc.train(frame, scheme)
    model.save(tmp_path / "m.ecoc")
    with zipfile.ZipFile(tmp_path / "m.ecoc") as file:
        saved = b"".join(map(file.read, file.namelist()))
    for stored in (saved, pickle.dumps(model)):
        assert b"oakleaf" in stored
        assert b"secret" not in stored
        assert b"private" not in stored
    assert pickle.loads(pickle.dumps(model)).predict(frame).correct == model.predict(frame).correct


@pytest.mark.parametrize(
    "damage", [{"idf": [1.0]}, {"intercepts": [None] * 3}, {"kind": "x"}, {"attribute": "x"}]
)
def test_a_damaged_encoding_is_refused(damage, tmp_path):
    path = tmp_path / "m.ecoc"
    wekaecoc.train(table(1, columns=["town"]), OVA).save(path)
    with zipfile.ZipFile(path) as file:
        parts = {name: file.read(name) for name in file.namelist() if name != "checksums.json"}
    stored = json.loads(parts["encoding.json"])
    stored["columns"][0] |= damage
    path.write_bytes(archive.pack(parts | {"encoding.json": json.dumps(stored).encode()}))
    with pytest.raises(InputError, match="damaged"):
        wekaecoc.load_model(path)
