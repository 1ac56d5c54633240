"""Where training had one text and a class, a file of one text a line is read as that."""

import pandas as pd
import pytest
from support import saved

from wekaecoc import DataWarning, InputError, load
from wekaecoc.data.editing import without_rows

pytestmark = pytest.mark.filterwarnings("error::wekaecoc.DataWarning")

TRAIN = pd.DataFrame({"text": ["wake me", "text mom"], "intent": ["timer", "text"]})


@pytest.fixture
def read(tmp_path):
    def texts_and_classes(content, like=None, **options):
        like = without_rows(load(TRAIN, string="text"), "model") if like is None else like
        frame = load(saved(tmp_path, content, "new.csv"), like=like, **options).to_frame()
        return frame["text"].fillna("").tolist(), frame["intent"].dropna().tolist()

    return texts_and_classes


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "texts",
    [
        ["set a timer for five minutes"],
        ["flip a coin", "thank you", "what is the time"],
        ["hello", "text dad", "thank you", "flip coin"],
        ["hi, there", 'say "good day"', "two\nlines", "'tis five; go", "it's 007"],
        ["", "one", "", "and two"],
    ],
    ids=lambda texts: texts[0],
)
def test_a_column_of_texts_as_pandas_writes_it(read, texts, header):
    content = pd.DataFrame({"text": texts}).to_csv(index=False, header=header)
    assert read(content, no_header=not header) == (texts, [])


def test_a_comma_needs_no_quotes(read):
    texts = ["hi, there", "yes, please"]
    assert read("\n".join(["text", *texts])) == (texts, [])
    texts += ["no", "thank you"]
    assert read("\n".join(texts), no_header=True) == (texts, [])


def test_a_last_word_that_is_a_class_stays_in_the_text(read):
    with pytest.warns(DataWarning, match=r"end in a class.*separator="):
        assert read("set timer\n", no_header=True) == (["set timer"], [])
    assert read("set timer\n", no_header=True, separator="space") == (["set"], ["timer"])


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("separator", ",;\t ")
def test_a_class_beside_the_text_is_still_found(read, separator, header):
    content = TRAIN.to_csv(index=False, sep=separator, header=header)
    assert read(content, no_header=not header) == (["wake me", "text mom"], ["timer", "text"])


def test_spaces_part_the_cells_where_they_did_in_training(read, tmp_path):
    like = load(saved(tmp_path, "text intent\nwake timer\nmom text\n", "t.txt"), string="text")
    assert read("set timer\n", like, no_header=True) == (["set"], ["timer"])


def test_a_first_text_is_never_lost_as_the_header(read):
    with pytest.raises(InputError, match=r"not the header, text;.*no_header=True"):
        read("flip a coin\nthank you\n")


def test_a_single_column_is_nothing_to_train_on(tmp_path):
    with pytest.raises(InputError, match=r"nothing to learn from.*another separator=.*predict"):
        load(saved(tmp_path, "text\nflip a coin\n", "new.csv"), separator=",")


def test_texts_that_training_read_as_labels():
    data = load(pd.DataFrame({"text": [f"wake me at {n}" for n in range(10)] * 2, "y": "a"}))
    with pytest.raises(InputError, match="free text, train with string='text'"):
        load(TRAIN[["text"]], like=data)


@pytest.mark.parametrize("holder", [list, tuple, pd.Series, lambda texts: pd.Series(texts).values])
@pytest.mark.parametrize("texts", [["wake me", "call mom"], ["007", "1.50"]])
def test_texts_in_memory_need_no_frame(holder, texts):
    data = load(holder(texts), like=load(TRAIN, string="text"))
    assert data.to_frame()["text"].tolist() == texts
