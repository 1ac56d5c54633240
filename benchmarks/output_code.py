"""Prints the accuracy of scikit-learn's OutputCodeClassifier on an ARFF file, at a code length."""

import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.multiclass import OutputCodeClassifier
from sklearn.tree import DecisionTreeClassifier

import arff

with Path(sys.argv[1]).open(encoding="utf-8") as file:
    table = np.array(arff.load(file, encode_nominal=True)["data"])
X, y = table[:, :-1], table[:, -1].astype(int)
size = (int(sys.argv[2]) + 0.5) / len(set(y))  # It rounds the length down.
tree = DecisionTreeClassifier(random_state=1)
model = OutputCodeClassifier(tree, code_size=size, random_state=1, n_jobs=-1)
folds = StratifiedKFold(10, shuffle=True, random_state=1)
print((cross_val_predict(model, X, y, cv=folds) == y).mean())
