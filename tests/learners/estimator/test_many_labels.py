"""Labels that are declared, but that no row has, cost little."""

import sys

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from support import saved, spawn

from wekaecoc import InputError, Scheme, load, make_code
from wekaecoc.training.plan import Plan

CAPPED = """
import resource, sys, wekaecoc
from sklearn.tree import DecisionTreeClassifier
data = wekaecoc.load(sys.argv[1])
scheme = wekaecoc.Scheme("ova", "hamming", learner=DecisionTreeClassifier())
wekaecoc.evaluate("zoo", scheme, folds=2)
status = dict(line.split(":") for line in open("/proc/self/status"))
cap = int(status["VmData"].split()[0]) * 1024 + 2**29
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
print(wekaecoc.evaluate(data, scheme, folds=2).accuracy)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory in Linux's way")
@pytest.mark.parametrize("row", ["s{0},c{1}", "{{0 s{0},1 c{1}}}"], ids=["dense", "sparse"])
def test_an_attribute_of_20000_labels_fits_in_half_a_gigabyte(tmp_path, row):
    sites = ",".join(f"s{number}" for number in range(20_000))
    lines = ["@relation r", f"@attribute site {{{sites}}}", "@attribute y {c0,c1,c2}", "@data"]
    lines += [row.format(number % 3 * 9000, number % 3) for number in range(60)]
    ran = spawn(sys.executable, "-c", CAPPED, saved(tmp_path, "\n".join(lines)))
    assert ran.stdout == "1.0\n", ran.stderr


@pytest.mark.slow
def test_20000_declared_classes_get_a_short_code_and_a_square_one_is_refused():
    data = load(np.eye(3), [0, 1, 2], labels=range(20_000))
    assert Plan.of(Scheme(learner=GaussianNB()), data, 1).code.columns < 1000
    with pytest.raises(InputError, match=r"100,000,000 cells.*drop_empty_classes"):
        make_code("ova", 20_000)
