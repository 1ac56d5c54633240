"""Every spec reads back as itself."""

import dataclasses
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import spawn

import wekaecoc
from wekaecoc import Coder, Decoder, InputError
from wekaecoc.decoding import Strategy
from wekaecoc.prediction.reject import Rule


@dataclasses.dataclass(frozen=True)
class Mine(Decoder):
    margin: float = 1
    power: float = 1
    rounds: int | None = 3
    word: str = "a"
    strict: bool = False
    scale: float | None = dataclasses.field(default=None, kw_only=True)


NUMBERS = st.floats(allow_nan=False) | st.floats(0, 1) | st.floats(0, 1, width=32).map(np.float32)
VALUES = {
    float: NUMBERS,
    float | None: NUMBERS | st.none(),
    int: st.integers(1, 40) | st.sampled_from([7, 15, 31]),
    int | None: st.integers(1, 12) | st.none(),
    str: st.text('ab,= :"\\é\n', max_size=4) | st.just("None"),
    bool: st.booleans(),
}
MEMBERS = [m for family in (Coder, Decoder, Strategy, Rule) for m in family.built_in.values()]
MEMBERS = [m for m in [*MEMBERS, Mine] if dataclasses.is_dataclass(m) and m.name != "file"]


@given(st.data())
def test_a_spec_reads_back_as_itself(data):
    member = data.draw(st.sampled_from(MEMBERS) | st.just(Mine))
    values = {
        field.name: data.draw(VALUES[field.type])
        for field in dataclasses.fields(member)
        if field.default is dataclasses.MISSING or data.draw(st.booleans())
    }
    try:
        made = member(**values)
    except InputError:
        assume(False)
    assert member.from_spec(str(made)) == made


def test_an_argument_after_a_default_is_named():
    assert str(Mine(power=0.1)) == "Mine:power=0.1"
    assert str(Mine(2, 0.1)) == "Mine:2,0.1"


@pytest.mark.slow
def test_a_decoder_that_needs_java_is_found_whatever_was_imported():
    program = "import wekaecoc as w; print(w.decode([[.9, .9, .1]], w.make_code('ovo', 3),"
    assert spawn(sys.executable, "-c", program + "'weka-coupling').classes)").stdout == "[1]\n"


def test_a_users_class_replaces_any_built_in_one_whichever_came_first(monkeypatch):
    monkeypatch.setattr(Decoder, "members", dict(Decoder.all_members()))
    monkeypatch.setattr(Decoder, "built_in", dict(Decoder.built_in))
    for name in ("hamming", "weka-coupling"):
        theirs, mine = Decoder.built_in[name], type("Mine", (Decoder,), {"name": name})
        assert type(Decoder.parse(name)) is mine
        assert type(Decoder.parse_built_in(name)) is theirs
    mine = type("Mine", (Decoder,), {"name": "later"})
    type("Later", (Decoder,), {"name": "later", "__module__": "wekaecoc.decoding"})
    assert type(Decoder.parse("later")) is mine


def test_a_saved_model_keeps_its_built_in_decoder_and_rule(monkeypatch, tmp_path):
    model = wekaecoc.train("zoo", wekaecoc.Scheme("ova", "hamming", reject="external:1"))
    model.save(tmp_path / "m")
    for family, name in ((Decoder, "hamming"), (Rule, "external")):
        monkeypatch.setattr(family, "members", dict(family.all_members()))
        type("Mine", (family,), {"name": name})
    loaded = wekaecoc.load_model(tmp_path / "m").predict("zoo").decision
    assert loaded.classes.tolist() == model.predict("zoo").decision.classes.tolist()
