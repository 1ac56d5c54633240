"""Groups of rows that must never be split up, such as each speaker's or each patient's."""

import warnings
from contextlib import suppress
from dataclasses import replace
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Ints
from wekaecoc.data.dataset import Attribute, Dataset
from wekaecoc.data.editing import with_attributes, without_attribute
from wekaecoc.errors import InputError, argument, require, user_path
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.reading.labels import label_of, whole_form
from wekaecoc.reading.load import file_options, load
from wekaecoc.reading.options import counted, find, listed

Groups = str | int | ArrayLike | None
"""An attribute's name or its number from 1, or each row's group."""


def grouped_rows(data: Dataset, groups: Groups) -> WekaRows:
    """All the rows with their groups. An attribute that gives the groups leaves their table.

    Parameters
    ----------
    data : Dataset
    groups : str, int or array-like of shape (rows,), or None

    Returns
    -------
    WekaRows

    Raises
    ------
    InputError
        If there is no such attribute, or some row has no group.

    Examples
    --------
    >>> rows = grouped_rows(wekaecoc.load("zoo"), "legs")
    >>> rows.group_count, "legs" in [attribute.name for attribute in rows.data.attributes]
    (6, False)
    """
    if groups is None:
        return WekaRows.whole(data)
    if (index := _attribute(data, groups)) is None:
        numbers = _numbered(groups, data, argument("groups"))
    else:
        values, name = data.column(index), data.attributes[index].name
        require(
            not (np.abs(values) >= 2**53).any(),
            f"{data.name}: {name} has numbers too long to tell apart; read it as labels, "
            f"with {argument('nominal', name)} or in the ARFF header",
        )
        numbers = _numbered(values, data, name)
        data = without_attribute(data, index)
    return replace(WekaRows.whole(data), groups=numbers)


def groups_setting(data: Dataset, groups: Groups) -> str | None:
    """What gave the groups, for the record: an attribute's name, "an array", or None."""
    if groups is None:
        return None
    index = _attribute(data, groups)
    return "an array" if index is None else data.attributes[index].name


def refuse_shared_groups(data: Dataset, groups: Groups, test: object) -> None:
    """Refuses test rows of a group that training has. Rows that name no group pass."""
    if test is None or (index := _attribute(data, groups)) is None:
        return
    name = data.attributes[index].name
    trained = _group_names(data, name)
    tested = set(_test_groups(test, data, index))
    shared = [group for group in trained if group in tested]
    require(
        not shared,
        f"{data.name}: the test rows share {counted(len(shared), 'group')} with training, which "
        f"{argument('groups', name)} forbids; remove from one of them the rows whose {name} is "
        f"{listed(shared)}",
    )


def _group_names(data: Dataset, name: str) -> list[str]:
    """An attribute's distinct values as text, or none if there is no such attribute."""
    for index, attribute in enumerate(data.attributes):
        if attribute.name == name:
            values, texts = np.unique(data.column(index)), attribute.labels or attribute.texts
            known = values[~np.isnan(values)]
            return [whole_form(texts[int(value)]) if texts else label_of(value) for value in known]
    return []


def _test_groups(test: object, data: Dataset, index: int) -> list[str]:
    """The test rows' groups. Since rows are read without them, this reads them again."""
    name, source, options = data.attributes[index].name, test, {}
    if isinstance(test, Dataset):
        if name not in test.origin.ignored or test.origin.format is None:
            return _group_names(test, name)
        if not (source := user_path(str(test.origin.source))).is_file():
            return []
        options = file_options(test)
    # Where training's groups are numbers, a new group may still have a name.
    as_labels = Attribute(name, "nominal", tuple(_group_names(data, name)))
    for like in (data, with_attributes(data, {index: as_labels})):
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            rows = load(source, like=like, unseen="missing", unknown_classes=True, **options)
            if isinstance(test, Dataset) and options.get("no_header"):
                # Columns go by position, so the one that is missing may have been the groups'.
                features = without_attribute(rows, index).X
                if not np.array_equal(features, test.X, equal_nan=True):
                    return []
            return _group_names(rows, name)
    return []


def _attribute(data: Dataset, groups: Groups) -> int | None:
    """The index of the attribute that gives the groups, or None if they are given row by row."""
    if not isinstance(groups, str | Integral):
        return None
    choice = groups if isinstance(groups, str) else int(groups)
    names, given = [attribute.name for attribute in data.attributes], argument("groups", choice)
    require(
        choice not in data.origin.ignored,
        f"{given} takes the attribute out of the features itself; "
        f"do not give it to {argument('id' if choice in data.origin.id else 'ignore')} too",
    )
    index = find(choice, names, data.name, "groups")
    require(
        not data.origin.ignored or str(choice).removeprefix("name:") == names[index],
        f"{given} could count with or without what {argument('ignore')} leaves out; "
        "give the attribute's name",
    )
    require(index != data.class_index, f"{data.name}: {given} is the class")
    require(len(names) > 2, f"{data.name}: {given} leaves no attribute to learn from")
    require(
        data.attributes[index].kind != "relational",
        f"{data.name}: {given} is relational, so that no two rows share a value",
    )
    return index


def _numbered(values: object, data: Dataset, source: str) -> Ints:
    """Groups are numbered as they first appear, so their names never change the folds."""
    import pandas as pd  # It takes long to import.

    cells = np.asarray(values, dtype=object)
    require(
        cells.shape == (len(data),),
        f"{source} takes an attribute's name, or one value for each of the {len(data)} rows",
    )
    try:
        numbers = pd.factorize(cells)[0]
    except TypeError:
        raise InputError(f"{source} takes numbers or names, one for each row") from None
    if len(missing := np.flatnonzero(numbers < 0)):
        raise InputError(
            f"{data.name}: {source} is missing in {counted(len(missing), 'row')}, first in row "
            f"{missing[0] + 1}; every row needs a group"
        )
    return np.asarray(numbers)
