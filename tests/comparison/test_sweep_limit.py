"""A sweep that could never end is refused at once."""

import itertools

import pytest

from wekaecoc import InputError, Scheme, compare


@pytest.mark.parametrize(
    "over",
    [{"n": range(10**12)}, {"n": itertools.count(), "m": [1]}, {"n": range(40), "m": range(26)}],
)
def test_more_than_a_thousand_points_are_refused(over):
    with pytest.raises(InputError, match="more than 1,000 combinations"):
        compare("zoo", [Scheme("random:{n}", learner="J48 -M {m}")], over=over)
