"""A user's decoder that slips gets the right answer or an error, and never a wrong number."""

from pathlib import Path

import numpy as np
import pytest

from wekaecoc import Decoder, InputError, Scheme, decode, evaluate, make_code

CODE = make_code("ternary:3", 5)
OUTPUTS = np.random.default_rng(0).random((60, CODE.columns))
STRATEGIES = ["full", "quick", "batch"]


class Mean(Decoder):
    def cost(self, cell, p):
        return 1 - cell * (2 * p - 1)

    def finish(self, totals, sizes):
        return totals / (sizes + 1)


class CostInPlace(Mean):
    def cost(self, cell, p):
        p *= 2
        p -= 1
        return 1 - cell * p


class FinishInPlace(Mean):
    def finish(self, totals, sizes):
        sizes += 1
        totals /= sizes
        return totals


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("careless", [CostInPlace, FinishInPlace])
def test_it_may_change_what_it_is_given(careless, strategy):
    ours, wanted = (decode(OUTPUTS, CODE, one(), strategy=strategy) for one in (careless, Mean))
    assert (ours.classes == wanted.classes).all()
    assert (ours.evaluations == wanted.evaluations).all()


def test_weights_may_change_what_they_are_given():
    class Spoiling(Mean):
        def weights(self, code, training):
            return np.abs(code.matrix, out=code.matrix)

    class Careful(Mean):
        def weights(self, code, training):
            return np.abs(code.matrix)

    ours, wanted = (decode(OUTPUTS, make_code("ternary:3", 5), d()) for d in (Spoiling, Careful))
    assert (ours.classes == wanted.classes).all()


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ({"cost": lambda self, cell, p: -cell * (p - p.mean())}, "by its own probability alone"),
        ({"cost": lambda self, cell, p: max(0, 1 - cell * p)}, "failed on an array.*truth value"),
        ({"finish": lambda self, totals, sizes: np.exp(-totals)}, "least distance wins"),
        ({"finish": lambda self, t, sizes: t / t.sum(axis=1, keepdims=True)}, "own total alone"),
        ({"weights": lambda self, code, training: np.ones(code.columns)}, "5 by 30"),
    ],
)
def test_one_that_breaks_its_contract_is_refused(method, words):
    with pytest.raises(InputError, match=f"decoder 'Broken'.*{words}"):
        decode(OUTPUTS, CODE, type("Broken", (Mean,), method)())


def test_one_that_never_stops_early_may_have_any_finish():
    class Farthest(Mean):
        stops_early = False

        def finish(self, totals, sizes):
            return -totals

    farthest = ((2 * OUTPUTS - 1) @ CODE.matrix.T).argmin(axis=1)
    assert (decode(OUTPUTS, CODE, Farthest()).classes == farthest).all()


def test_rows_in_which_no_class_has_a_share_are_unclassified():
    class Weakest(Decoder):
        def class_shares(self, code, p, X):
            return (0.5 + code.matrix * (p[:, None] - 0.5)).min(axis=2)

    result = evaluate("glass", Scheme("ova", Weakest()), folds=2)
    assert result.rejected == result.to_frame()["rejected_by"].tolist().count("learner") > 0


def test_slips_in_naming_one_are_explained(monkeypatch):
    monkeypatch.setattr(Decoder, "members", dict(Decoder.members))
    with pytest.raises(InputError, match=r"not its class, as in Mean\(\)"):
        Scheme("ovo", Mean)
    type("Power", (Mean,), {"name": "power", "gamma": 2})
    with pytest.raises(InputError, match="write power, or make its class a dataclass"):
        Scheme("ovo", "power:3")


def test_an_error_in_an_imported_file_names_its_line(cli, monkeypatch):
    monkeypatch.setattr(Decoder, "members", dict(Decoder.members))
    Path("faulty_decoder.py").write_text(
        "import wekaecoc\n"
        "class Faulty(wekaecoc.Decoder):\n"
        "    name = 'faulty'\n"
        "    def class_shares(self, code, p, X):\n"
        "        return self.absent\n"
    )
    ran = cli("evaluate", "zoo", "-x", 2, "--import", "faulty_decoder.py", "--decoder", "faulty")
    ran.refused("faulty_decoder.py, line 5: AttributeError", status=1)
