"""Release 3 pickled its built-in coders, decoders, strategies, rules, viewers and metrics."""

import pickle
from pathlib import Path

import wekaecoc

STORED = Path(__file__).parents[1] / "data" / "release-3" / "members.pickle"


def test_every_member_opens_as_the_built_in_one_of_its_spec():
    members = pickle.loads(STORED.read_bytes())
    assert len(members) == 66
    for family, spec, member in members:
        assert (member.family, str(member)) == (family, spec)
        assert type(member) is member.built_in[spec.partition(":")[0]]


def test_every_strategy_still_decodes():
    code = wekaecoc.make_code("ovo", 4)
    for family, _, member in pickle.loads(STORED.read_bytes()):
        if family == "strategy":
            decision = wekaecoc.decode((code.matrix + 1) / 2, code, strategy=member)
            assert decision.classes.tolist() == [0, 1, 2, 3]
