"""What the strategies save in evaluations. `bench_quick` has the seconds."""

from collections.abc import Iterator

import numpy as np

import wekaecoc
from benchmarks.data import Files
from wekaecoc import Evaluation, Scheme
from wekaecoc.reporting.table import Cell, Column, Table
from wekaecoc.studies.quickecoc import SMALL_SETS

_MANY_CLASSES = ("yeast", "vowel", "soybean")


def _codes(name: str, classes: int) -> dict[str, list[str]]:
    if name in _MANY_CLASSES:
        return {"ternary": ["ternary:3"]}
    return {
        "ternary": [f"ternary:{level}" for level in range(2, classes + 1)],
        "BCH": [f"bch:{length}" for length in (15, 31, 63, 127, 255)],
        "random": [f"random:200,zeros={zeros}" for zeros in (0, 0.3, 0.6)],
    }


def _differing(one: Evaluation, other: Evaluation) -> int:
    return int(np.count_nonzero(one.decision.classes != other.decision.classes))


def _batch(files: Files) -> Table:
    cells: dict[str, list[tuple[float, int]]] = {}
    for name in [*SMALL_SETS, *_MANY_CLASSES]:
        data = wekaecoc.load(files.named(name))
        for family, codes in _codes(name, len(data.labels)).items():
            schemes = [Scheme(c, "hamming", s) for c in codes for s in ("quick", "batch", "full")]
            results = iter(wekaecoc.evaluate_all(data, schemes))
            for quick, batch, full in zip(results, results, results, strict=True):
                ratio = batch.mean_evaluations / quick.mean_evaluations
                cells.setdefault(family, []).append((ratio, _differing(batch, full)))
    rows: list[list[Cell]] = []
    for family, found in cells.items():
        ratios, differing = np.array(found).T
        rows.append(
            [family, len(found), np.exp(np.log(ratios).mean()), ratios.max(), differing.sum()]
        )
    columns = [Column("codes"), Column("cells", "d"), Column("geometric mean", ".3f")]
    columns += [Column("worst", ".3f"), Column("differ from full", ".0f")]
    return Table("batch", "Evaluations of batch over those of quick", columns, rows)


def _sample(files: Files) -> Table:
    strategies = ("full", "quick", "batch", "sample:0.01")
    schemes = [Scheme("cumulative:8", "hamming", strategy) for strategy in strategies]
    results = wekaecoc.evaluate_all(files.named("ecoli"), schemes)
    rows: list[list[Cell]] = [
        [strategy, result.mean_evaluations, _differing(result, results[0])]
        for strategy, result in zip(strategies, results, strict=True)
    ]
    columns = [Column("strategy"), Column("evaluations", ".0f"), Column("differ from full", "d")]
    return Table("sample", "ecoli with cumulative:8", columns, rows)


def run(files: Files) -> Iterator[Table]:
    for measure in (_batch, _sample):
        yield measure(files)
