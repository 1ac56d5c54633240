import json

import numpy as np
import pytest
from support import DATA

from wekaecoc.comparison import ranks
from wekaecoc.comparison.significance import corrected_p, holm, paired_differences, wilcoxon_p

CASES = json.loads((DATA / "rank_tests.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{len(case['scores'])} sets")
def test_the_statistics_are_those_of_other_packages(case):
    scores = np.array(case["scores"])
    ranked = np.array([ranks.rank(row) for row in scores])
    assert (ranked % 1 == 0.5).any()
    means = ranked.mean(axis=0)
    assert means == pytest.approx(case["mean_ranks"])
    assert ranks.friedman(ranked)[2:] == pytest.approx((case["f"], case["p"]))
    p = np.array([wilcoxon_p(paired_differences(s, scores[:, 0])) for s in scores.T[1:]])
    assert p == pytest.approx(case["wilcoxon"])
    assert holm(p) == pytest.approx(case["holm"])
    critical = ranks.critical_difference(*scores.shape, 0.05)
    assert critical == pytest.approx(case["critical_difference"], rel=1e-3)
    assert ((abs(means - means[:, None]) >= critical) == (np.array(case["nemenyi"]) <= 0.05)).all()


def test_rounding_breaks_no_tie_and_a_missing_score_is_last():
    assert ranks.rank(np.array([0.1 + 0.2, np.nan, 0.3, -5, np.nan])).tolist() == [
        1.5,
        4.5,
        1.5,
        3,
        4.5,
    ]
    twins = np.linspace(0.1, 0.9, 10)
    assert corrected_p(paired_differences(twins + 1e-13, twins), 1 / 9) == 1
    assert corrected_p(paired_differences(twins * 2e-13, twins * 1e-13), 1 / 9) < 0.05


def test_two_sets_that_agree_are_not_proof():
    assert ranks.friedman(np.array([[1.0, 2, 3]] * 2)).p == pytest.approx(1 / 6)
    assert ranks.friedman(np.array([[1.5, 1.5, 3]] * 3)).p == pytest.approx(1 / 9)
    assert ranks.friedman(np.full((5, 3), 2.0)).p == 1


@pytest.mark.parametrize("schemes", [2, 3, 7, 12])
def test_the_fewest_sets_that_can_show_a_difference(schemes):
    n = ranks.sets_for_nemenyi(schemes, 0.05)
    enough, too_few = (ranks.critical_difference(sets, schemes, 0.05) for sets in (n, n - 1))
    assert enough <= schemes - 1 < too_few
    n = ranks.sets_for_wilcoxon(schemes - 1, 0.05)
    enough, too_few = (wilcoxon_p(np.arange(1.0, sets + 1)) * (schemes - 1) for sets in (n, n - 1))
    assert enough <= 0.05 < too_few


def test_what_cannot_be_tested_is_not_counted():
    assert holm(np.array([0.02, np.nan, 0.01])) == pytest.approx([0.02, np.nan, 0.02], nan_ok=True)
    assert np.isnan([corrected_p(np.array([3.0]), 0.5), wilcoxon_p(np.array([]))]).all()
