import json

import numpy as np
import pytest
from scipy import stats
from support import DATA

from wekaecoc.comparison import significance as ranks
from wekaecoc.comparison.significance import corrected_p, holm, paired_differences, wilcoxon_p

CASES = json.loads((DATA / "rank_tests.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{len(case['scores'])} sets")
def test_the_statistics_are_those_of_other_packages(case):
    scores = np.array(case["scores"])
    ranked = np.array([ranks.rank(row) for row in scores])
    assert (ranked % 1 == 0.5).any()
    means = ranked.mean(axis=0)
    assert means == pytest.approx(case["mean_ranks"])
    assert ranks.friedman(ranked)[2:4] == pytest.approx((case["f"], case["p"]))
    p = np.array([wilcoxon_p(paired_differences(s, scores[:, 0])) for s in scores.T[1:]])
    if len(scores) <= 13:  # Beyond, the other package gives the normal approximation.
        assert p == pytest.approx(case["wilcoxon"])
    assert holm(np.array(case["wilcoxon"])) == pytest.approx(case["holm"])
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


@pytest.mark.parametrize("draws", [0, 9, 10, 60, 5000])
def test_draws_add_no_evidence(draws):
    assert wilcoxon_p(np.array([1.0] * 4 + [0.0] * draws)) == 0.125


@pytest.mark.parametrize("seed", range(8))
def test_wilcoxons_p_is_the_share_of_all_choices_of_signs(seed):
    differences = np.random.default_rng(seed).integers(-2, 5, 16).astype(float)
    nonzero = differences[differences != 0]
    sizes, n = stats.rankdata(abs(nonzero)), len(nonzero)
    signs = 2 * (np.arange(2**n)[:, None] >> np.arange(n) & 1) - 1
    share = np.mean(abs(signs @ sizes) >= abs(np.sign(nonzero) @ sizes))
    assert wilcoxon_p(differences) == wilcoxon_p(-differences) == pytest.approx(share)


@pytest.mark.parametrize(("wins", "losses"), [(14, 6), (20, 20), (70, 50), (400, 0)])
def test_with_equal_differences_it_is_the_sign_test(wins, losses):
    p = wilcoxon_p(np.array([1.0] * wins + [-1.0] * losses))
    assert p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-9, abs=0)


def test_wilcoxons_p_for_very_many_sets():
    differences = np.random.default_rng(0).normal(0.05, 1, 1200)
    exact = stats.wilcoxon(differences[:60], method="exact").pvalue
    assert wilcoxon_p(differences[:60]) == pytest.approx(exact)
    assert wilcoxon_p(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_four_wins_and_ten_draws_part_no_schemes():
    scores = np.array([[1.0, 0]] * 4 + [[0, 0]] * 10)
    ranking = ranks.Ranking.of(list("abcdefghijklmn"), ["new", "old"], scores, 0.05)
    assert (ranking.against("old")["new"].holm_p, ranking.least_difference) == (0.125, np.inf)


def test_sets_on_which_all_schemes_draw_do_not_hide_a_unanimous_order():
    assert ranks.friedman(np.array([[2.0, 2, 2]] * 11 + [[1, 2.5, 2.5]] * 3)).p == pytest.approx(
        1 / 9
    )
