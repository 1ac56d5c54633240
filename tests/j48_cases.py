"""Data and options that bring out J48's corner cases."""

import numpy as np
import pandas as pd

OPTIONS = ["", "-U", "-S", "-A", "-C 0.05", "-C 0.5 -M 1", "-M 1 -U -O", "-M 7", "-M 30", "-J -M 1"]
OPTIONS += ["-J -O -A", "-doNotMakeSplitPointActualValue -M 1"]


def awkward_frame(rng):
    n = int(rng.choice([2, 3, 5, 9, 20, 41, 120, 640]))
    y = rng.integers(rng.choice([1, 2, 5, 5]), size=n)
    signal = y + rng.integers(3, size=n)
    many = max(2, int(n * rng.choice([0.1, 0.3, 1])))
    columns = {
        "tied": signal % 3,
        "repeated": signal % 3,
        "mirrored": -(signal % 3),
        "constant": np.ones(n),
        "close": signal * rng.choice([0.4e-5, 1e-5, 1.1e-5]),
        "huge": (signal - 3) * rng.choice([1e17, 1e300, 2e307]),
        "adjacent": 2.0**53 + 2 * (y + rng.integers(2, size=n)),
        "zeros": np.where(signal % 2, rng.choice([0.0, -0.0], n), rng.choice([-1, 1, 1, 1], n)),
        "smooth": rng.normal(y, 2),
        "rounded": rng.normal(y % 2, 1).round(1),
        "few": pd.Categorical(signal % 4, range(5)),
        "many": pd.Categorical((y + 5 * rng.integers(many, size=n)) % many, range(many)),
    }
    names = rng.permutation(list(columns))[: rng.integers(1, 8)]
    return pd.DataFrame({name: columns[name] for name in names}), pd.Categorical(y, range(5))


def labels_in(frame):
    """Its columns of labels, which J48 gets unencoded only if they are named."""
    return list(frame.select_dtypes("category"))
