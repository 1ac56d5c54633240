"""J48 -R, whose options are sound though it fails as it trains."""

import pytest
from support import CLEAN, weka_classifier, weka_reads

from wekaecoc import InputError, LearnerError, Scheme, evaluate


def test_a_column_with_too_few_rows_is_named():
    with pytest.raises(LearnerError, match=r"J48 failed on fold 1, column \d+: .*more folds than"):
        evaluate("ecoli", Scheme("ovo", learner="J48 -R -N 500"))


def test_where_weka_itself_fails_the_message_gives_the_column_and_the_way_out():
    j48 = weka_classifier("weka.classifiers.trees.J48", "-R")
    with pytest.raises(Exception, match="Model selection method not implemented"):
        j48.buildClassifier(weka_reads(CLEAN.read_text()))
    with pytest.raises(LearnerError, match=r"J48 failed on fold 1, column 1: .*leave -R out"):
        evaluate("ecoli", Scheme("ovo", learner="J48 -R"))


@pytest.mark.parametrize("options", ["-R -U", "-R -N 1", "-R -C 0.1"])
def test_options_that_are_wrong_are_still_refused(options):
    with pytest.raises(InputError, match="J48 refuses its options"):
        evaluate(CLEAN, Scheme(learner=f"J48 {options}"))
