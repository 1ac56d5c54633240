"""A choice among the schemes of a comparison, in Python, in flags and in an experiment file."""

import json

import pytest

import wekaecoc
from wekaecoc import Choice, InputError, Scheme
from wekaecoc.cli.options import flags_in, scheme_of
from wekaecoc.comparison.experiment import read_experiment

EXPERIMENT = """
data = ["zoo"]

[[scheme]]
name = "either"
decoder = "linear-loss"
filters = "Remove -R 1"
choose_by = "kappa"
choose = [{ code = "ovo" }, { decoder = "laplacian", learner = "IBk", filters = "Remove -R 2" }]
"""
EITHER = Choice(
    [
        Scheme("ovo", "linear-loss", filters="Remove -R 1"),
        Scheme(None, "laplacian", learner="IBk", filters=["Remove -R 1", "Remove -R 2"]),
    ],
    "kappa",
)


def described(choice):
    return [str(scheme) for scheme in choice.schemes], choice.metric, choice.folds


def test_a_comparison_gives_the_folds_of_evaluate_and_counts_the_winners():
    choice = Choice([Scheme("ovo"), Scheme("ova", "linear-loss")])
    report = wekaecoc.compare("glass", ["J48", choice], folds=3, runs=2, filters="Remove -R 1")
    filtered = Choice([Scheme(s.code, s.decoder, filters="Remove -R 1") for s in choice.schemes])
    runs = [wekaecoc.evaluate("glass", filtered, folds=3, seed=seed) for seed in (1, 2)]
    winners = [name for result in runs for name in result.to_dict()["chosen"]]
    counts = report.to_frame("chosen").set_index("candidate")["chosen"].to_dict()
    assert counts == {str(scheme): winners.count(str(scheme)) for scheme in filtered.schemes}
    folds = report.to_frame("folds").query("Key_Scheme == 'choice of 2'")
    right = folds["Percent_correct"] @ folds["Number_of_testing_instances"] / 100
    assert right == pytest.approx(sum(result.correct for result in runs))
    assert report.settings["schemes"]["choice of 2"]["choose"][0]["code"] == "ovo"


def test_an_experiment_file_and_flags_say_the_same(tmp_path):
    (tmp_path / "it.toml").write_text(EXPERIMENT)
    assert described(read_experiment(tmp_path / "it.toml")["schemes"]["either"]) == described(
        EITHER
    )
    text = (
        "--decoder linear-loss --filter 'Remove -R 1' --choose-by kappa --choose '--code ovo' "
        "--choose \"--decoder laplacian -W IBk --filter 'Remove -R 2'\""
    )
    assert described(scheme_of(flags_in(text, "--scheme"))) == described(EITHER)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('choose_by = "kappa"', "a choice needs schemes"),
        ('choose = ["ovo"]', "choose must be a table"),
        ('choose = [{ weka = "J48" }]', "unknown key 'weka' in choose"),
    ],
)
def test_a_faulty_choice_in_a_file_is_refused(tmp_path, keys, message):
    (tmp_path / "it.toml").write_text(f'data = ["zoo"]\n[[scheme]]\n{keys}\n')
    with pytest.raises(InputError, match=message):
        wekaecoc.run_experiment(tmp_path / "it.toml")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--choose-by", "kappa"], "give each with --choose"),
        (["--choose", "ovo"], "cannot read ovo in --choose"),
        (["--choose", "--choose '--code ovo'"], "cannot read --choose in --choose"),
        (["--choose", "--code"], "cannot read --code in --choose"),
    ],
)
def test_faulty_flags_are_refused(cli, flags, message):
    cli("evaluate", "zoo", *flags).refused(message)


def test_the_commands_choose(cli, tmp_path):
    flags = ["zoo", "--code", "ovo", "--choose", "-W ZeroR", "--choose", "-- -U"]
    result = json.loads(cli("evaluate", *flags, "-x", "2", "--json").out)
    assert result["chosen"] == ["ovo likelihood J48 -U"] * 2
    assert "J48 -U" in cli("train", *flags, "-o", str(tmp_path / "model")).out


def test_a_sweep_fills_the_blanks_of_a_choice():
    choice = Choice([Scheme("random:{n}", "{how}"), Scheme("ova", learner="ZeroR")])
    over = {"n": [8, 12], "how": ["laplacian"]}
    chosen = wekaecoc.compare("zoo", [choice], folds=2, over=over).to_frame("chosen")
    winners = chosen.query("chosen == 2")
    assert winners["candidate"].tolist() == ["random:8 laplacian", "random:12 laplacian"]
    assert winners["n"].tolist() == [8, 12]
