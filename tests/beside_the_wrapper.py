"""Uses wekaecoc and python-weka-wrapper3 in one process. The argument says who starts the JVM."""

import sys

import jpype
import numpy as np
from weka.classifiers import Classifier
from weka.core import jvm
from weka.core.converters import Loader
from weka.filters import Filter

import wekaecoc
from wekaecoc.decoding.outputs import every_output
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.reading.files import bundled

if sys.argv[1] == "jpype":
    jpype.startJVM()
    glass, j48, verdict = wekaecoc.load("glass"), "J48", "same"
else:
    if sys.argv[1] == "wekaecoc":
        wekaecoc.about()
    else:
        jvm.start(logging_level=40)
    rows = Loader("weka.core.converters.ArffLoader").load_file(str(bundled()["glass"]))
    rows.class_is_last()
    glass, j48 = wekaecoc.load(rows), Classifier("weka.classifiers.trees.J48")
    code = wekaecoc.make_code("exhaustive", 7)
    model = wekaecoc.train(glass, wekaecoc.Scheme(code, learner=j48))
    outputs = model._ensemble.outputs(WekaRows.whole(glass), 1)
    ours, verdict = every_output(outputs, np.arange(len(glass)), code.columns), "same"
    for column in (0, 21, 50):
        positive = ",".join(map(str, np.flatnonzero(code.matrix[:, column] > 0) + 1))
        indicator = Filter(
            "weka.filters.unsupervised.attribute.MakeIndicator", options=["-N", "-V", positive]
        )
        indicator.inputformat(rows)
        binary, tree = indicator.filter(rows), Classifier("weka.classifiers.trees.J48")
        tree.build_classifier(binary)
        if (ours[:, column] != [tree.distribution_for_instance(row) for row in binary]).any():
            verdict = "different"

print(verdict, wekaecoc.evaluate(glass, wekaecoc.Scheme.preset("quickecoc", learner=j48)).correct)
boosted = wekaecoc.train(glass, wekaecoc.Scheme("ova", learner="ModestAdaBoost -I 5"))
print("boosted" if boosted.predict(glass).accuracy > 0.6 else "poor")
