"""Flags and the experiment file's keys keep step with the arguments of Python."""

import inspect

import pytest

import wekaecoc
from wekaecoc.cli import options
from wekaecoc.comparison import experiment


def arguments(function):
    return set(inspect.signature(function).parameters)


def test_every_argument_has_its_flag():
    assert set(options.SCHEME) - {"preset", "choose", "choose_by"} == arguments(wekaecoc.Scheme)
    only_in_python = {"source", "y", "weights", "like", "unknown_classes"}
    assert set(options.READING) == arguments(wekaecoc.load) - only_in_python
    assert arguments(wekaecoc.compare) - {"schemes", "runner"} <= set(options.FLAGS)


def test_every_key_of_an_experiment_takes_some_value():
    for keys in (experiment._TOP, experiment._DATA, experiment._SCHEME):
        assert [key for key in keys if not experiment._toml_types(keys[key])] == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("runs = true", "runs in the top level must be of type int"),
        ('predictions = "p.csv"', "must be of type bool"),
        ('out = "here"', "unknown key 'out'"),
        ('scheme = [{ calibrate = "yes" }]', "must be of type bool"),
        ("scheme = [{ code = 3 }]", "must be of type str"),
    ],
)
def test_a_key_is_held_to_its_arguments_type(tmp_path, line, words):
    (tmp_path / "e.toml").write_text(f'data = ["zoo"]\n{line}')
    with pytest.raises(wekaecoc.InputError, match=words):
        wekaecoc.run_experiment(tmp_path / "e.toml")


def test_zero_is_a_value_like_any_other(cli):
    cli("evaluate", "zoo", "--max-columns", 0).refused("--max-columns")
    assert cli("evaluate", "zoo", "-x", 2, "-s", 0, "--json").json["settings"]["seed"] == 0
