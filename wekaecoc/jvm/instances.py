"""A data set crosses to Java as WEKA's Instances, and comes back from there."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle, islice
from weakref import WeakKeyDictionary

import numpy as np

from wekaecoc.arrays import Matrix
from wekaecoc.data.dataset import KINDS, Attribute, Bags, Dataset, Header
from wekaecoc.data.editing import all_values, rearranged, with_origin
from wekaecoc.jvm.bridge import (
    Java,
    check_usable,
    doubles,
    ints,
    ints_from,
    java,
    java_errors,
    octets,
)

VALUES_AT_ONCE = 1 << 16
"""Rows cross in blocks of about this many values, so that neither side holds a spare copy."""

_crossed: WeakKeyDictionary[Dataset | Header, Java] = WeakKeyDictionary()
"""What has crossed stays in Java for as long as it lives in Python."""


def java_instances(data: Dataset) -> Java:
    """A data set as WEKA's Instances, which are made on first use. Never change them."""
    check_usable()
    if (instances := _crossed.get(data)) is None:
        with java_errors():
            instances = java("weka.core.Instances")(java_header(data.header), len(data))
            _append(instances, data)
        _crossed[data] = instances
    return instances


def java_header(header: Header) -> Java:
    """A header as Instances with no rows. Never change them."""
    check_usable()
    if (instances := _crossed.get(header)) is None:
        attributes, headers = header.attributes, java("wekaecoc.data.Headers")
        with java_errors():
            made = headers.numeric([attribute.name for attribute in attributes])
            for position, one in enumerate(attributes):
                if one.kind != "numeric" or one.weight != 1:
                    made.set(position, _java_attribute(one))
            instances = java("weka.core.Instances")(header.relation, made, 0)
            instances.setClassIndex(header.class_index)
        _crossed[header] = instances
    return instances


def _java_attribute(one: Attribute) -> Java:
    headers = java("wekaecoc.data.Headers")
    if one.bags:
        made = headers.relational(one.name, java_instances(one.bags.rows), ints(one.bags.sizes))
    else:
        values = list(one.labels or one.texts)
        made = headers.attribute(one.name, KINDS.index(one.kind), values, one.date_format)
    made.setWeight(one.weight)
    return made


def _append(instances: Java, data: Dataset) -> None:
    block = java("wekaecoc.data.Block")
    width = data.X.nnz // max(len(data), 1) + 1 if data.is_sparse else len(data.attributes)
    step = max(1, VALUES_AT_ONCE // width)
    for start in range(0, len(data), step):
        rows = slice(start, start + step)
        values = all_values(data, rows)
        weights = doubles(data.weights[rows] / data.origin.weight_unit)
        if not data.is_sparse:
            block.appendDense(instances, doubles(values), weights)
            continue
        values.sort_indices()
        is_dense = () if data.dense_rows is None else data.dense_rows[rows]
        parts = ints(values.indptr), ints(values.indices), doubles(values.data)
        block.appendSparse(instances, *parts, weights, ints(np.flatnonzero(is_dense)))


def _header_of(instances: Java) -> Header:
    headers = java("wekaecoc.data.Headers")
    attributes = [Attribute(str(name)) for name in headers.names(instances)]
    for position in ints_from(headers.notPlainNumbers(instances)).tolist():
        attributes[position] = _attribute_of(instances.attribute(position))
    return Header(str(instances.relationName()), tuple(attributes))


def _attribute_of(one: Java) -> Attribute:
    headers, kind = java("wekaecoc.data.Headers"), KINDS[one.type()]
    attribute = Attribute(str(one.name()), kind, weight=float(one.weight()))
    if kind == "relational":
        sizes = tuple(ints_from(headers.bagSizes(one)).tolist())
        return replace(attribute, bags=Bags(from_java(headers.bagRows(one)), sizes))
    values = tuple(map(str, headers.values(one)))
    if kind == "nominal":
        return replace(attribute, labels=values)
    return replace(attribute, texts=values, date_format=str(one.getDateFormat()))


def from_blocks(name: str, blocks: Iterable[Java], header: Java) -> Dataset:
    """A data set with no class yet, from Java's Blocks of its rows.

    The header is read last, since it gathers the rows' texts and bags as they are parsed.
    """
    width = int(header.numAttributes())
    values, attributes = array("d"), array("i")  # These grow in place, where NumPy's would copy.
    weights, sizes, is_dense = array("d"), array("i", [0]), array("B")
    for block in blocks:
        if len(block.attributes):  # A block of dense rows need not say which it has.
            attributes.extend(islice(cycle(range(width)), len(values) - len(attributes)))
            attributes.frombytes(bytes(memoryview(block.attributes)))
        values.frombytes(bytes(memoryview(block.values)))
        weights.frombytes(bytes(memoryview(block.weights)))
        sizes.frombytes(bytes(memoryview(block.sizes)))
        is_dense.frombytes(bytes(memoryview(block.isDense)))

    dense_rows = np.array(is_dense, bool)
    if dense_rows.all():
        X: Matrix = np.asarray(values).reshape(-1, width)
    else:
        from scipy.sparse import csr_array

        attributes.extend(islice(cycle(range(width)), len(values) - len(attributes)))
        stored = np.asarray(values), np.asarray(attributes), np.cumsum(sizes, dtype=np.int32)
        X = csr_array(stored, shape=(len(dense_rows), width))
    mixed = dense_rows if dense_rows.any() and not dense_rows.all() else None
    no_class = np.full(len(dense_rows), np.nan)
    return Dataset(name, _header_of(header), X, no_class, np.asarray(weights), mixed)


def from_java(instances: Java, name: str | None = None) -> Dataset:
    """A copy of WEKA's Instances, with their class if they have one."""
    with java_errors():

        def blocks() -> Iterable[Java]:
            start = 0
            while start < instances.size():
                block = java("wekaecoc.data.Block").of(instances, start, VALUES_AT_ONCE)
                start += len(block.weights)
                yield block

        data = from_blocks(name or str(instances.relationName()), blocks(), instances)
        return rearranged(data, int(instances.classIndex()))


def adopted(instances: Java, name: str, weight_unit: float = 1.0) -> Dataset:
    """As `from_java`, for Instances that nobody will change, and that so need not cross back."""
    data = with_origin(from_java(instances, name), weight_unit=weight_unit)
    data = replace(data, weights=data.weights * weight_unit)
    _crossed[data] = instances
    return data


def java_digest(data: Dataset) -> bytes:
    """A hash of all that a WEKA learner can see but the relation's name. Stored keys hold it."""
    if "_java_digest" not in vars(data):
        vars(data)["_java_digest"] = bytes(
            java("wekaecoc.data.Tables").digest(java_instances(data))
        )
    return bytes(vars(data)["_java_digest"])


def parse_date(text: str, attribute: Attribute) -> float | None:
    """The number for a value of a date attribute, or None if it is not such a date."""
    try:
        return float(_java_attribute(attribute).parseDate(text))
    except java("java.text.ParseException"):
        return None


def from_bytes(name: str, serialized: bytes) -> Dataset:
    """A data set from serialized Instances."""
    with java_errors():
        return from_java(java("wekaecoc.ensemble.Serial").read(octets(serialized)), name)
