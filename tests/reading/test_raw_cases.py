"""Test rows are matched to training as a person would expect."""

import csv

import numpy as np
import pandas as pd
import pytest
from support import DATA, sweep

from wekaecoc import InputError, load, load_model

RAW = DATA / "raw"
with (RAW / "CASES.tsv").open() as file:
    CASES = [tuple(row) for row in csv.reader(file, delimiter="\t")][1:]


@pytest.mark.parametrize(("arguments", "status", "twin", "named"), sweep(CASES[::-1], quick=7))
def test_a_raw_table_gives_the_result_of_its_clean_twin(cli, arguments, status, twin, named):
    def run(words):
        words = [RAW / word if (RAW / word).is_file() else word for word in words.split()]
        return cli("evaluate", *words, "--code", "ovo", "--json")

    if status == "2":
        run(arguments).refused(named)
    else:
        assert run(arguments).json["confusion"] == run(twin).json["confusion"]


def test_another_case_matches_only_where_one_could_be_meant():
    like = load(pd.DataFrame({"ab": ["Aa", "aa", "b"], "AB": 1.0, "c": 2.0}), ["x", "y", "x"])
    rows = load(pd.DataFrame({"C": 7.0, "ab": ["B", "aa"], "AB": 5.0, "CLASS": "Y"}), like=like)
    assert rows.X.tolist() == [[2, 5, 7], [1, 5, 7]] and rows.true_classes.tolist() == [1, 1]
    with pytest.raises(InputError, match="'AA' does not fit ab"):
        load({"ab": "AA", "AB": 1, "c": 1}, like=like)
    with pytest.raises(InputError, match="lacks the attribute ab"):
        load({"Ab": "b", "c": 1}, like=like)
    with pytest.raises(InputError, match="lacks the attribute c"):
        load(pd.DataFrame([["b", 1, 2, 3]], columns=["ab", "AB", "C", "C"]), like=like)


def test_a_column_that_is_passed_over_gets_a_note():
    rows = load(RAW / "extra_column.csv", like=load(RAW / "clean.csv"))
    assert rows.origin.notes[0].endswith("passed over what training did not use: request")


def test_an_empty_feature_passes_in_a_few_rows_or_if_training_lacked_it():
    train, lost = pd.read_csv(RAW / "clean.csv"), pd.read_csv(RAW / "lost_column.csv")
    assert len(load(lost[:9], like=load(train))) == 9
    with pytest.raises(InputError, match="no value at all in height"):
        load(lost[:10], like=load(train))
    train.loc[0, "height"] = np.nan
    assert len(load(lost, like=load(train))) == 30


def test_an_earlier_model_still_tells_cases_apart():
    like = load_model(DATA / "release-3" / "table.ecoc").header
    row = {"seen": "2024-01-28", "wet": "True", "soil": "clay", "height": 1, "girth": 2}
    with pytest.warns(UserWarning, match="1 value that training never saw, in wet"):
        assert np.isnan(load(row, like=like, unseen="missing").X[0, 1])
