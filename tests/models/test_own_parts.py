"""A saved model decides as it did with its user's own classes, or says that it cannot."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from wekaecoc import Decoder, InputError, Rule, Scheme, load_model, train


@pytest.fixture(autouse=True)
def own_names(monkeypatch):
    for family in (Decoder, Rule):
        monkeypatch.setattr(family, "members", dict(family.members))


def define_power(default=2.0, offset=0.0):
    @dataclass(frozen=True)
    class Power(Decoder):
        name = "power"
        gamma: float = default

        def cost(self, cell, p):
            return abs(cell * (cell - (2 * p - 1) + offset)) ** self.gamma


def reloaded(folder, **scheme):
    """A model from its file, which was then saved again, and its answers before all that."""
    model = train("zoo", Scheme("ovo", learner="NaiveBayes", **scheme))
    model.save(folder / "first")
    load_model(folder / "first").save(folder / "second")
    return load_model(folder / "second"), answers(model)


def answers(model, **changes):
    result = model.predict("zoo", probabilities=True, **changes)
    return result.predicted, result.probabilities.tolist()


def test_a_changed_default_does_not_reach_a_saved_model(tmp_path):
    define_power()
    model, before = reloaded(tmp_path, decoder="power")
    define_power(default=0.1)
    assert answers(model) == answers(pickle.loads(pickle.dumps(model))) == before


def test_an_edited_decoder_is_refused_and_what_was_fitted_for_it_does_not_carry_over(tmp_path):
    define_power()
    model, before = reloaded(tmp_path, decoder="power", calibrate=True, reject="cost:0.3")
    assert answers(model, decoder="power") == before
    define_power(offset=0.1)
    with pytest.raises(InputError, match="its class has been edited"):
        answers(model)
    with pytest.raises(InputError, match="was fitted for the model's own decoder"):
        answers(model, decoder="power")
    other = model.predict("zoo", decoder="power", reject="none")
    assert "power is not calibrated" in str(other) and not other.settings["calibrate"]


def test_a_file_keeps_what_named_classes_learned(tmp_path):
    class Trusting(Decoder):
        name = "trusting"

        def fit(self, training, code):
            self.trust = np.abs(training.held_out(code) - 0.5).mean(axis=0)
            self.most, self.limits = self.trust.max(), {"floor": (0.0, None)}

        def weights(self, code, training):
            return np.tile(self.trust / self.most + self.limits["floor"][0], (code.class_count, 1))

        def cost(self, cell, p):
            return -cell * p

    class Median(Rule):
        name = "median"

        def fit(self, held_out):
            self.least = np.median(held_out[0].decoded.probabilities.max(axis=1))
            return self

        def rejects(self, decoded):
            return decoded.probabilities.max(axis=1) < self.least

    model, before = reloaded(tmp_path, decoder="trusting", reject="median")
    assert None in before[0]
    assert answers(model) == answers(model, decoder="trusting") == before
