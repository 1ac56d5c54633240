"""A data set: arrays and a header."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wekaecoc.arrays import Flags, Floats, Ints, Matrix, dense
from wekaecoc.errors import EcocError, require
from wekaecoc.pickles import Lasting

if TYPE_CHECKING:
    import pandas as pd

KINDS = ("numeric", "nominal", "string", "date", "relational")
"""In the order of WEKA's numbers for them."""
_RAW_KINDS = {"text": "text", "labels": "many labels", "none": "names that never repeat"}
"""What a notebook calls the string attributes that training encodes."""
_MOST_SHOWN = 40


@dataclass(frozen=True, eq=False)
class Bags(Lasting):
    """The values of a relational attribute: the rows of all its bags, end to end."""

    rows: "Dataset"
    sizes: tuple[int, ...]


@dataclass(frozen=True)
class Attribute(Lasting):
    """One column of a data set.

    Attributes
    ----------
    name : str
        Its name in the header.
    kind : {"numeric", "nominal", "string", "date", "relational"}
        WEKA's type.
    labels : tuple of str
        A nominal attribute's labels, in order. Empty for the other kinds.
    texts : tuple of str
        A string attribute's distinct values. A row holds the index of its own among them.
    """

    name: str
    kind: str = "numeric"
    labels: tuple[str, ...] = ()
    # WEKA needs the rest, which play no part in matching two headers.
    texts: tuple[str, ...] = field(default=(), compare=False, repr=False)
    date_format: str = field(default="", compare=False, repr=False)
    bags: Bags | None = field(default=None, compare=False, repr=False)
    weight: float = field(default=1.0, compare=False, repr=False)
    strftime: str = field(default="", compare=False, repr=False)
    """How a table wrote its dates. Those that ARFF declared have WEKA's `date_format` alone."""


@dataclass(frozen=True, eq=False)
class Header(Lasting):
    """The attributes of a data set, and which of them is the class."""

    relation: str
    """The name in an ARFF header, by which a learner may pick a file to read."""
    attributes: tuple[Attribute, ...]
    class_index: int = -1
    """It is -1 while a reader has not yet chosen the class."""

    @cached_property
    def features(self) -> tuple[Attribute, ...]:
        """Every attribute but the class."""
        return tuple(a for index, a in enumerate(self.attributes) if index != self.class_index)

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The kinds of attribute among the features."""
        return frozenset(attribute.kind for attribute in self.features)


KEPT_BY_MODELS = (
    "format",
    "decimal",
    "decimal_shown",
    "missing",
    "id",
    "incomplete",
    "unseen",
    "repeated",
    "ordered",
    "data_rows",
    "raw",
)
"""The fields of `Origin` that say how to read test rows. A model keeps them in its settings."""


@dataclass
class Origin(Lasting):
    """How a data set was read. `load` fills it in. It is for the package, and is not public."""

    arguments: dict[str, Any] = field(default_factory=dict)
    """The arguments of `load`, and what it found in place of those not given, for the record."""
    notes: tuple[str, ...] = ()
    """What the reader noted, for the report."""
    source: str | None = None
    """The file as its user named it, or else the data set's name."""
    bundled: bool = False
    """Whether it ships with the package. Such a set gets notes, and never warnings."""
    format: str | None = None
    """One of "arff", "keel", "libsvm", "table", "xlsx" and "parquet", or None in memory."""
    is_table: bool = False
    """Whether it is from a table or a frame, where nobody has declared what is an attribute."""
    data_rows: int | None = None
    """How many rows were read."""

    has_header: bool = False
    """Whether it is from a text table or a sheet, whose first line named the columns."""
    skipped_lines: tuple[tuple[str, ...], ...] = ()
    """The cells of the lines that were skipped above a table's rows, which test rows may have."""
    separator: str | None = None
    sheet: str | None = None
    decimal: str = "."
    decimal_shown: bool | None = None
    """For a table, whether its user or its cells told the decimal mark."""
    missing: Sequence[str] = ()
    """The words that stand for a missing value."""
    unseen: str = "error"
    """What becomes of a test row's label that training never saw: "error" or "missing"."""
    respell: Callable[[object, str | None], str] | None = None
    """Gives a second label to try for a test value, from the value and its file's format.

    By default that is the one label, if there is just one, which differs from it only in case.
    """
    incomplete: Sequence[str] | None = None
    """The features in which training had missing values, where that is known."""
    id: Sequence[str] = ()
    """The names of the columns that are copied to the predictions."""

    ignored: tuple[str, ...] = ()
    """Attributes that were left out, and so may be left out of test rows too."""
    repeated: dict[str, int] | None = None
    """Where several columns have one name, which of them was read, from 1."""
    labelled: frozenset[str] = frozenset()
    """The attributes that the user asked to have as labels."""
    raw: dict[str, str] | None = None
    """The columns that training encodes, as "date", "text" or "labels", or "none" for names."""
    meant: frozenset[str] = frozenset()
    """The attributes that the user says are features, though they may give the class away."""
    weight_unit: float = 1.0
    """The weight that counts as one row for WEKA, which reads weights as counts."""

    class_named: bool = False
    """Whether the user or the file chose the class, which is otherwise just the last attribute."""
    labels_named: bool = False
    """Whether the user listed the class labels."""
    dropped: tuple[str, ...] = ()
    """Class labels that were dropped for having no rows."""
    ordered: bool = True
    """Whether the user or the file put the class labels in their order."""
    class_ranks: Sequence[int] | None = None
    """Each class's rank, if the labels have an order but do not stand in it. Empty if lost."""

    @property
    def settings(self) -> dict[str, Any]:
        """The record of how the data was read, for a report or a model."""
        fields = {name: getattr(self, name) for name in (*KEPT_BY_MODELS, "separator", "sheet")}
        fields |= {"data": self.source, "missing": list(self.missing)}
        return self.arguments | {name: value for name, value in fields.items() if value is not None}


@dataclass(frozen=True, eq=False)
class Dataset(Lasting):
    """Rows and their header. Make one with `wekaecoc.load`; `len` gives the number of rows.

    It holds NumPy and SciPy arrays alone, so it can be pickled, and used where no Java runs.
    `X` is read-only. Give changed classes or weights to `load`, with `X`: a data set whose own
    were changed in place is refused.

    Attributes
    ----------
    name : str
        The file's name without its suffix, or "data" for a frame or an array.
    attributes : tuple
        Every attribute in order, the class included. Each has a `name`, a `kind` ("numeric",
        "nominal", "string", "date" or "relational") and, if it is nominal, its `labels`.
    class_index : int
        The index of the class among the attributes, from 0.
    labels : tuple of str
        The class labels in order, those with no rows included.
    X : ndarray of float, or SciPy CSR array for sparse data, of shape (rows, attributes - 1)
        Every attribute but the class, as `column` gives each.
    true_classes : ndarray of int, shape (rows,)
        Each row's index in `labels`, or -1 where its class is missing.
    weights : ndarray of float, shape (rows,)
        Each row's weight, which is 1 unless the file or `load` gave another.

    Examples
    --------
    >>> glass = wekaecoc.load("glass")
    >>> len(glass), len(glass.attributes), glass.attributes[glass.class_index].name
    (214, 10, 'Type')
    >>> glass.X.shape, glass.labels[glass.true_classes[0]]
    ((214, 9), 'build wind float')
    """

    name: str
    header: Header = field(repr=False)
    X: Matrix = field(repr=False)
    class_values: Floats = field(repr=False)
    """The class's column, with NaN where it is missing."""
    weights: Floats = field(repr=False)
    dense_rows: Flags | None = field(default=None, repr=False)
    """Where a file mixes sparse rows with dense ones, the latter. Learners can tell them apart."""
    origin: Origin = field(default_factory=Origin, repr=False)
    given: Any = field(default=None, repr=False)
    """The X that a scikit-learn caller gave, which an estimator then gets as it came."""
    ids: Mapping[str, NDArray[Any]] | None = field(default=None, repr=False)
    """The columns that are copied to the predictions, by name."""
    index: "pd.Index | None" = field(default=None, repr=False)
    """The index of the frame that these rows came from."""

    def __post_init__(self) -> None:
        # WEKA's copy of the rows is made once, and would not follow a change.
        if self.given is None:
            (self.X.data if self.is_sparse else self.X).setflags(write=False)
        vars(self)["_first_weights"] = self.weights.copy()

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """Every attribute in order, the class included."""
        return self.header.attributes

    @property
    def class_index(self) -> int:
        """The index of the class among the attributes, from 0."""
        return self.header.class_index

    @property
    def labels(self) -> tuple[str, ...]:
        """The declared class labels, in order, empty classes included."""
        return self.attributes[self.class_index].labels

    @cached_property
    def true_classes(self) -> Ints:
        """Each row's class by number, or -1 where it is missing."""
        return _numbered(self.class_values)

    @property
    def is_sparse(self) -> bool:
        """Whether `X` is a CSR array."""
        return not isinstance(self.X, np.ndarray)

    def column(self, index: int) -> Floats:
        """An attribute's values as WEKA holds them.

        Parameters
        ----------
        index : int
            The attribute's index in `attributes`, from 0.

        Returns
        -------
        ndarray of float, shape (rows,)
            Numbers as they are, labels by their index in the attribute's `labels`, and NaN
            where a value is missing.

        Raises
        ------
        EcocError
            If there is no such attribute.

        Examples
        --------
        >>> wekaecoc.load("glass").column(1)[:3].tolist()
        [12.79, 12.16, 13.21]
        """
        if not 0 <= index < len(self.attributes):
            raise EcocError(f"{self.name} has attributes 0 to {len(self.attributes) - 1} alone")
        if index == self.class_index:
            return self.class_values.copy()
        feature = index - (0 <= self.class_index < index)
        return dense(self.X[:, [feature]])[:, 0]

    def to_frame(self) -> "pd.DataFrame":
        """Every attribute, the class included, as a pandas data frame.

        Nominal attributes are categories, strings are text, and dates are times in UTC. A
        relational attribute gives the number of each row's bag. Sparse data becomes dense.

        Examples
        --------
        >>> wekaecoc.load("zoo").to_frame()["type"].value_counts().head(2).to_dict()
        {'mammal': 41, 'bird': 20}
        """
        frame = as_frame(self.X, self.header.features)
        classes = as_frame(self.class_values[:, None], [self.attributes[self.class_index]])
        frame.insert(self.class_index, classes.columns[0], classes.iloc[:, 0])
        return frame

    def _repr_html_(self) -> str:
        """Its size, each attribute's kind and missing values, and each class's rows."""
        from wekaecoc.reporting.table import Cell, Column, Table, in_notebook

        X, features, encoded = self.X, self.header.features, self.origin.raw or {}
        missing_in = X.indices[np.isnan(X.data)] if self.is_sparse else np.nonzero(np.isnan(X))[1]
        missing = np.bincount(missing_in, minlength=len(features)).tolist()
        attributes: list[list[Cell]] = [
            [one.name, _RAW_KINDS.get(encoded.get(one.name, ""), one.kind), count]
            for one, count in zip(features, missing, strict=True)
        ]
        title = f"{self.name}: {len(self):,} rows, {len(features):,} attributes"
        columns = [Column("attribute"), Column("kind"), Column("missing values", ",d")]
        note = f"Missing values in all: {len(missing_in):,}."
        first = Table("attributes", title, columns, attributes, note, most_shown=_MOST_SHOWN)

        without, *counts = np.bincount(self.true_classes + 1, minlength=len(self.labels) + 1)
        classes = list(zip(self.labels, map(int, counts), strict=True))
        title = f"{self.attributes[self.class_index].name}: {len(classes):,} classes"
        columns = [Column("class"), Column("rows", ",d")]
        note = f"Rows with no class: {without:,}." if without else ""
        second = Table("classes", title, columns, classes, note, most_shown=_MOST_SHOWN)
        return in_notebook(first.html() + second.html())

    @cached_property
    def digest(self) -> bytes:
        """A hash of the header and the rows."""
        sha = hashlib.sha256(repr((self.header.relation, self.class_index, len(self))).encode())
        for a in self.attributes:
            bags = a.bags and (a.bags.rows.digest, a.bags.sizes)
            sha.update(ascii((a, a.texts, a.date_format, bags, a.weight)).encode())
        arrays = [self.X.indptr, self.X.indices, self.X.data] if self.is_sparse else [self.X]
        arrays += [self.class_values, self.weights, np.array([self.origin.weight_unit])]
        for array in arrays if self.dense_rows is None else [*arrays, self.dense_rows]:
            sha.update(np.ascontiguousarray(array, "<f8").data)
        return sha.digest()


def _typed(values: Floats, attribute: Attribute) -> Any:
    import pandas as pd

    if attribute.kind == "date":
        return pd.to_datetime(values, unit="ms")
    if attribute.kind not in ("nominal", "string"):
        return values
    indices = np.nan_to_num(values, nan=-1).astype(np.intp)
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(indices, attribute.labels)
    return np.array([*attribute.texts, None], object)[indices]


def as_frame(X: Matrix, attributes: Sequence[Attribute]) -> "pd.DataFrame":
    """Rows by attributes, with the attributes' names, categories, text and times."""
    import pandas as pd  # It takes long to import, and ARFF does not need it.

    columns = zip(attributes, dense(X).T, strict=True)
    typed = {attribute.name: _typed(values, attribute) for attribute, values in columns}
    return pd.DataFrame(typed, pd.RangeIndex(X.shape[0]))


def weight_unit(weights: Floats) -> float:
    """The mean of the weights above zero, if that is below 1, and otherwise 1.

    J48 wants a weight of 2 in each leaf, so it would never split rows whose weights sum to 1.
    """
    positive = weights[weights > 0]
    if not len(positive):
        return 1.0
    # A mean is rounded, and equal weights must become exactly 1.
    return min(1.0, float(positive.mean() if np.ptp(positive) else positive[0]))


def _numbered(class_values: Floats) -> Ints:
    return np.nan_to_num(class_values, nan=-1).astype(np.intp)


def unchanged(data: Dataset) -> Dataset:
    """A user's data set, unless it would be scored by other classes or weights than WEKA has."""
    if "_first_weights" not in vars(data):  # A pickle holds the fields alone.
        vars(data)["_first_weights"] = data.weights.copy()
    require(
        np.array_equal(data.weights, vars(data)["_first_weights"], equal_nan=True)
        and np.array_equal(data.true_classes, _numbered(data.class_values)),
        f"the classes or weights of {data.name} were changed in place; make a new data set, "
        "as in load(data.X, y, weights=weights), and change only copies",
    )
    return data
