"""A table's dates, text and columns of many labels, as numbers that any learner can use.

A date gives its time, month, weekday and hour. Text and labels are target-encoded: a ridge
regression of the class indicators on a cell's terms gives a score for each class. A text's terms
are its words, weighted by TF-IDF. A label is its own single term, so its scores come to each
class's share of the rows that have it, shrunk towards the prior (Micci-Barreca, 2001).

A training row gets its scores from a regression on other rows, in inner folds. Otherwise a learner
would find the row's own class in them.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wekaecoc.arrays import Floats, Ints, Matrix, dense, seeded
from wekaecoc.data.dataset import Attribute, Header
from wekaecoc.data.editing import with_rows
from wekaecoc.data.rows import Rows

_FOLDS = 5
FEWEST_ROWS = 3
"""A term that fewer distinct rows have is not kept, so that a model holds nobody's name."""
_MOST_TERMS = 20_000
_MOST_SCORES = 32
"""With more classes, the scores are those of so many random halves of the classes."""
_PENALTIES = {"labels": 5.0, "text": 1.0}
"""The ridge penalty. For a label, it is how many rows the prior counts as."""
_EVIDENCE = 3.0
"""The z-score with which held-out features must follow the classes, or else be left out."""
_DECIMALS = 5
_HOUR = 3_600_000
"""In WEKA's milliseconds."""
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_IDEOGRAPHS}]|[^\\W{_IDEOGRAPHS}]+")
"""Chinese and Japanese have no spaces, so each of their characters counts as a word."""
_MISSING = ""
"""The term of a missing value, which may tell as much as a label does."""


def words(text: str) -> list[str]:
    """A text's words, in lower case."""
    return _WORD.findall(text.casefold())


@dataclass(frozen=True)
class _Dates:
    """The encoding of a date attribute."""

    attribute: str
    features: list[str]
    """Those parts of the date that vary among the training rows."""
    first_year: int
    """Where time is counted from, in years after 1970."""

    @classmethod
    def fit(cls, attribute: str, rows: Rows) -> Self:
        times = _column(rows, attribute)[1]
        times = times[np.isfinite(times)]
        first_year = int(np.floor(_date_parts(times, 0)["time"].min())) if len(times) else 0
        parts = _date_parts(times, first_year).items()
        return cls(attribute, [name for name, x in parts if len(np.unique(x)) > 1], first_year)

    def values(self, rows: Rows) -> Floats:
        """Rows by features."""
        times = _column(rows, self.attribute)[1]
        is_known = np.isfinite(times)
        parts = _date_parts(np.where(is_known, times, 0), self.first_year)
        values = np.column_stack([parts[name] for name in self.features])
        return np.where(is_known[:, None], values, np.nan)

    def is_sound(self) -> bool:
        """Whether stored fields make sense."""
        return set(self.features) <= _date_parts(np.empty(0), self.first_year).keys()


def _date_parts(times: Floats, first_year: int) -> dict[str, Any]:
    """The time in years, the month from 1, the weekday from Monday as 1, and the hour."""
    days = (times // (24 * _HOUR)).astype(np.int64)
    return {
        "time": times / (365.25 * 24 * _HOUR) - first_year,
        "month": days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12 + 1,
        "weekday": (days + 3) % 7 + 1,
        "hour": times % (24 * _HOUR) / _HOUR,
    }


@dataclass(frozen=True)
class _Terms:
    """The encoding of text or labels: a linear function of a cell's terms."""

    attribute: str
    features: list[str]
    kind: str
    """Either "text" or "labels"."""
    terms: list[str]
    idf: list[float]
    coefficients: list[list[float]]
    """Terms by features."""
    intercepts: list[float]

    @cached_property
    def _arrays(self) -> tuple[dict[str, int], Floats, Floats]:
        """Each term's index, `idf` and `coefficients`."""
        shape = len(self.terms), len(self.features)
        coefficients = np.array(self.coefficients, float).reshape(shape)
        return _indices(self.terms), np.array(self.idf, float).reshape(shape[0]), coefficients

    def values(self, rows: Rows) -> Floats:
        """Rows by features. A cell with no known term gets the intercepts."""
        indices, idf, coefficients = self._arrays
        cells, which = _cells(rows, self.attribute, self.kind)
        scores = _tf_idf(_counts(cells, indices, len(idf)), idf) @ coefficients
        return np.asarray(scores + self.intercepts)[which]

    def is_sound(self) -> bool:
        """Whether stored fields make sense."""
        _, idf, coefficients = self._arrays
        numbers = np.vstack([coefficients * idf[:, None], self.intercepts])
        return self.kind in _PENALTIES and bool(np.isfinite(numbers).all())


def _column(rows: Rows, name: str) -> tuple[Attribute, Floats]:
    """An attribute, and its values in these rows."""
    features = rows.data.header.features
    index = [attribute.name for attribute in features].index(name)
    return features[index], dense(rows.data.X[:, index : index + 1])[rows.indices, 0]


def _cells(rows: Rows, name: str, kind: str) -> tuple[list[list[str]], Ints]:
    """The terms of each distinct cell of a string attribute, and which cell each row has."""
    attribute, values = _column(rows, name)
    distinct, which = np.unique(np.nan_to_num(values, nan=-1).astype(np.intp), return_inverse=True)
    texts = [_MISSING if index < 0 else attribute.texts[index] for index in distinct.tolist()]
    return [words(text) if text and kind == "text" else [text] for text in texts], which


def _folded(term: str) -> str:
    return term.strip().casefold()


def _indices(terms: Sequence[str]) -> dict[str, int]:
    """Each term's index, also under its bare lower case where no other term has the same."""
    folded = [_folded(term) for term in terms]
    counts = Counter(folded)
    indices = {term: index for index, term in enumerate(folded) if counts[term] == 1}
    return indices | {term: index for index, term in enumerate(terms)}


def _counts(cells: Sequence[Sequence[str]], indices: Mapping[str, int], width: int) -> Matrix:
    """Cells by terms: how often each has each. Other terms are passed over."""
    from scipy.sparse import csr_array

    found = [[indices.get(term, indices.get(_folded(term), -1)) for term in c] for c in cells]
    rows = np.repeat(np.arange(len(cells)), [len(terms) for terms in found])
    columns = np.array([index for terms in found for index in terms], np.intp)
    is_known, shape = columns >= 0, (len(cells), width)
    return csr_array((np.ones(is_known.sum()), (rows[is_known], columns[is_known])), shape)


def _tf_idf(counts: Matrix, idf: Floats) -> Matrix:
    """Logarithms of the counts, times `idf`, with each row scaled to length 1."""
    X = counts.copy()
    X.data = (1 + np.log(X.data)) * idf[X.indices]
    rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
    lengths = np.sqrt(np.bincount(rows, X.data**2))
    X.data /= np.where(lengths > 0, lengths, 1)[rows]
    return X


def _ridge(X: Matrix, targets: Floats, weights: Floats, penalty: float) -> Floats:
    """Terms by targets, by conjugate gradients. Where each row has one term, one step is exact."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    width, weighted = X.shape[1], (diags_array(weights) @ X).T.tocsr()
    normal = LinearOperator((width, width), lambda v: weighted @ (X @ v) + penalty * v, dtype=float)
    jacobi = diags_array(1 / (weights @ X.power(2) + penalty))
    sums = weighted @ targets
    return np.column_stack([cg(normal, column, rtol=1e-4, M=jacobi)[0] for column in sums.T])


def _targets(rows: Rows) -> tuple[list[str], Floats]:
    """Names for the scores, and rows by scores: 1 where the row's class counts towards it."""
    present = np.flatnonzero(rows.class_weights())
    if len(present) <= _MOST_SCORES:
        present = present[-1:] if len(present) == 2 else present  # One share tells the other.
        names = [f"score of {rows.data.labels[index]}" for index in present]
        return names, (rows.true_classes[:, None] == present).astype(float)
    halves = seeded(0).random((len(rows.data.labels), _MOST_SCORES)) < 0.5
    return [f"score {n + 1}" for n in range(_MOST_SCORES)], halves[rows.true_classes].astype(float)


def _copies(rows: Rows, name: str, kind: str) -> Ints:
    """A number for each row, which it shares with its copies.

    Equal texts are copies. Equal rows are copies only if the other attributes tell most rows apart,
    since in a table of a few categories, unrelated rows are often equal too.
    """
    values = np.nan_to_num(_column(rows, name)[1], nan=-1)
    if kind == "text":
        return np.unique(np.where(values < 0, -1 - rows.indices, values), return_inverse=True)[1]
    others = [attribute.name != name for attribute in rows.data.header.features]
    X = rows.sparse_features()[:, np.flatnonzero(others)]
    by_others = [row.tobytes() for row in np.split(np.c_[X.indices, X.data], X.indptr[1:-1])]
    numbers: dict[tuple[bytes, float], int] = {}
    copies = [numbers.setdefault(row, len(numbers)) for row in zip(by_others, values, strict=True)]
    return np.array(copies) if len(set(by_others)) > 0.9 * len(numbers) else rows.indices


def _z_score(products: Floats, units: Ints) -> float:
    """How many standard errors their sum is above zero, where only units are independent."""
    sums = np.bincount(units, products)
    return float(sums.sum() / np.sqrt(sums @ sums)) if sums.any() else 0.0


def _fit_terms(name: str, kind: str, rows: Rows) -> tuple[_Terms, Floats]:
    """The encoding of a string attribute, and each row's features from the other inner folds."""
    cells, which = _cells(rows, name, kind)
    copies = _copies(rows, name, kind)
    is_counted = np.zeros(len(rows), bool)  # One of each set of copies, unless it has no weight.
    weighed = np.flatnonzero(rows.weights > 0)
    is_counted[weighed[np.unique(copies[weighed], return_index=True)[1]]] = True
    rows_by_term = Counter(t for cell in which[is_counted] for t in dict.fromkeys(cells[cell]))
    terms = sorted(t for t, count in rows_by_term.most_common(_MOST_TERMS) if count >= FEWEST_ROWS)
    if not terms:
        return _Terms(name, [], kind, [], [], [], []), np.empty((len(rows), 0))

    counts, (names, targets) = _counts(cells, _indices(terms), len(terms))[which], _targets(rows)
    weights = rows.weights / rows.weights[weighed].mean()

    def regression(used: Ints) -> tuple[Floats, Floats]:
        """The terms' IDF, and their coefficients for the scores and then for the frequency."""
        counted = used[is_counted[used]]
        frequencies = np.bincount(counts[counted].indices, minlength=len(terms))
        idf = 1 + np.log((1 + len(counted)) / (1 + frequencies))
        idf = np.where(frequencies >= FEWEST_ROWS, idf, 0).round(_DECIMALS)
        centred = targets[used] - np.average(targets[used], axis=0, weights=weights[used])
        scores = _ridge(_tf_idf(counts[used], idf), centred, weights[used], _PENALTIES[kind])
        return idf, np.c_[scores, 100 * frequencies / max(len(counted), 1)].round(_DECIMALS)

    units = np.unique(copies if rows.units is None else rows.units, return_inverse=True)[1]
    folds = seeded(0).permutation(units.max() + 1)[units] % _FOLDS
    held_out = np.zeros((len(rows), len(names) + 1))
    for fold in range(_FOLDS):
        if weights[folds != fold].any():
            idf, coefficients = regression(np.flatnonzero(folds != fold))
            held_out[folds == fold] = _tf_idf(counts[folds == fold], idf) @ coefficients

    priors = np.average(targets, axis=0, weights=weights)
    residuals = (targets - priors) * weights[:, None]
    centred = held_out - np.average(held_out, axis=0, weights=weights)
    scores_tell = _z_score((held_out[:, :-1] * residuals).sum(axis=1), units) > _EVIDENCE
    frequency_tells = kind == "labels" and any(
        abs(_z_score(centred[:, -1] * column, units)) > _EVIDENCE for column in residuals.T
    )
    kept = np.flatnonzero([*[scores_tell] * len(names), frequency_tells])
    idf, coefficients = regression(np.arange(len(rows)))
    intercepts = np.append(priors, 0).round(_DECIMALS)[kept]
    features = [[*names, "frequency"][index] for index in kept]
    arrays = idf.tolist(), coefficients[:, kept].tolist(), intercepts.tolist()
    return _Terms(name, features, kind, terms, *arrays), held_out[:, kept] + intercepts


@dataclass(frozen=True)
class Encoding:
    """What turns some attributes into numbers. It is fitted on training rows, and is plain data."""

    replaced: list[str]
    """The attributes that it takes away, those that give no feature included."""
    columns: list[_Dates | _Terms]
    """Those that give features, which come after the other attributes."""

    @classmethod
    def fit(cls, rows: Rows, kinds: Mapping[str, str]) -> tuple[Self, Rows]:
        """The encoding, and the training rows as it leaves them, in a table of their own.

        Parameters
        ----------
        rows : Rows
            Training rows that have a class. The inner folds keep each of their `units` whole.
        kinds : mapping
            For each attribute to encode, "date", "text", "labels", or "none" to leave it out.
        """
        columns: list[_Dates | _Terms] = []
        blocks = []
        for name, kind in kinds.items():
            if kind in _PENALTIES:
                terms, held_out = _fit_terms(name, kind, rows)
                if terms.features:
                    columns.append(terms)
                    blocks.append(held_out)
            elif kind == "date" and (dates := _Dates.fit(name, rows)).features:
                columns.append(dates)
                blocks.append(dates.values(rows))
        encoding = cls(list(kinds), columns)
        return encoding, encoding._with_features(rows, blocks)

    def apply(self, rows: Rows) -> Rows:
        """Test rows as the dichotomizers must get them. No row's numbers depend on another's."""
        return self._with_features(rows, [column.values(rows) for column in self.columns])

    def _with_features(self, rows: Rows, blocks: list[Floats]) -> Rows:
        """The rows without the replaced attributes, and with these values of the new ones."""
        data, old = rows.data, rows.data.header.features
        kept = [index for index, attribute in enumerate(old) if attribute.name not in self.replaced]
        names = [f"{one.attribute} ({part})" for one in self.columns for part in one.features]
        if not (kept or names):  # Learners need an attribute.
            names, blocks = ["(no feature)"], [np.zeros((len(rows), 1))]
        features = [*(old[index] for index in kept), *map(Attribute, names)]
        blocks = [data.X[rows.indices][:, kept], *blocks]
        if data.is_sparse:
            from scipy.sparse import csr_array, hstack

            X = hstack([csr_array(block) for block in blocks], format="csr")
        else:
            X = np.hstack(blocks)
        attributes = (*features, data.attributes[data.class_index])
        table = replace(
            with_rows(data, X, data.class_values[rows.indices], rows.weights),
            header=Header(data.header.relation, attributes, len(features)),
        )
        return replace(rows, data=table, indices=np.arange(len(rows)))

    def to_json(self) -> str:
        """For a model's file."""
        columns = [{name: vars(one)[name] for name in one.__match_args__} for one in self.columns]
        return json.dumps({"replaced": self.replaced, "columns": columns})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The reverse of `to_json`. Damage raises ValueError, LookupError or TypeError."""
        stored = json.loads(text)
        columns = [_Terms(**one) if "terms" in one else _Dates(**one) for one in stored["columns"]]
        if not all(one.attribute in stored["replaced"] and one.is_sound() for one in columns):
            raise ValueError("the encoding is damaged")
        return cls(stored["replaced"], columns)
