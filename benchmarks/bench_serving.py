"""Serving the preset `accurate` on satimage, beside a forest and LightGBM, all on one thread.

Each is trained on every other row, and predicts the rest.
"""

import pickle
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier

import wekaecoc
from benchmarks.data import Files
from benchmarks.measure import thrice
from wekaecoc.reporting.table import Cell, Column, Table

_OPEN = {
    ".ecoc": "import wekaecoc; wekaecoc.load_model(path).predict(row).predicted",
    ".onnx": "import onnxruntime; onnxruntime.InferenceSession(path).run(None, {'X': row})",
    ".pickle": "import pickle; pickle.load(open(path, 'rb')).predict(row)",
}


def _milliseconds(predict: Callable[[Any], object], batches: list[Any]) -> float:
    times = []
    for batch in batches:
        start = time.perf_counter()
        predict(batch)
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def _first_answer(path: Path, width: int) -> float:
    start = f"import numpy; path, row = {str(path)!r}, numpy.full((1, {width}), 80.0); "
    return thrice(sys.executable, "-c", start + _OPEN[path.suffix]).seconds


def serving(files: Files) -> Iterator[Table]:
    data, one_thread = wekaecoc.load(files.named("satimage")), wekaecoc.Runner(jobs=1)
    X, y, test = data.X[::2], data.true_classes[::2], np.array(data.X[1::2])
    trained = wekaecoc.train(wekaecoc.load(X, y), wekaecoc.Scheme.preset("accurate"))
    trained.save(ecoc := files.scratch / "model.ecoc")
    trained.export_to_onnx(onnx := files.scratch / "model.onnx")
    loaded, options = wekaecoc.load_model(ecoc), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(onnx, options)
    served: dict[str, tuple[Callable[[Any], object], Path | None]] = {
        "just trained": (lambda rows: trained.predict(rows, runner=one_thread).predicted, None),
        "loaded": (lambda rows: loaded.predict(rows).predicted, ecoc),
        "ONNX Runtime": (lambda rows: session.run(["label"], {"X": rows}), onnx),
    }
    peers = {
        "RandomForestClassifier(200)": RandomForestClassifier(200, random_state=0),
        "LightGBM": LGBMClassifier(n_jobs=1, verbose=-1),
    }
    for number, (name, peer) in enumerate(peers.items()):
        (path := files.scratch / f"{number}.pickle").write_bytes(pickle.dumps(peer.fit(X, y)))
        served[name] = peer.predict, path

    rows: list[list[Cell]] = [
        [
            name,
            _milliseconds(predict, [test[[row]] for row in range(101)]),
            _milliseconds(predict, [test] * 5),
            path and _first_answer(path, X.shape[1]),
            path and path.stat().st_size / 1e6,
        ]
        for name, (predict, path) in served.items()
    ]
    columns = [
        Column("model"),
        Column("one row (ms)", ".2f"),
        Column(f"{len(test)} rows (ms)", ".0f"),
        Column("first answer (s)", ".2f"),
        Column("file (MB)", ".2f"),
    ]
    yield Table("serving", "Serving satimage", columns, rows)


PARTS = [serving]
