"""Decodes ROWS noisy codewords of `ovo` with CLASSES, by a strategy or by plain NumPy."""

import sys

import numpy as np

import wekaecoc


def main() -> None:
    rows, classes, method = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    code = wekaecoc.make_code("ovo", classes, max_columns=classes**2)
    rng = np.random.default_rng(1)
    # Each class has a strength, and a column favours the stronger of its two, with some noise.
    strengths = rng.normal(size=(rows, classes))
    positive, negative = code.matrix.argmax(axis=0), code.matrix.argmin(axis=0)
    leads = strengths[:, positive] - strengths[:, negative]
    chances = 1 / (1 + np.exp(rng.normal(0, 0.3, leads.shape) - leads))
    if method == "numpy":
        decoded = (np.where(chances > 0.5, 1.0, -1.0) @ code.matrix.T).argmax(axis=1)
    else:
        decoded = wekaecoc.decode(chances, code, "hamming", strategy=method).classes
    print(decoded.tolist())


if __name__ == "__main__":
    main()
