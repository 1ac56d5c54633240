"""How results, codes, data and figures show in a notebook."""

import io
import pickle
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from scipy import sparse
from sklearn.metrics import confusion_matrix
from support import sweep

import wekaecoc
from wekaecoc import InputError, Scheme

LABELS = ["<b>a</b>", "$\\nosuch$", "c & d"]


@pytest.fixture(scope="module")
def data():
    X = np.random.default_rng(0).normal(size=(60, 2)) + np.arange(60)[:, None] % 3
    X[:4, 0] = np.nan
    frame = pd.DataFrame(X, columns=["<i>x", "$\\y$"])
    return wekaecoc.load(frame, np.resize(LABELS, 60), weights=np.resize([0.5, 2], 60))


@pytest.fixture(scope="module")
def result(data):
    scheme = Scheme("ovo", learner="NaiveBayes", reject="confidence:0.8")
    return wekaecoc.evaluate(data, scheme, folds=2)


def test_the_confusion_frame_has_true_classes_down_and_no_rejected_rows(result):
    rows, frame = result.to_frame().dropna(subset="predicted"), result.to_frame("confusion")
    expected = confusion_matrix(
        rows["actual"], rows["predicted"], labels=result.labels, sample_weight=rows["weight"]
    )
    assert result.rejected and (expected != expected.T).any()
    assert frame.to_numpy() == pytest.approx(expected)
    assert tuple(frame.index) == tuple(frame.columns) == result.labels
    with pytest.raises(InputError, match="predictions, confusion"):
        result.to_frame("matrix")


def test_an_evaluation_shows_tables_in_which_labels_stay_text(result):
    shown = result._repr_html_()
    assert shown.count("<table>") == 2 and "mathjax_ignore" in shown
    assert "&lt;b&gt;a&lt;/b&gt;</th>" in shown and "<b>" not in shown
    assert f">{round(result.accuracy, 4)}<" in shown


@pytest.mark.parametrize("what", sweep(["confusion", "code", "importance", "contributions"], 2))
def test_a_figure_can_be_edited_and_saved_with_its_users_text(what, data, result):
    if what in ("confusion", "code"):
        figure = result.plot() if what == "confusion" else result.code.plot(result.labels)
    else:
        report = wekaecoc.train(data).explain(data, 5 if what == "contributions" else None)
        figure = report.figures[0].plot()
    figure = pickle.loads(pickle.dumps(figure))
    figure.axes[0].set_title("edited")
    figure.savefig(saved := io.StringIO(), format="svg")
    assert "edited" in saved.getvalue() and "$\\" in saved.getvalue()


def test_rows_with_no_class_show_their_predictions_and_have_no_matrix(data):
    result = wekaecoc.train(data).predict(data.to_frame().iloc[:, :2])
    assert "Predicted Classes" in result._repr_html_()
    with pytest.raises(InputError, match="no row has a known class"):
        result.plot()


def test_iris_is_bundled_as_weka_has_it():
    assert wekaecoc.compare("iris", ["J48"]).findings[0].count("96.00") == 1


def cells_of(shown):
    return [re.findall(r">([^<]*)</td>", line) for line in shown.splitlines() if "</td>" in line]


def test_a_data_set_shows_its_size_kinds_missing_values_and_classes(data):
    shown = data._repr_html_()
    assert "60 rows, 2 attributes" in shown and "<i>" not in shown
    assert cells_of(shown)[:3] == [
        ["&lt;i&gt;x", "numeric", "4"],
        ["$\\y$", "numeric", "0"],
        ["&lt;b&gt;a&lt;/b&gt;", "20"],
    ]
    wide = wekaecoc.load(sparse.csr_array(np.eye(2, 500) * [[np.nan], [1]]), ["a", None])
    assert cells_of(wide._repr_html_())[0] == ["x1", "numeric", "1"]
    assert "and 460 more" in wide._repr_html_() and "no class: 1." in wide._repr_html_()


def test_a_code_prints_in_a_line_and_wants_a_label_for_each_class():
    code = wekaecoc.make_code("ovo", 4)
    assert repr(code) == "<Code ovo: 4 classes, 6 columns>"
    with pytest.raises(InputError, match="each of the code's 4 classes"):
        code.plot(["a"])


@pytest.mark.slow
def test_a_real_notebook_shows_tables_and_pictures(tmp_path):
    cells = {
        "import wekaecoc\n(iris := wekaecoc.load('iris'))": "text/html",
        "(result := wekaecoc.evaluate(iris))": "text/html",
        "result.to_frame('confusion')": "text/html",
        "result.plot()": "image/png",
        "result.code": "image/png",
        "(report := wekaecoc.train(iris).explain(iris, row=71))": "text/html",
        "report.figures[0]": "image/png",
    }
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    for cell, kind in zip(notebook.cells, cells.values(), strict=True):
        (output,) = cell.outputs
        assert kind in output.data, cell.source
